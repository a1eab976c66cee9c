import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ordinal } from '../src/ordinal.js';

test('goes by the last digit', () => {
  assert.deepEqual([1, 22, 103, 4].map(ordinal), ['1st', '22nd', '103rd', '4th']);
});

test('knows the teens', () => {
  assert.deepEqual([11, 12, 113].map(ordinal), ['11th', '12th', '113th']);
});
