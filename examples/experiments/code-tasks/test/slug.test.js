import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from '../src/slug.js';

test('joins words', () => {
  assert.deepEqual(slug('Hello, World!'), 'hello-world');
});

test('removes accents', () => {
  assert.deepEqual(slug('Crème brûlée'), 'creme-brulee');
});

test('has no hyphen at either end', () => {
  assert.deepEqual(slug(' -- 2 cats -- '), '2-cats');
});
