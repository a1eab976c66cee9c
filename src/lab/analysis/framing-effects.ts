import { bootstrapInterval } from '../../stats/bootstrap';
import { groupBy } from '../../support/group-by';
import { adjusted, differenceOf, directionOf, type Difference, type Pair } from './paired';
import { isFaulty, isFlagged, isReadable, type Review } from './reviews';

/** What a framing changed, against the same model's first framing on the same drafts. */
export interface FramingEffect {
  model: string;
  framing: string;
  against: string;
  catches: Difference;
  falseAlarms: Difference;
  /** How many times as often it flagged. Absent where the first framing never did. */
  catchFactor?: number;
  falseAlarmFactor?: number;
  bought: 'judgement' | 'willingness' | 'leniency' | 'worse' | 'nothing' | 'unclear';
}

type DraftPair = Pair & { isFaulty: boolean };

export function framingEffects(reviews: readonly Review[]): FramingEffect[] {
  return [...groupBy(reviews, ({ model }) => model)].flatMap(([model, ofModel]) => {
    const [first, ...others] = groupBy(ofModel, ({ framing }) => framing);
    if (!first) return [];
    const [against, baseline] = first;
    const paired = others.map(([, own]) => pairsOf(own, baseline));
    const testsOf = (faulty: boolean): Difference[] =>
      adjusted(paired.map((pairs) => differenceOf(ofKind(pairs, faulty))));
    const [allCatches, allAlarms] = [testsOf(true), testsOf(false)];

    return others.map(([framing], index) => {
      const pairs = paired[index] ?? [];
      const catches = allCatches[index] as Difference;
      const falseAlarms = allAlarms[index] as Difference;
      return {
        ...{ model, framing, against, catches, falseAlarms },
        catchFactor: factorOf(ofKind(pairs, true)),
        falseAlarmFactor: factorOf(ofKind(pairs, false)),
        bought: boughtBy(pairs, catches, falseAlarms),
      };
    });
  });
}

function pairsOf(own: readonly Review[], baseline: readonly Review[]): DraftPair[] {
  const keyOf = (row: Review): string => [row.case, row.draft, row.sample].join('\0');
  const others = new Map(baseline.filter(isReadable).map((row) => [keyOf(row), row]));
  return own.flatMap((row) => {
    const other = others.get(keyOf(row));
    if (!other || !row.truth || !isReadable(row)) return [];
    const flags = { own: isFlagged(row), other: isFlagged(other) };
    const traces = [row.trace, other.trace];
    return [{ ...flags, cluster: row.cluster, isFaulty: isFaulty(row), traces }];
  });
}

function ofKind(pairs: readonly DraftPair[], faulty: boolean): DraftPair[] {
  return pairs.filter((pair) => pair.isFaulty === faulty);
}

function factorOf(pairs: readonly Pair[], padding = 0): number | undefined {
  const before = pairs.filter(({ other }) => other).length + padding;
  return before > 0 ? (pairs.filter(({ own }) => own).length + padding) / before : undefined;
}

/** The logarithm of the factor, with half a flag added so that a count of none has one. */
function growthOf(pairs: readonly DraftPair[], faulty: boolean): number {
  return Math.log(factorOf(ofKind(pairs, faulty), 0.5) ?? 1);
}

/** A lower bar for complaining multiplies both rates alike. Judgement moves them apart. */
function boughtBy(
  pairs: readonly DraftPair[],
  catches: Difference,
  alarms: Difference,
): FramingEffect['bought'] {
  const [caught, alarmed] = [directionOf(catches), directionOf(alarms)];
  if (alarmed > 0) {
    if (caught < 0) return 'worse';
    return caught > 0 && catchesOutgrewAlarms(pairs) ? 'judgement' : 'willingness';
  }
  if (caught > 0) {
    const alarmsStayed = alarms.interval[1] < catches.value && alarms.n > 0;
    const grewApart = growthOf(pairs, false) <= growthOf(pairs, true) / 2;
    return alarmsStayed && grewApart ? 'judgement' : 'unclear';
  }
  if (caught < 0) return alarms.value < 0 ? 'leniency' : 'worse';
  if (alarmed < 0) {
    const catchesStayed = catches.interval[0] > alarms.value || catches.value >= 0;
    return catchesStayed && catches.n > 0 ? 'judgement' : 'unclear';
  }
  return catches.isNegligible && alarms.isNegligible ? 'nothing' : 'unclear';
}

function catchesOutgrewAlarms(pairs: readonly DraftPair[]): boolean {
  const clusters = [...groupBy(pairs, ({ cluster }) => cluster).values()];
  const gap = (sample: DraftPair[][]): number => {
    const drawn = sample.flat();
    return growthOf(drawn, true) - growthOf(drawn, false);
  };
  return bootstrapInterval(clusters, gap, { draws: 1000 })[0] > 0;
}
