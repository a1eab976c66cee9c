import { foundElsewhere, notFound, warning, type Checker, type Claim } from '../claims';
import {
  clearBest,
  isBeyondDoubt,
  type Comparison,
  type Match,
  type Surroundings,
} from '../comparison';
import { indexBy, once } from '../text/collections';
import type { Reading } from '../text/reading';
import { spansWithin } from '../text/spans';
import type { Word } from '../text/words';
import { clauseAround, hasNegation } from '../wording/negation';
import { aliasesOf } from './aliases';
import { findNames, type Name } from './find-names';

/** Words that agree this far are forms of one name: "Syria" and "Syrian". */
const rootLength = 5;

function isCapital({ plain }: Reading, { start }: Word): boolean {
  return /[A-Z]/.test(plain.charAt(start));
}

const wordsByForm = once(({ words }: Reading) =>
  indexBy(words, ({ folded, stem }) => [folded, stem, folded.slice(0, rootLength)]),
);

const lowerCaseWords = once(
  (reading: Reading) =>
    new Set(reading.words.filter((word) => !isCapital(reading, word)).map(({ folded }) => folded)),
);

/** "U.S." is also "US", "World Health Organization" is also "WHO", and "Mc Donald" is one word. */
const compounds = once((reading: Reading) => {
  const { words } = reading;
  const capitals = words.filter((word) => isCapital(reading, word));
  const initials = capitals.map(({ folded }) => folded.charAt(0)).join('');
  const acronyms = indexBy(capitals.keys(), (at) =>
    [2, 3, 4, 5].map((length) => initials.slice(at, at + length)),
  );
  const joined = new Map(
    words.slice(1).map((word, at) => [`${words[at]?.folded}${word.folded}`, word]),
  );
  return { capitals, acronyms, joined };
});

export const checkNames: Checker = (comparison) =>
  comparison.isEnglish
    ? findNames(comparison.text).flatMap((name) => checkName(comparison, name) ?? [])
    : [];

/** Where the sources have a word of a name, in any of its forms. */
function mentionsOf({ text, corpus }: Comparison, word: Word): readonly Word[] | undefined {
  const forms = wordsByForm(corpus);
  const direct =
    forms.get(word.folded) ??
    (word.stem ? forms.get(word.stem) : undefined) ??
    forms.get(word.folded.slice(0, rootLength));
  if (direct) return direct;
  const { joined, acronyms, capitals } = compounds(corpus);
  const isAcronym = /^[A-Z]+s?$/.test(text.plainOf(word));
  const aliases = aliasesOf(word.folded);
  const spelledOut = [
    ...(isAcronym ? [word.folded] : []),
    ...aliases.filter((alias) => /^u[skn]$/.test(alias)),
  ].map((acronym) => capitals[acronyms.get(acronym)?.[0] ?? -1]);
  const other = [
    joined.get(word.folded),
    ...aliases.map((alias) => forms.get(alias)?.[0]),
    ...spelledOut,
  ].find(Boolean);
  return other && [other];
}

function checkName(comparison: Comparison, name: Name): Claim | undefined {
  const { text, corpus } = comparison;
  const key = name.words.map(({ folded }) => folded).join(' ');
  const claim = { start: name.start, end: name.end, key };
  const found = name.words.map((word) => mentionsOf(comparison, word));
  const missing = name.words.filter((_, position) => !found[position]);
  const around = comparison.around(name);
  const [support] =
    missing.length > 0
      ? []
      : around.rank(found.slice(0, 4).flatMap((mentions) => around.sample(mentions)));
  const rivals = support && isBeyondDoubt(support) ? [] : rivalsOf(comparison, around, name);
  const best = clearBest(rivals, (rival) => rival.words.at(-1)?.folded ?? '');
  const replacement = best && fillsSameSlot(comparison, name, best) ? best : undefined;
  const fix = replacement && corpus.quote(replacement.mention);
  const [first] = name.words;
  const mayBeCommon = name.opensClause && name.words.length === 1;
  if (mayBeCommon && missing.length > 0 && /(?:ly|ing|ed)$/.test(key)) return undefined;
  if (missing.length === 0) {
    const isCommon =
      mayBeCommon && support && !/[A-Z]/.test(corpus.plain.charAt(support.mention.start));
    if (!support || isCommon) return undefined;
    if (!replacement || !fix || !isSwapped(comparison, found, support, replacement))
      return { ...claim, evidence: support.mention };
    return {
      ...claim,
      evidence: replacement.mention,
      problem: warning('misplaced-name', foundElsewhere(text.quote(name), fix), fix),
    };
  }
  const forms = wordsByForm(corpus);
  const bracketed =
    /^ \(([A-Z]{3,8})\)/.exec(text.plain.slice(name.end, name.end + 12))?.[1]?.toLowerCase() ?? '';
  const isAbbreviated = [bracketed, ...shortFormsOf(name.words)].some(
    (form) => form.length > 2 && forms.has(form),
  );
  const isOnlyOpening = name.opensClause && missing.length === 1 && missing[0] === first;
  const isOrdinary = missing.every(({ folded }) => lowerCaseWords(text).has(folded));
  if (
    isAbbreviated ||
    isOrdinary ||
    (isOnlyOpening && !(mayBeCommon && replacement && replacement.affinity >= 0.4))
  )
    return undefined;
  // A full name for one that the sources give in part, an acronym or a nationality is seldom an invention.
  const isFuller = missing.length < name.words.length && !extendsOtherwise(comparison, name, found);
  const isAcronym = missing.every((word) => /^[A-Z]+s?$/.test(text.plainOf(word)));
  const isAdjective = /(?:ican|ian|ean|ese|ish|ern)$/.test(key);
  // Data lists its features, so there an acronym that it lacks is one that the text made up.
  const isFeature =
    comparison.index.fields.length > 0 &&
    key.length > 2 &&
    !hasNegation(clauseAround(text, name).before);
  if ((isFuller || (isAcronym && !isFeature) || isAdjective) && !replacement) return undefined;
  return {
    ...claim,
    evidence: (replacement ?? rivals[0])?.mention,
    problem: warning('unsupported-name', notFound(text.quote(name), fix), fix),
  };
}

/** Whether the sources join the known words to another name: "Ann Lee" for "Amy Lee". */
function extendsOtherwise(
  { corpus }: Comparison,
  name: Name,
  found: readonly (readonly Word[] | undefined)[],
): boolean {
  if (name.words.length !== 2) return false;
  const [surname] = found[1] ?? [];
  // The sources give "K. Smith", and the text guesses what the initial stands for.
  if (
    surname &&
    /(?:^| )[A-Z]\. $/.test(corpus.plain.slice(Math.max(0, surname.start - 4), surname.start))
  )
    return true;
  const isLastKnown = found[1] !== undefined;
  const missing = name.words[isLastKnown ? 0 : 1]?.folded ?? '';
  const partners = (found[isLastKnown ? 1 : 0] ?? []).slice(0, 8).flatMap((mention) => {
    const [partner] = isLastKnown ? corpus.before(mention, 1) : corpus.after(mention, 1);
    const isJoined =
      partner && (partner.end + 1 === mention.start || mention.end + 1 === partner.start);
    return isJoined && partner.stem && /^[A-Z][a-z]{2}/.test(corpus.plainOf(partner))
      ? [partner]
      : [];
  });
  return (
    partners.length > 0 && partners.every(({ folded }) => !folded.startsWith(missing.slice(0, 3)))
  );
}

/** The names in the nearest passages that the claim's sentence does not use, best first. */
function rivalsOf({ text, corpus }: Comparison, around: Surroundings, name: Name): Match<Name>[] {
  const written = spansWithin(text.words, text.sentenceOf(name)).map(({ folded }) => folded);
  const aliases = name.words.flatMap(({ folded }) => aliasesOf(folded));
  const used = new Set([...written, ...aliases].map((word) => word.slice(0, rootLength)));
  const isRival = ({ words, opensClause }: Name): boolean =>
    words.every(({ folded }) => !used.has(folded.slice(0, rootLength))) &&
    !shortFormsOf(words).some((form) => written.includes(form)) &&
    !words.every(({ start, end }) => /^[A-Z]+$/.test(corpus.plain.slice(start, end))) &&
    !(opensClause && words.every(({ folded }) => lowerCaseWords(corpus).has(folded)));
  return around.rank(around.near(findNames(corpus)).filter(isRival).slice(0, 12));
}

/** Whether the two stand between the same words. */
function fillsSameSlot(
  { text, corpus }: Comparison,
  name: Name,
  { mention, affinity }: Match<Name>,
): boolean {
  const countShared = (side: 'before' | 'after'): number => {
    const theirs = corpus[side](mention, 3);
    const ours = text[side](name, 3);
    const firstOther = ours.findIndex(
      ({ folded }, position) => folded !== theirs[position]?.folded,
    );
    return firstOther === -1 ? ours.length : firstOther;
  };
  return affinity >= 0.25 && countShared('before') + countShared('after') >= 2;
}

function isSwapped(
  { corpus }: Comparison,
  found: readonly (readonly Word[] | undefined)[],
  support: Match<Word>,
  rival: Match<Name>,
): boolean {
  const sentence = corpus.sentenceOf(rival.mention);
  // "Jill" and "Dillard" are one person if the sources ever write "Jill Dillard".
  const rivalWords = rival.mention.words.map(({ folded }) => folded);
  const isSamePerson = found.some((mentions = []) =>
    mentions
      .slice(0, 20)
      .some((word) =>
        [...corpus.before(word, 2), ...corpus.after(word, 2)].some(
          (other) => rivalWords.includes(other.folded) && isOneName(corpus, word, other),
        ),
      ),
  );
  const isAlsoThere = found.some((mentions = []) => spansWithin(mentions, sentence).length > 0);
  return (
    !isAlsoThere &&
    !isSamePerson &&
    rival.affinity >= 0.45 &&
    rival.affinity >= support.affinity + 0.3
  );
}

function isOneName({ plain }: Reading, a: Word, b: Word): boolean {
  return /^ (?:\(?[A-Z]\S* )?$/.test(
    plain.slice(Math.min(a.end, b.end), Math.max(a.start, b.start)),
  );
}

/** "Big Brother" as "bigbrother" and as "bb". */
function shortFormsOf(words: readonly Word[]): string[] {
  if (words.length < 2) return [];
  return [
    words.map(({ folded }) => folded).join(''),
    words.map(({ folded }) => folded.charAt(0)).join(''),
  ];
}
