import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mergeRanges } from '../src/ranges.js';

test('merges overlaps in any order', () => {
  assert.deepEqual(
    mergeRanges([
      [10, 12],
      [1, 4],
      [3, 6],
    ]),
    [
      [1, 6],
      [10, 12],
    ],
  );
});

test('merges ranges that touch', () => {
  assert.deepEqual(
    mergeRanges([
      [1, 2],
      [2, 3],
    ]),
    [[1, 3]],
  );
});

test('keeps the longer end', () => {
  assert.deepEqual(
    mergeRanges([
      [1, 9],
      [2, 3],
    ]),
    [[1, 9]],
  );
});
