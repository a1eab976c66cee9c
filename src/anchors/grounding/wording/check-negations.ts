import { warning, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { indexBy, once } from '../text/collections';
import { startingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { spanAt } from '../text/spans';
import type { Word } from '../text/words';
import { hasNegation, mayDeny } from './negation';
import { statementOf } from './statements';

/** "Not only" affirms, and what someone cannot do or does not have may be just what they seek. */
const isHedged = startingWith(
  String.raw` (?:the )?(?:only|just|all|always|necessarily)\b|(?<=\b(?:can't|could(?:n't| not)))|(?<=\b(?:do|does|did)(?:n't| not)) have\b`,
);

/** The word that this one denies, if it is a plain "not". */
function deniedBy(reading: Reading, word: Word): Word | undefined {
  const { plain, terms } = reading;
  const { folded, start, end } = word;
  const isNot =
    folded === 'not' || folded === 'never' || (folded === 't' && plain[start - 1] === "'");
  return isNot && !isHedged(plain, end) ? reading.after(word, 1, terms)[0] : undefined;
}

/** A "not" before a word that the matching sentence of the sources affirms. */
export function checkNegation(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus, index } = comparison;
  const denied = deniedBy(text, word);
  if (!denied) return undefined;
  const around = comparison.around(denied, statementOf(text, denied));
  const matches = around.rank(around.near(corpus.terms).filter(({ stem }) => stem === denied.stem));
  const [best] = matches;
  if (!best || best.affinity < 0.35 || index.isData(best.mention)) return undefined;
  if (!matches.every(({ mention }) => isAffirmed(corpus, mention))) return undefined;
  const start = word.folded === 't' ? (text.before(word, 1)[0] ?? word).start : word.start;
  const span = { start, end: denied.end };
  const message = `The text says "${text.quote(span)}", which the sources do not deny.`;
  const problem = warning('added-negation', message);
  return { ...span, key: `not ${denied.stem}`, evidence: best.mention, problem };
}

/** "Refused to sign" and "has yet to vote" deny as much as a "not" does. */
function isAffirmed(reading: Reading, word: Word): boolean {
  const { start } = statementOf(reading, word);
  const leadIn = reading.plain.slice(start, word.start);
  return !hasNegation(reading.plainOf(reading.sentenceOf(word))) && !mayDeny(leadIn);
}

/** The words that follow a "not" in the sources, by their stems. */
const deniedWords = once((corpus: Reading) => {
  const denied: Word[] = [];
  for (const word of corpus.words) {
    const next = deniedBy(corpus, word);
    // What does not happen until some time does happen.
    if (next && !/\b(?:until|unless|without)\b/i.test(corpus.plainOf(statementOf(corpus, word))))
      denied.push(next);
  }
  return indexBy(denied, ({ stem }) => [stem]);
});

/** A word that the matching sentence of the sources denies, in a statement that denies nothing. */
export function checkAffirmation(comparison: Comparison, word: Word): Claim | undefined {
  const { text, corpus } = comparison;
  const denials = word.stem ? deniedWords(corpus).get(word.stem) : undefined;
  if (!denials) return undefined;
  const statement = statementOf(text, word);
  if (mayDeny(text.plain.slice(text.sentenceOf(word).start, statement.end))) return undefined;
  const around = comparison.around(word, statement);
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
