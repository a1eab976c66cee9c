import { groupBy } from '../support/group-by';
import { mean, sum } from './descriptive';

export interface Kappa {
  kappa: number;
  /** For large samples (Fleiss, Cohen and Everitt), not under the null. */
  se: number;
  agreement: number;
}

/** Cohen's kappa of two raters. There is none without items, or where both gave one label to all. */
export function cohenKappa(ratings: readonly (readonly [string, string])[]): Kappa | undefined {
  const n = ratings.length;
  const byFirst = groupBy(ratings, ([first]) => first);
  const bySecond = groupBy(ratings, ([, second]) => second);
  const firstShare = (label: string): number => (byFirst.get(label)?.length ?? 0) / n;
  const secondShare = (label: string): number => (bySecond.get(label)?.length ?? 0) / n;

  const agreement = mean(ratings.map(([first, second]) => Number(first === second)));
  const chance = sum([...byFirst.keys()].map((label) => firstShare(label) * secondShare(label)));
  if (n === 0 || chance === 1) return undefined;
  const kappa = (agreement - chance) / (1 - chance);

  const influences = ratings.map(
    ([first, second]) =>
      Number(first === second) - (secondShare(first) + firstShare(second)) * (1 - kappa),
  );
  const centre = mean(influences);
  const spread = mean(influences.map((influence) => (influence - centre) ** 2));
  return { kappa, agreement, se: Math.sqrt(spread / n) / (1 - chance) };
}
