import { quantile } from './descriptive';
import type { Interval } from './distributions';
import { Random } from './random';

export interface Resampling {
  draws?: number;
  seed?: number;
  confidence?: number;
}

/** The percentile interval of a statistic. Items that depend on each other must be one item. */
export function bootstrapInterval<Item>(
  items: readonly Item[],
  statistic: (sample: Item[]) => number,
  { draws = 2000, seed, confidence = 0.95 }: Resampling = {},
): Interval {
  const random = new Random(seed);
  const values = Array.from({ length: draws }, () =>
    statistic(items.map(() => random.pick(items))),
  );
  const defined = values.filter((value) => !Number.isNaN(value));
  return [quantile(defined, (1 - confidence) / 2), quantile(defined, (1 + confidence) / 2)];
}
