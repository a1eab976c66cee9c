import { calibrationOf } from '../../stats/calibration';
import { mean } from '../../stats/descriptive';
import { cohenKappa } from '../../stats/kappa';
import { fisherExact } from '../../stats/proportions';
import { groupBy } from '../../support/group-by';
import type { ReviewRow } from '../store/records';
import { framingEffects, type FramingEffect } from './framing-effects';
import { alpha, fewestTelling, sampleNeeded } from './paired';
import { clustered, rateOf, shareOf, type Rate } from './rates';
import { isFaulty, isFlagged, isGood, isReadable, type Review } from './reviews';

/** One model in one framing. */
export interface CriticScore {
  model: string;
  framing: string;
  catches: Rate;
  falseAlarms: Rate;
  /** In neither rate. */
  unreadable: Rate;
  /** Fisher's one-sided test that it flags faulty drafts more often than good ones. */
  p: number;
  standing: 'discriminates' | 'always-approves' | 'always-objects' | 'unproven';
  /** The drafts of each kind that it would take to tell. */
  needed: number;
  kappa?: number;
  tokensPerReview: number;
  catchesOf: Record<ReviewRow['origin'], Rate>;
  /** Reviews in a conversation that was rebuilt for the critic. */
  reconstructed: number;
  calibration?: { expectedError: number; bins: { confidence: number; right: Rate }[] };
}

export interface FaultScore {
  kind: string;
  anchors: Rate;
  /** In the order of `critics`. */
  critics: Rate[];
}

export interface CriticsAnalysis {
  critics: CriticScore[];
  effects: FramingEffect[];
  faults: FaultScore[];
  /** Planted faults that the anchors passed. */
  greenChecks: Rate;
  /** The good drafts, by what says that they are good. */
  goodBy: Partial<Record<NonNullable<ReviewRow['truth']>['basis'], number>>;
  /** Drafts that nothing says are right or wrong. */
  unscored: number;
  cases: number;
}

export function analyseCritics(rows: readonly ReviewRow[]): CriticsAnalysis {
  const reviews = clustered(rows, (row) => [row.case, row.draft]);
  const byCritic = [...groupBy(reviews, (row) => `${row.model}\0${row.framing}`).values()];
  const drafts = [...new Map(reviews.map((row) => [`${row.case}\0${row.draft}`, row])).values()];
  const planted = drafts.filter(({ fault }) => fault !== undefined);
  const faults = [...groupBy(planted, ({ fault = '' }) => fault)].map(([kind, ofKind]) => ({
    kind,
    anchors: rateOf(ofKind, ({ anchorVerdict }) => anchorVerdict === 'fail'),
    critics: byCritic.map((own) => flagRate(own.filter(({ fault }) => fault === kind))),
  }));
  const goodBy = [...groupBy(drafts.filter(isGood), ({ truth }) => truth?.basis)];
  return {
    critics: byCritic.map(scoreOf),
    effects: framingEffects(reviews),
    faults: faults.sort((a, b) => a.kind.localeCompare(b.kind, 'en')),
    greenChecks: rateOf(planted, ({ anchorVerdict }) => anchorVerdict === 'pass'),
    goodBy: Object.fromEntries(goodBy.map(([basis = 'assumed', { length }]) => [basis, length])),
    unscored: drafts.filter(({ truth }) => !truth).length,
    cases: new Set(rows.map(({ family }) => family)).size,
  };
}

function flagRate(reviews: readonly Review[]): Rate {
  return rateOf(reviews.filter(isReadable), isFlagged);
}

function scoreOf(reviews: readonly Review[]): CriticScore {
  const [{ model, framing }] = reviews as [Review];
  const scored = reviews.filter((review) => review.truth && isReadable(review));
  const [faulty, good] = [scored.filter(isFaulty), scored.filter(isGood)];
  const [catches, falseAlarms] = [flagRate(faulty), flagRate(good)];
  const p = fisherExact([tally(faulty), tally(good)]).pGreater;
  const of = (origin: Review['origin']): Rate =>
    flagRate(faulty.filter((review) => review.origin === origin));
  const fewest = Math.min(...[faulty, good].map((some) => draftsIn(some).length));
  return {
    model,
    framing,
    catches,
    falseAlarms,
    unreadable: rateOf(reviews, (review) => !isReadable(review)),
    p,
    standing: standingOf(catches, falseAlarms, p),
    needed: sampleNeeded(fewest, shareOf(catches) - shareOf(falseAlarms) || 0, 0.5).needed,
    kappa: cohenKappa(scored.map((row) => [String(isFlagged(row)), String(isFaulty(row))]))?.kappa,
    tokensPerReview: mean(reviews.map(({ tokens }) => tokens)),
    catchesOf: { own: of('own'), other: of('other'), planted: of('planted') },
    reconstructed: reviews.filter(({ reconstructed }) => reconstructed).length,
    calibration: calibrate(scored),
  };
}

function draftsIn(reviews: readonly Review[]): Review[][] {
  return [...groupBy(reviews, (row) => `${row.case}\0${row.draft}`).values()];
}

/** Drafts flagged and not. Repeated samples of one draft count as one between them. */
function tally(reviews: readonly Review[]): [number, number] {
  const { length } = draftsIn(reviews);
  const flagged = Math.round((length * reviews.filter(isFlagged).length) / reviews.length) || 0;
  return [flagged, length - flagged];
}

function standingOf(catches: Rate, falseAlarms: Rate, p: number): CriticScore['standing'] {
  const share = shareOf(catches);
  if (share < 0.5 && catches.count < fewestTelling) return 'always-approves';
  if (p < alpha) return 'discriminates';
  if (share < 0.25) return 'always-approves';
  const objectsToAll = falseAlarms.count >= fewestTelling && shareOf(falseAlarms) > 0.75;
  return objectsToAll ? 'always-objects' : 'unproven';
}

function calibrate(scored: readonly Review[]): CriticScore['calibration'] {
  const forecasts = scored
    .flatMap(({ confidence, ...row }) => (confidence === undefined ? [] : { ...row, confidence }))
    .map((row) => ({ ...row, wasRight: isFlagged(row) === isFaulty(row) }))
    .sort((a, b) => a.confidence - b.confidence);
  if (forecasts.length === 0) return undefined;
  const { bins, expectedError } = calibrationOf(forecasts);
  return {
    expectedError,
    // The bins come in the same order, so each holds the next so many forecasts.
    bins: bins.map(({ count, meanConfidence }) => ({
      confidence: meanConfidence,
      right: rateOf(forecasts.splice(0, count), ({ wasRight }) => wasRight),
    })),
  };
}
