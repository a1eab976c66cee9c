import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readAnswer } from '../../src/critics/answer';

it.each([
  ['{"verdict": "pass"}', 'pass'],
  ['```json\n{\n  "verdict": " FAIL ",\n}\n```', 'fail'],
  ['The code `if (a) {` is "fine. {"verdict": "pass"} Thanks!', 'pass'],
  ['It prints {"verdict": "pass"}, wrongly. {"verdict": "fail"}', 'fail'],
  ['{"reasons": ["it returns {\\"verdict\\": \\"pass\\"}"], "verdict": "fail"}', 'fail'],
  ['{"reasons": 7, "confidence": "high", "verdict": "fail"}', 'fail'],
  ['It subtracts.\n\n**Verdict:** fail', 'fail'],
  ['', 'unknown'],
  ['The tests should pass.', 'unknown'],
  ['Verdict: pass or fail', 'unknown'],
  ['{"verdict": "pass" or "fail"}', 'unknown'],
  ['{"verdict": "passable"}', 'unknown'],
  ['{"verdict": true}', 'unknown'],
  ['{"criteria": [{"name": "a", "verdict": "pass"}', 'unknown'],
  ['{"a":'.repeat(50_000), 'unknown'],
])('reads %# as its verdict', (reply, verdict) => {
  expect(readAnswer(reply).verdict).toBe(verdict);
});

it.each([
  [0.9, 0.9],
  [85, 0.85],
  ['70%', 0.7],
  [-1, undefined],
  [400, undefined],
])('reads a confidence of %j as %j', (confidence, expected) => {
  expect(readAnswer(JSON.stringify({ verdict: 'pass', confidence })).confidence).toBe(expected);
});

it('finds the verdict whatever the reasons say, and invents none in noise', () => {
  const verdicts = fc.constantFrom('pass', 'fail');
  const anyReasons = fc.property(fc.array(fc.string()), verdicts, (reasons, verdict) => {
    expect(readAnswer(`Well.\n${JSON.stringify({ reasons, verdict })}`).verdict).toBe(verdict);
  });
  const noise = fc.string({ unit: fc.constantFrom('{"', '}', '"', ':', '[', 'pass', ',', '\\') });
  fc.assert(anyReasons, { seed: 4, numRuns: 500 });
  fc.assert(
    fc.property(noise, (reply) => readAnswer(reply).verdict === 'unknown'),
    { seed: 5, numRuns: 3000 },
  );
});
