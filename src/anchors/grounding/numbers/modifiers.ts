import type { Span } from '../../../support/text';
import { anyOf, endingWith, startingWith, wordsOf } from '../text/patterns';
import type { Reading } from '../text/reading';
import type { Word } from '../text/words';

export interface Modifier<Sense> extends Span {
  sense: Sense;
}

/** Where the true value lies in relation to the figure. */
export type Bound = 'about' | 'above' | 'below';

const qualifiers: Record<Bound, string> = {
  about: 'about,around,approximately,approx.,roughly,some,estimated,circa,close to,near,~,≈',
  above:
    'more than,over,above,at least,greater than,higher than,exceeding,exceeded,exceeds,exceed,in excess of,upwards of,no less than,no fewer than,not less than,longer than,older than,minimum of,topped,surpassed,surpassing,>,≥',
  below:
    'less than,fewer than,under,below,at most,up to,lower than,no more than,not more than,nearly,almost,shy of,as many as,as much as,as high as,within,younger than,maximum of,<,≤',
};
const bounds = new Map(
  (['about', 'above', 'below'] as const).flatMap((bound) =>
    qualifiers[bound].split(',').map((phrase) => [phrase, bound] as const),
  ),
);
const qualifierBefore = endingWith(`(?<![a-z])(${anyOf(bounds.keys())}) {0,3}`);
const qualifierAfter = startingWith(
  String.raw`(?:(\+|[ -]plus\b| or (?:more|higher|above|older)\b| and (?:over|above|older)\b)| or (?:less|fewer|lower|below)\b)`,
);

export function qualifierOf({ plain }: Reading, { start, end }: Span): Modifier<Bound> | undefined {
  const [, whole = '', phrase = ''] = qualifierBefore(plain, start) ?? [];
  const sense = bounds.get(phrase.toLowerCase().replace(/[ -]+/g, ' '));
  if (sense)
    return { start: start - whole.length, end: start - whole.length + phrase.length, sense };
  const after = qualifierAfter(plain, end);
  return after
    ? { start: end, end: end + after[0].length, sense: after[1] ? 'above' : 'below' }
    : undefined;
}

export type Direction = 'up' | 'down' | 'profit' | 'loss';

const directionWords: Record<Direction, string> = {
  up: `up rise rises rose risen rising increase increases increased increasing grow grows grew
    grown growing growth gain gains gained climb climbs climbed jump jumps jumped surge surged
    soar soared higher raise raises raised raising expand expanded expansion boost boosted hike
    hiked`,
  down: `down fall falls fell fallen falling decrease decreases decreased decreasing decline
    declines declined declining drop drops dropped dropping shrink shrank shrunk slip slipped slid
    plunge plunged plummeted tumbled dip dipped slump slumped sank lower lowered lowering reduce
    reduces reduced reducing reduction cut cuts contraction`,
  profit: 'profit profits income earnings eps surplus',
  loss: 'loss losses deficit',
};
export const oppositeDirections = {
  up: 'down',
  down: 'up',
  profit: 'loss',
  loss: 'profit',
} as const;
const directions = new Map(
  (['up', 'down', 'profit', 'loss'] as const).flatMap((direction) =>
    wordsOf(directionWords[direction]).map((word) => [word, direction] as const),
  ),
);

const sides = new Map<string, Direction>([
  ['above', 'up'],
  ['below', 'down'],
]);

/** The words that may stand between a direction and its figure: "fell by nearly 5%". */
const connectors = new Set(
  wordsOf(`by of to a an about around approximately roughly nearly almost over more than just some
    at least sharply slightly significantly was were is per share diluted`),
);

/** The direction that a word gives, unless it is half of a verb such as "set up". */
export function directionOf(reading: Reading, word: Word): Direction | undefined {
  const direction = directions.get(word.folded);
  if (word.folded !== 'up' && word.folded !== 'down') return direction;
  const [previous] = reading.before(word, 1);
  const [next] = reading.after(word, 1);
  const isParticle =
    /^(?:m[ae]k|made|set|tak|took|pick|sign|end|shut|broke|put|laid|back|follow)/.test(
      previous?.folded ?? '',
    );
  return isParticle || next?.folded === 'to' ? undefined : direction;
}

/** The word that says which way a figure went: "rose 5%", "a 5% rise", "a loss of $3". */
export function directionAt(reading: Reading, span: Span): Modifier<Direction> | undefined {
  const [next] = reading.after(span, 1);
  const isAdjacent = next && reading.plain.slice(span.end, next.start) === ' ';
  const following = isAdjacent && !/^(?:up|down)$|ing$/.test(next.folded) ? [next] : [];
  // "12% above last year".
  const side =
    isAdjacent && reading.plain[span.end - 1] === '%' ? sides.get(next.folded) : undefined;
  if (next && side) return { start: next.start, end: next.end, sense: side };
  const preceding = reading.before(span, 5).find(({ folded }) => !connectors.has(folded));
  for (const word of [...following, ...(preceding ? [preceding] : [])]) {
    const sense = directionOf(reading, word);
    if (sense) return { start: word.start, end: word.end, sense };
  }
  return undefined;
}
