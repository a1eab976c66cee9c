import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitCents } from '../src/shares.js';

test('gives the spare cents to the first', () => {
  assert.deepEqual(splitCents(101, 3), [34, 34, 33]);
});

test('allows a share of nothing', () => {
  assert.deepEqual(splitCents(1, 2), [1, 0]);
});
