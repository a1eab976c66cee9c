import { warning, type Checker, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { changedModifier } from '../numbers/changes';
import { findQuantities } from '../numbers/find-quantities';
import { directionAt, qualifierOf } from '../numbers/modifiers';
import { supportsOf } from '../numbers/supports';
import type { Reading } from '../text/reading';
import { spansWithin } from '../text/spans';
import type { Word } from '../text/words';
import { clauseAround, hasNegation } from './negation';
import { senseOf } from './opposites';

/** Statements that follow a source closely but turn it round. Agreement is not counted as a fact. */
export const checkWording: Checker = (comparison) => {
  if (!comparison.isEnglish) return [];
  return comparison.text.words.flatMap(
    (word) => checkOpposite(comparison, word) ?? checkNegation(comparison, word) ?? [],
  );
};

const leastAffinity = 0.3;

function isNegated(reading: Reading, word: Word): boolean {
  const { before, after } = clauseAround(reading, word);
  return hasNegation(before + after.slice(0, 16));
}

/** The numbers anchor judges the direction and qualifier of a figure that the sources have. */
function modifiesFigure(comparison: Comparison, word: Word): boolean {
  const { text } = comparison;
  const range = { start: word.end, end: word.end + 20 };
  return spansWithin(findQuantities(text), range).some((quantity) => {
    const modifiers = [directionAt(text, quantity), qualifierOf(text, quantity)];
    if (!modifiers.some((modifier) => modifier?.start === word.start)) return false;
    const supports = supportsOf(comparison, comparison.around(quantity), quantity, undefined);
    return changedModifier(comparison, quantity, supports) !== undefined;
  });
}

function checkOpposite(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus } = comparison;
  const sense = senseOf(word.folded);
  if (!sense || modifiesFigure(comparison, word)) return undefined;
  const around = comparison.around(word);
  const near = around.near(corpus.words);
  const [opposite] = around.rank(near.filter(({ folded }) => sense.opposite.has(folded)));
  // Small words such as "after" are everywhere, so they must match more closely.
  if (!opposite || opposite.affinity < leastAffinity * (word.stem ? 1 : 2)) return undefined;
  const isInName = /[a-z,] [A-Z]/.test(text.plain.slice(word.start - 2, word.start + 1));
  if (isInName) return undefined;
  const { mention } = opposite;
  const [alike] = around.rank(near.filter(({ folded }) => sense.like.has(folded)));
  if (alike && alike.affinity > opposite.affinity / 2) return undefined;
  const usesBoth = spansWithin(text.words, text.sentenceOf(word)).some(
    ({ folded }) => folded === mention.folded,
  );
  if (usesBoth || isNegated(text, word) || isNegated(corpus, mention)) return undefined;
  const stemsBeside = (reading: Reading, at: Word): string[] =>
    [...reading.before(at, 2, reading.terms), ...reading.after(at, 2, reading.terms)].map(
      ({ stem }) => stem,
    );
  const beside = stemsBeside(corpus, mention);
  if (!stemsBeside(text, word).some((stem) => beside.includes(stem))) return undefined;
  const message = `The text says "${text.quote(word)}" where the sources say "${corpus.quote(mention)}".`;
  const { start, end, folded: key } = word;
  return { start, end, key, evidence: mention, problem: warning('opposite-word', message) };
}

/** A "not" before a word that the matching sentence of the sources affirms. */
function checkNegation(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus, index } = comparison;
  const isNot =
    ['not', 'never'].includes(word.folded) ||
    (word.folded === 't' && text.plain[word.start - 1] === "'");
  const [denied] = isNot ? text.after(word, 1, text.terms) : [];
  if (!denied || /^ (?:only|just)/.test(text.plain.slice(word.end, word.end + 5))) return undefined;
  const around = comparison.around(denied);
  const matches = around.rank(around.near(corpus.terms).filter(({ stem }) => stem === denied.stem));
  const [best] = matches;
  if (!best || best.affinity < leastAffinity + 0.05) return undefined;
  const isAffirmed = matches.every(
    ({ mention }) => !hasNegation(corpus.plainOf(corpus.sentenceOf(mention))),
  );
  if (!isAffirmed || index.isData(best.mention)) return undefined;
  const start = word.folded === 't' ? (text.before(word, 1)[0] ?? word).start : word.start;
  const span = { start, end: denied.end };
  const problem = warning(
    'added-negation',
    `The text says "${text.quote(span)}", which the sources do not deny.`,
  );
  return { ...span, key: `not ${denied.stem}`, evidence: best.mention, problem };
}
