import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tCdf from '@stdlib/stats-base-dists-t-cdf';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';

export type Interval = [lower: number, upper: number];

/** The chance of a statistic above `t`. Infinite degrees of freedom give the normal distribution. */
export function upperTail(t: number, df = Infinity): number {
  return df === Infinity ? normalCdf(-t, 0, 1) : tCdf(-t, df);
}

/** How many standard errors a two-sided interval reaches to each side. */
export function criticalValue(confidence: number, df = Infinity): number {
  const share = (1 + confidence) / 2;
  return df === Infinity ? normalQuantile(share, 0, 1) : tQuantile(share, df);
}

/** A value with its standard error, tested against zero. */
export interface Estimate {
  value: number;
  se: number;
  df: number;
  t: number;
  /** Two-sided. */
  p: number;
  interval: Interval;
}

export function estimateOf(value: number, se: number, df: number, confidence = 0.95): Estimate {
  const t = value === 0 ? 0 : value / se;
  const reach = criticalValue(confidence, df) * se;
  const p = 2 * upperTail(Math.abs(t), df);
  return { value, se, df, t, p, interval: [value - reach, value + reach] };
}
