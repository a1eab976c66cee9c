import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toSeconds } from '../src/duration.js';

test('adds the units', () => {
  assert.deepEqual(toSeconds('1h30m5s'), 5405);
});

test('refuses an empty text', () => {
  assert.deepEqual(toSeconds(''), null);
});

test('refuses units out of order', () => {
  assert.deepEqual(toSeconds('5s1h'), null);
});
