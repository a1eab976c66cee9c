import { expect, test } from 'vitest';
import { median } from './median';

test('takes the middle of an odd count', () => {
  expect(median([3, 1, 2])).toBe(2);
});

test('takes the mean of the middle two of an even count', () => {
  expect(median([4, 1, 3, 2])).toBe(2.5);
});

test('sorts numerically, not alphabetically', () => {
  expect(median([10, 9, 2])).toBe(9);
});

test('refuses an empty list', () => {
  expect(() => median([])).toThrow(RangeError);
});
