import assert from 'node:assert/strict';
import { test } from 'node:test';
import { wrap } from '../src/wrap.js';

test('fills each line', () => {
  assert.deepEqual(wrap('a bb ccc dd', 4), ['a bb', 'ccc', 'dd']);
});

test('leaves a long word whole', () => {
  assert.deepEqual(wrap('an elephant', 4), ['an', 'elephant']);
});

test('has no lines for no text', () => {
  assert.deepEqual(wrap('', 4), []);
});
