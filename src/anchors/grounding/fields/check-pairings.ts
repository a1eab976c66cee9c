import type { Span } from '../../../support/text';
import { warning, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { findNames, type Name } from '../names/find-names';
import { startingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { spansWithin } from '../text/spans';
import { clauseAround, hasNegation } from '../wording/negation';
import { kindNamedBy, type RecordKind } from './record-kinds';

const leadsToNames = startingWith(
  String.raw` (?:(?:was|were) )?(?:[a-z]{3,12} )?(?:from|by|for|to) `,
);
/** The joints of a list, and initials. */
const betweenNames = /^(?:(?:,|,? and) )?(?:[A-Z\u00c0-\u00de]\. ?)*$/;

/** In "refunds to Ruiz and Okafor", a name that the records have, but in none of that kind. */
export function checkPairings(comparison: Comparison): Claim[] {
  const { text, index } = comparison;
  const claims: Claim[] = [];
  let done = 0;
  text.words.forEach((word, position) => {
    const isName = word.isCapital && text.before(word, 1).length > 0;
    const named =
      word.start < done || isName
        ? undefined
        : kindNamedBy(index, text.words.slice(position, position + 3));
    if (!named) return;
    done = named.phrase.end;
    for (const name of namesAfter(text, named.phrase)) {
      const claim = checkPairing(comparison, named.kind, name);
      if (claim) claims.push(claim);
    }
  });
  return claims;
}

function namesAfter(text: Reading, phrase: Span): Name[] {
  const link = leadsToNames(text.plain, phrase.end);
  if (!link || hasNegation(clauseAround(text, phrase).before)) return [];
  const start = phrase.end + link[0].length;
  const names = spansWithin(findNames(text), { start, end: text.sentenceOf(phrase).end });
  const firstOther = names.findIndex(
    (name, position) =>
      !betweenNames.test(text.plain.slice(names[position - 1]?.end ?? start, name.start)),
  );
  return firstOther === -1 ? names : names.slice(0, firstOther);
}

function checkPairing(
  { text, corpus, index }: Comparison,
  kind: RecordKind,
  name: Name,
): Claim | undefined {
  const { start, end, words } = name;
  if (words.some(({ stem }) => kind.stems.has(stem))) return undefined;
  const key = words.at(-1)?.stem ?? '';
  const column = kind.evidence.path.join();
  const evidence = index
    .search([key], 4)
    .find((record) => spansWithin(index.fields, record).some(({ path }) => path.join() === column));
  const message = `No record of "${text.quote(name)}" has "${corpus.quote(kind.evidence)}".`;
  return evidence && { start, end, key, evidence, problem: warning('misplaced-name', message) };
}
