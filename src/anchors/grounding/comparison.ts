import type { Span } from '../../support/text';
import type { SourceIndex } from './source-index';
import { once } from './text/collections';
import type { Reading } from './text/reading';
import { spansWithin } from './text/spans';
import type { Word } from './text/words';

/** Where a document lies, for the links in it. `path` is relative to `root`. */
export interface Place {
  root: string;
  path: string;
}

const nearestCount = 4;

/** One text held against its sources. */
export class Comparison {
  readonly corpus: Reading;
  /** Words can be compared only when both sides are in English; digits always can. */
  readonly isEnglish: boolean;

  constructor(
    readonly text: Reading,
    readonly index: SourceIndex,
    readonly place?: Place,
  ) {
    this.corpus = index.corpus;
    this.isEnglish = text.isEnglish && index.corpus.isEnglish;
  }

  /** The sentences of the sources that have most in common with one of the text, best first. */
  readonly nearestTo = once((sentence: Span): Span[] => {
    return this.index.search(this.text.stemsIn(sentence), nearestCount);
  });

  around(span: Span): Surroundings {
    return new Surroundings(this, span);
  }
}

export interface Match<T> {
  mention: T;
  /** From 0 to 1: how much of the claim's wording also stands around the mention. */
  affinity: number;
}

const reach = 8;
const weightAt = (distance: number): number => 1 / (1 + 0.35 * distance);
/** A claim with few words around it cannot match anything well. */
const leastTotalWeight = 2;

/** The words around a claim, which tell what it is about. */
export class Surroundings {
  private readonly weights = new Map<string, number>();
  private readonly total: number;
  readonly nearest: readonly Span[];

  constructor(
    private readonly comparison: Comparison,
    span: Span,
  ) {
    const { text, index } = comparison;
    this.nearest = comparison.nearestTo(text.sentenceOf(span));
    let total = 0;
    for (const [stem, weight] of weighTerms(text, span)) {
      this.weights.set(stem, weight);
      total += weight * index.rarity(stem);
    }
    this.total = Math.max(total, leastTotalWeight);
  }

  affinity(mention: Span): number {
    const { corpus, index } = this.comparison;
    let shared = 0;
    for (const [stem, weight] of weighTerms(corpus, mention, this.weights)) {
      shared += Math.min(weight, this.weights.get(stem) ?? 0) * index.rarity(stem);
    }
    return shared / this.total;
  }

  /** Those of the ordered mentions that lie in the sentences nearest to the claim. */
  near<T extends Span>(mentions: readonly T[]): T[] {
    return this.nearest.flatMap((sentence) => spansWithin(mentions, sentence));
  }

  /** As many of the ordered mentions as are worth ranking: all of a few, else the likeliest. */
  sample<T extends Span>(mentions: readonly T[] = []): readonly T[] {
    const few = 12;
    if (mentions.length <= few) return mentions;
    const near = this.near(mentions).slice(0, 2 * few);
    return [...new Set([...near, ...mentions.slice(0, near.length > 0 ? 1 : few / 2)])];
  }

  /** Best first. */
  rank<T extends Span>(mentions: readonly T[]): Match<T>[] {
    return mentions
      .map((mention) => ({ mention, affinity: this.affinity(mention) }))
      .sort((a, b) => b.affinity - a.affinity);
  }
}

/** The stems around a span, each weighted by its nearness. */
function weighTerms(
  reading: Reading,
  span: Span,
  only?: ReadonlyMap<string, number>,
): Map<string, number> {
  const weights = new Map<string, number>();
  const weigh = ({ stem }: Word, distance: number): void => {
    if (only && !only.has(stem)) return;
    weights.set(stem, Math.max(weightAt(distance), weights.get(stem) ?? 0));
  };
  reading.before(span, reach, reading.terms).forEach(weigh);
  reading.after(span, reach, reading.terms).forEach(weigh);
  return weights;
}

/** The best of the ranked rivals, if it is about the same thing and no other value comes close. */
export function clearBest<T>(
  rivals: readonly Match<T>[],
  valueOf: (mention: T) => string,
): Match<T> | undefined {
  const [best] = rivals;
  if (!best) return undefined;
  const next = rivals.find(({ mention }) => valueOf(mention) !== valueOf(best.mention));
  if (!next) return best.affinity > 0 ? best : undefined;
  return best.affinity >= 0.15 && best.affinity >= 1.4 * next.affinity ? best : undefined;
}

/** Whether a support fits so well that no other value need be considered. */
export function isBeyondDoubt(support: Match<Span>): boolean {
  return support.affinity >= 0.5;
}

/** Whether the claim's wording belongs with another value, and not with the one that it gives. */
export function isMisplaced(support: Match<Span>, rival: Match<Span>): boolean {
  return rival.affinity >= 0.4 && rival.affinity >= support.affinity + 0.3;
}
