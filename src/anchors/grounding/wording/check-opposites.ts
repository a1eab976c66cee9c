import { warning, type Claim } from '../claims';
import type { Comparison, Match } from '../comparison';
import { changedModifier } from '../numbers/changes';
import { findQuantities, isNegative } from '../numbers/find-quantities';
import { directionAt, isParticle, qualifierOf } from '../numbers/modifiers';
import { supportsOf } from '../numbers/supports';
import type { Reading } from '../text/reading';
import { spansWithin } from '../text/spans';
import type { Word } from '../text/words';
import { clauseAround, hasNegation } from './negation';
import { declines, improvements, senseOf } from './opposites';
import { statementOf } from './statements';

const leastAffinity = 0.3;

/** A word whose opposite stands in its place in the sources. */
export function checkOpposite(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus } = comparison;
  const sense = senseOf(word.folded);
  if (!sense) return undefined;
  const statement = statementOf(text, word);
  const around = comparison.around(word, statement);
  const near = around.near(corpus.words);
  const [opposite] = around.rank(near.filter(({ folded }) => sense.opposite.has(folded)));
  // Small words such as "after" are everywhere, so they must match more closely.
  if (!opposite || opposite.affinity < leastAffinity * (word.stem ? 1 : 2)) return undefined;
  const [alike] = around.rank(near.filter(({ folded }) => sense.like.has(folded)));
  if (alike && alike.affinity > opposite.affinity / 2) return undefined;
  const { mention } = opposite;
  const isExcused =
    isTaken(comparison, word, opposite) ||
    isParticle(text, word) ||
    isParticle(corpus, mention) ||
    isInName(text, word) ||
    isNegated(text, word) ||
    isNegated(corpus, mention) ||
    !takesItsPlace(comparison, word, mention) ||
    isConverse(comparison, word, mention) ||
    isBetterWhenLower(text, word, mention) ||
    modifiesFigure(comparison, word);
  if (isExcused) return undefined;
  const message = `The text says "${text.quote(word)}" where the sources say "${corpus.quote(mention)}".`;
  const { start, end, folded: key } = word;
  return { start, end, key, evidence: mention, problem: warning('opposite-word', message) };
}

/** The sentence has the sources' word too, and in a place that fits it as well. */
function isTaken(comparison: Comparison, word: Word, { mention, affinity }: Match<Word>): boolean {
  const { text } = comparison;
  return spansWithin(text.words, text.sentenceOf(word)).some(
    (other) =>
      other.folded === mention.folded &&
      comparison.around(other, statementOf(text, other)).affinity(mention) >= affinity / 2,
  );
}

function isInName({ plain }: Reading, { start, isCapital }: Word): boolean {
  return isCapital && /[a-z,] $/.test(plain.slice(start - 2, start));
}

function isNegated(reading: Reading, word: Word): boolean {
  const { before, after } = clauseAround(reading, word);
  return hasNegation(before + after.slice(0, 16));
}

function stemsOn(reading: Reading, side: 'before' | 'after', word: Word, count: number): string[] {
  return reading[side](word, count, reading.terms).map(({ stem }) => stem);
}

function takesItsPlace(comparison: Comparison, word: Word, mention: Word): boolean {
  const { before, after } = comparison.sharedWords(word, mention);
  if (!word.stem && before + after < 2) return false;
  const beside = (reading: Reading, at: Word): string[] => [
    ...stemsOn(reading, 'before', at, 2),
    ...stemsOn(reading, 'after', at, 2),
  ];
  const theirs = beside(comparison.corpus, mention);
  return beside(comparison.text, word).some((stem) => theirs.includes(stem));
}

/** These say the same as their opposites once the two parties change places. */
const twoSided =
  /^(?:buy|bought|acqui|purchas|sell|sold|sale$|w[io]n|victor|los[est]|(?:more|less|above|below|ahead|behind)$)|er$/;

/** "A sold it to B" and "B bought it"; "A is higher than B" and "B is lower". */
function isConverse({ text, corpus }: Comparison, word: Word, mention: Word): boolean {
  if (!twoSided.test(word.folded) || !twoSided.test(mention.folded)) return false;
  const crosses = (one: Reading, at: Word, other: Reading, otherAt: Word): boolean => {
    const following = one.after(at, 12);
    const than = following.findIndex(({ folded }) => folded === 'than');
    const parties =
      than === -1 ? following.filter(({ isCapital }) => isCapital) : following.slice(than);
    const [leading, trailing] = [
      stemsOn(other, 'before', otherAt, 6),
      stemsOn(other, 'after', otherAt, 8),
    ];
    return parties.some(({ stem }) => leading.includes(stem) && !trailing.includes(stem));
  };
  return crosses(text, word, corpus, mention) || crosses(corpus, mention, text, word);
}

const judgements = new Set([...improvements, ...declines]);
const burden =
  /\b(?:costs?|expenses?|loss(?:es)?|debt|deficit|leverage|ratio|charge|delinquen|churn|attrition|turnover|unemployment|inflation|emissions|risk|wait|crime)/i;

/** Costs improve by falling. */
function isBetterWhenLower(text: Reading, word: Word, mention: Word): boolean {
  const isMixed = judgements.has(word.folded) !== judgements.has(mention.folded);
  return isMixed && burden.test(text.plainOf(statementOf(text, word)));
}

/** The numbers anchor judges the direction and qualifier of a figure that the sources have. */
function modifiesFigure(comparison: Comparison, word: Word): boolean {
  const { text } = comparison;
  const range = { start: word.start - 20, end: word.end + 20 };
  return spansWithin(findQuantities(text), range).some((quantity) => {
    const modifiers = [directionAt(text, quantity), qualifierOf(text, quantity)];
    if (!modifiers.some((modifier) => modifier?.start === word.start)) return false;
    const supports = supportsOf(comparison, comparison.around(quantity), quantity, undefined);
    const hasSign = [quantity, ...supports.map(({ mention }) => mention)].some(isNegative);
    return hasSign || changedModifier(comparison, quantity, supports) !== undefined;
  });
}
