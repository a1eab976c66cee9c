import { expect, it } from 'vitest';
import { combineResults, type AnchorResult } from '../../src/trace/findings';

const result = (status: AnchorResult['status'], guard = false): AnchorResult => ({
  ...{ anchor: 'any', summary: '', findings: [] },
  status,
  guard,
});

it.each([
  ['no anchor', [], 'unchecked'],
  ['one pass beside one left out', [result('pass'), result('left-out')], 'pass'],
  ['a pass beside one that could not run', [result('pass'), result('unchecked')], 'unchecked'],
  ['a failure beside one that could not run', [result('fail'), result('unchecked')], 'fail'],
  ['a content guard alone', [result('pass', true)], 'unchecked'],
  ['a pass beside a failing guard', [result('pass'), result('fail', true)], 'fail'],
])('combines %s', (_name, results, verdict) => {
  expect(combineResults(results)).toBe(verdict);
});
