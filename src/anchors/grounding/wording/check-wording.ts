import { warning, type Checker, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { changedModifier } from '../numbers/changes';
import { findQuantities, type Quantity } from '../numbers/find-quantities';
import { directionAt, qualifierOf } from '../numbers/modifiers';
import { supportsOf } from '../numbers/supports';
import { startingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { indexBy, once } from '../text/collections';
import { spanAt, spansWithin } from '../text/spans';
import type { Word } from '../text/words';
import { clauseAround, hasNegation, mayDeny } from './negation';
import { senseOf } from './opposites';

/** Statements that follow a source closely but turn it round. Agreement is not counted as a fact. */
export const checkWording: Checker = (comparison) => {
  if (!comparison.isEnglish) return [];
  const claims: Claim[] = [];
  for (const word of comparison.text.words) {
    const claim =
      checkOpposite(comparison, word) ??
      checkNegation(comparison, word) ??
      checkAffirmation(comparison, word);
    if (claim) claims.push(claim);
  }
  return claims;
};

const leastAffinity = 0.3;

function isNot({ plain }: Reading, { folded, start }: Word): boolean {
  return folded === 'not' || folded === 'never' || (folded === 't' && plain[start - 1] === "'");
}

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
    const isNegative = ({ readings }: Quantity): boolean => (readings[0]?.value ?? 0) < 0;
    const hasSign = [quantity, ...supports.map(({ mention }) => mention)].some(isNegative);
    return hasSign || changedModifier(comparison, quantity, supports) !== undefined;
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
  const { mention } = opposite;
  const { before, after } = comparison.sharedWords(word, mention);
  if (isInName || (!word.stem && before + after < 2)) return undefined;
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

/** "Not only" affirms, and what someone cannot do or does not have may be just what they seek. */
const isHedged = startingWith(
  String.raw` (?:the )?(?:only|just|all|always|necessarily)\b|(?<=\b(?:can't|could(?:n't| not)))|(?<=\b(?:do|does|did)(?:n't| not)) have\b`,
);

/** A "not" before a word that the matching sentence of the sources affirms. */
function checkNegation(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus, index } = comparison;
  const [denied] = isNot(text, word) ? text.after(word, 1, text.terms) : [];
  if (!denied || isHedged(text.plain, word.end)) return undefined;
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

/** The words that follow a "not" in the sources, by their stems. */
const deniedWords = once((corpus: Reading) => {
  const denied = corpus.words
    .filter((word) => isNot(corpus, word) && !isHedged(corpus.plain, word.end))
    .flatMap((word) => corpus.after(word, 1, corpus.terms));
  return indexBy(denied, ({ stem }) => [stem]);
});

/** A word that the matching sentence of the sources denies, in a sentence that denies nothing. */
function checkAffirmation(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus } = comparison;
  const denials = deniedWords(corpus).get(word.stem);
  if (!denials || mayDeny(text.plainOf(text.sentenceOf(word)))) return undefined;
  const around = comparison.around(word);
  const [best] = around.rank(around.sample(denials));
  if (!best || best.affinity < 0.5) return undefined;
  const isAlsoAffirmed = around
    .near(corpus.terms)
    .some((term) => term.stem === word.stem && spanAt(denials, term.start) === undefined);
  if (isAlsoAffirmed) return undefined;
  const { start, end, stem: key } = word;
  const message = `The text affirms "${text.quote(word)}", which the sources deny.`;
  return { start, end, key, evidence: best.mention, problem: warning('dropped-negation', message) };
}
