import { expect, test } from 'vitest';
import { shareReportingADifference } from '../../bench/lab/simulation';

const world = { cases: 30, samples: 4, caseQuirk: 0.2 };

test('equal strategies are seldom called different, even with repeated samples', () => {
  const share = shareReportingADifference({ ...world, advantages: { retry: 0, other: 0 } }, 200);
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThan(0.07);
});

test('a planted difference is found', () => {
  const share = shareReportingADifference({ ...world, advantages: { retry: 0, other: 0.35 } }, 30);
  expect(share).toBeGreaterThan(0.8);
});
