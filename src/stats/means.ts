import { mean, variance } from './descriptive';
import { estimateOf, upperTail, type Estimate, type Interval } from './distributions';

export interface PairedT extends Estimate {
  /** The mean difference in standard deviations of the differences. */
  dz: number;
}

/** Takes each pair's difference. It needs two pairs or more. */
export function pairedT(differences: readonly number[]): PairedT {
  const n = differences.length;
  const estimate = estimateOf(mean(differences), Math.sqrt(variance(differences) / n), n - 1);
  return { ...estimate, dz: estimate.t / Math.sqrt(n) };
}

export interface Equivalence {
  p: number;
  /** At 90%, which is the interval that agrees with the test. */
  interval: Interval;
  equivalent: boolean;
}

/** Two one-sided tests that a difference lies within the margin, at the 5% level. */
export function tost({ value, se, df }: Estimate, margin: number): Equivalence {
  const p = upperTail((margin - Math.abs(value)) / se, df);
  return { p, interval: estimateOf(value, se, df, 0.9).interval, equivalent: p < 0.05 };
}
