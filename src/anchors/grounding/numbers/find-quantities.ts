import type { Span } from '../../../support/text';
import { findDates } from '../dates/find-dates';
import { findTimes } from '../dates/find-times';
import { once } from '../text/collections';
import { endingWith, startingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { blankOut, byStart, countBefore, spanOfMatch } from '../text/spans';
import { withAffixes, type Draft } from './affixes';
import { numberInDigits, parseDigits, splitNumber, tidy, type Figure } from './digits';
import { findNumberWords, parseNumberWords } from './number-words';
import { unitsSpelled, type Unit } from './units';

export interface Amount extends Figure {
  unit?: Unit;
}

/** A number with its sign, scale and unit, all of which the span covers. */
export interface Quantity extends Span {
  /** What it can mean, likeliest first: "5m" is five million or five metres. */
  readings: readonly Amount[];
  /** The figures as written, before any scale. */
  figures: readonly Figure[];
  /** A `label` is part of a name, as in "B-52". */
  kind: 'cardinal' | 'ordinal' | 'fraction' | 'label';
  isSpelled: boolean;
  /** Which end of a range it is, as in "5 to 7%". */
  rangeEnd?: 'first' | 'last';
  /** It is not written as a figure, as in "both" or "an hour". */
  isImplied?: true;
}

export function isNegative({ readings }: Quantity): boolean {
  return (readings[0]?.value ?? 0) < 0;
}

const ratedBefore = endingWith(String.raw`\b(?:rated|rating|scored?)(?: of| is|:)? `);
const starsAfter = startingWith(' (?:stars?|rating)');
const rangeLink = /^ ?(?:--?|[–—x×]|to|and|or|-to-) ?$/;

const digitPatterns = {
  english: new RegExp(numberInDigits(true), 'gi'),
  other: new RegExp(numberInDigits(false), 'gi'),
};

export const findQuantities = once((reading: Reading): Quantity[] => {
  // Four digits alone may be a count that only looks like a year, so they stay, as a label.
  const isBareYear = (span: Span): boolean => /^\d{4}$/.test(reading.plainOf(span));
  const years = new Set(
    findDates(reading)
      .filter(isBareYear)
      .map(({ start }) => start),
  );
  const dates = findDates(reading).filter(({ start }) => !years.has(start));
  const text = blankOut(reading.plain, [...dates, ...findTimes(reading)].sort(byStart));
  const drafts: Draft[] = [];
  const { isEnglish, words } = reading;
  const inDigits = [...text.matchAll(isEnglish ? digitPatterns.english : digitPatterns.other)].map(
    spanOfMatch,
  );
  for (const span of [...inDigits, ...(isEnglish ? findNumberWords(text, words) : [])].sort(
    byStart,
  )) {
    const last = drafts.at(-1);
    if (last && span.start < last.end) continue;
    const draft = readNumber(text, span, isEnglish);
    if (!draft) continue;
    if (years.has(draft.start)) drafts.push({ ...draft, kind: 'label' });
    else drafts.push(withAffixes(text, draft, last?.end ?? 0, isEnglish));
  }
  shareAcrossRanges(text, drafts);
  return drafts.map(finish);
});

/** Both ends of the range that a quantity is an end of. */
export function endsOfRange(
  reading: Reading,
  { start, rangeEnd }: Quantity,
): [first: Quantity, last: Quantity] | undefined {
  if (!rangeEnd) return undefined;
  const all = findQuantities(reading);
  const position = countBefore(all, start) - (rangeEnd === 'last' ? 1 : 0);
  const [first, last] = [all[position], all[position + 1]];
  return first && last && [first, last];
}

/** The further readings of a tokenised text. They can support a claim, but are none themselves. */
export function findSplitQuantities({ plain, isEnglish }: Reading): Quantity[] {
  return [...plain.matchAll(splitNumber)].flatMap((match) => {
    const draft = readNumber(plain, spanOfMatch(match), isEnglish);
    return draft ? [finish(withAffixes(plain, draft, 0, isEnglish))] : [];
  });
}

function readNumber(text: string, { start, end }: Span, isEnglish: boolean): Draft | undefined {
  const written = text.slice(start, end);
  if (/^\d\/(?:5|10)$/.test(written) && (ratedBefore(text, start) ?? starsAfter(text, end))) {
    const figures = parseDigits(written.charAt(0), isEnglish);
    return { start, end, figures, kind: 'cardinal', isSpelled: false, units: [] };
  }
  if (!/^[a-z]/i.test(written)) {
    const figures = parseDigits(written, isEnglish);
    const isFraction = /[/½⅓⅔¼¾⅛]/.test(written);
    const kind = isFraction ? 'fraction' : 'cardinal';
    return figures.length > 0
      ? { start, end, figures, kind, isSpelled: false, units: [] }
      : undefined;
  }
  const number = parseNumberWords(written);
  if (!number) return undefined;
  const figures = [{ value: number.value, step: Number.isInteger(number.value) ? 1 : 0.01 }];
  return { start, end, figures, kind: number.kind, isSpelled: true, units: [] };
}

/** In "$5–7 million" and "5 to 7%", the ends share what only one of them spells out. */
function shareAcrossRanges(text: string, drafts: readonly Draft[]): void {
  for (let position = drafts.length - 1; position > 0; position--) {
    const [low, high] = [drafts[position - 1], drafts[position]];
    if (!low || !high || high.start - low.end > 5 || [low.kind, high.kind].includes('label'))
      continue;
    const link = text.slice(low.end, high.start);
    if (!rangeLink.test(link) || low.kind === 'ordinal' || high.kind === 'ordinal') continue;
    const isRising = (low.figures[0]?.value ?? 0) < (high.figures[0]?.value ?? 0);
    if (!/[x×]|or/.test(link)) [low.rangeEnd, high.rangeEnd] = ['first', 'last'];
    if (
      low.scale === undefined &&
      isRising &&
      (low.units.length === 0 || low.units[0] === high.units[0] || high.units.length === 0)
    ) {
      low.scale = high.scale;
      low.isEither = high.scale === undefined ? undefined : high.isEither;
    }
    if (low.units.length === 0) low.units = high.units;
    else if (high.units.length === 0 && low.units[0]?.isMoney && !link.includes('and'))
      high.units = low.units;
  }
}

const [percent] = unitsSpelled('%');

function finish({
  start,
  end,
  figures,
  kind,
  isSpelled,
  scale = 1,
  units,
  isEither,
  rangeEnd,
}: Draft): Quantity {
  const readings = figures.flatMap((figure): Amount[] => {
    const scaled = { value: tidy(figure.value * scale), step: figure.step * scale };
    if (isEither)
      return [
        scaled,
        ...(units.length > 0 ? units.map((unit) => ({ ...figure, unit })) : [figure]),
      ];
    if (units.length > 0) return units.map((unit) => ({ ...scaled, unit }));
    const isShare = kind === 'fraction' && scaled.value < 1;
    return isShare
      ? [{ value: tidy(scaled.value * 100), step: 5, unit: percent }, scaled]
      : [scaled];
  });
  return { start, end, readings, figures, kind, isSpelled, rangeEnd };
}
