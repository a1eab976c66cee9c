import { anyOf, endingWith, optionalGap, startingWith } from '../text/patterns';
import { tidy } from './digits';
import type { Quantity } from './find-quantities';
import { parseNumberWords, scaleWords } from './number-words';
import { currencyPrefixes, unitAt, unitsSpelled, type Unit } from './units';

/** A quantity as it stands alone, before a range lends it a scale or unit. */
export interface Draft extends Omit<Quantity, 'readings'> {
  scale?: number;
  units: readonly Unit[];
  /** Its suffix is either the scale or the unit. */
  isEither?: boolean;
}

const shortScales = new Map([
  ['k', 1e3],
  ['m', 1e6],
  ['mm', 1e6],
  ['mn', 1e6],
  ['mln', 1e6],
  ['mil', 1e6],
  ['b', 1e9],
  ['bn', 1e9],
  ['bln', 1e9],
  ['t', 1e12],
  ['tn', 1e12],
  ['tln', 1e12],
  ['trn', 1e12],
]);
/** Oil and gas count in Roman numerals: "Mboe" is a thousand barrels, and "MMcf" a million feet. */
const measureScales = new Map([...shortScales, ['m', 1e3]]);
const scaledMeasureAfter = startingWith(
  String.raw` ?(k|mm?|b|t)(?:boe|bbl|bo?pd|b/d|cf)[a-z]{0,2}\b`,
);
/** "30 MUSD" and "MSEK 30". */
const scaledCode = '([kmb])(usd|eur|gbp|chf|sek|aud|cad|jpy)';
const scaledCodeAfter = startingWith(String.raw` ?${scaledCode}\b`);
const scaledCodeBefore = endingWith(String.raw`\b${scaledCode} `);
const currencyBefore = endingWith(
  String.raw`(?:(?<![a-z])${anyOf(currencyPrefixes)}|[$€£])${optionalGap}`,
);
const minusBefore = endingWith(String.raw`(?<=^|[ (:=~])(?<![\d%] )[-–]|\b(?:minus|negative) `);
const scaleAfter = startingWith(
  String.raw`[ -]{0,3}(${anyOf(scaleWords.keys())}|${anyOf(shortScales.keys())})s?(?![\w/²'&]|-[a-z]{1,2}\b)`,
);
const opensNegative = endingWith(String.raw`[$€£] ?\(`);
const andAHalf = startingWith(String.raw` and a half\b`);
const articleAfter = startingWith(String.raw`(?: of)? an?(?= )`);
const pointAfter = startingWith(String.raw`[ -]point\b`);
const ordinalAfter = startingWith(String.raw`(?:st|nd|rd|th)\b`);

/** Widens a number over its currency, sign, scale and unit, none of which start before `from`. */
export function withAffixes(text: string, number: Draft, from: number, isEnglish: boolean): Draft {
  const draft = { ...number };
  const takeBefore = (affix: string | undefined): boolean => {
    const isFree = affix !== undefined && draft.start - affix.length >= from;
    if (isFree) draft.start -= affix.length;
    return isFree;
  };
  // Accounts put a negative amount in brackets: "$(0.12)".
  const isBracketed =
    opensNegative(text, draft.start) && text[draft.end] === ')' && takeBefore('(');
  if (isBracketed) draft.end++;
  const currency = draft.isSpelled ? undefined : currencyBefore(text, draft.start)?.[1];
  if (takeBefore(currency)) draft.units = unitsSpelled(currency?.trim() ?? '');
  else if (/(?:[A-Za-z]|[A-Z]-)$/.test(text.slice(Math.max(from, draft.start - 2), draft.start))) {
    if (!/\d ?x$/.test(text.slice(Math.max(0, draft.start - 3), draft.start))) draft.kind = 'label';
  }
  if (isBracketed || takeBefore(minusBefore(text, draft.start)?.[1])) {
    draft.figures = draft.figures.map(({ value, step }) => ({ value: -value, step }));
  }
  if (!draft.isSpelled && ordinalAfter(text, draft.end))
    return { ...draft, end: draft.end + 2, kind: 'ordinal' };
  if (draft.kind === 'ordinal') return draft;
  const joined = withJoinedScale(text, draft, from);
  if (joined) return joined;
  takeScale(text, draft, isEnglish);
  const article = draft.kind === 'fraction' ? (articleAfter(text, draft.end)?.[0] ?? '') : '';
  const unit = draft.isEither ? undefined : unitAt(text, draft.end + article.length);
  if (unit && isUnit(unit.spelling, draft, isEnglish)) {
    draft.end = unit.end;
    draft.units = unitsSpelled(unit.spelling);
    // "75 USD million".
    if (draft.scale === undefined && /^[A-Z]{3}$/.test(unit.spelling) && draft.units[0]?.isMoney)
      takeScale(text, draft, isEnglish);
  }
  // "A quarter point", of a rate.
  if (!unit && draft.kind === 'fraction' && pointAfter(text, draft.end + article.length))
    draft.units = unitsSpelled('pp');
  if (isEnglish) takeRemainder(text, draft);
  return draft;
}

/** A scale and a unit that are written as one word. */
function withJoinedScale(text: string, draft: Draft, from: number): Draft | undefined {
  if (draft.isSpelled || draft.units.length > 0) return undefined;
  const [measure, size = ''] = scaledMeasureAfter(text, draft.end) ?? [];
  if (measure)
    return {
      ...draft,
      end: draft.end + measure.length,
      scale: measureScales.get(size.toLowerCase()),
    };
  const after = scaledCodeAfter(text, draft.end);
  const [written, scale = '', code = ''] =
    after ?? scaledCodeBefore(text, draft.start)?.slice(1) ?? [];
  if (!written) return undefined;
  const span = after
    ? { end: draft.end + written.length }
    : { start: Math.max(from, draft.start - written.length) };
  return {
    ...draft,
    ...span,
    scale: shortScales.get(scale.toLowerCase()),
    units: unitsSpelled(code),
  };
}

function takeScale(text: string, draft: Draft, isEnglish: boolean): void {
  const match = isEnglish ? scaleAfter(text, draft.end) : null;
  if (!match) return;
  const [suffix, written = ''] = match;
  const name = written.toLowerCase();
  const isMoney = draft.units.length > 0;
  if (shortScales.has(name) && !isMoney) {
    // Without a currency, "5 mm" is a length and "5 B" or "5t" could be anything.
    if (['mm', 't'].includes(written) || (name.length === 1 && name !== 'm' && suffix !== written))
      return;
    draft.isEither = name.length === 1;
    if (draft.isEither) draft.units = unitsSpelled(name);
  }
  draft.scale = scaleWords.get(name) ?? shortScales.get(name);
  draft.end += suffix.length;
}

const centsAfter = startingWith(
  String.raw`(?:(?: and|,)? (\d\d?|[a-z]{3,9}(?:[ -][a-z]{3,5})?) (?:cents?|pence)\b| (\d\d|[a-z]{3,9}(?:[ -][a-z]{3,5})?)(?=[.,;]?(?:\n|$)|[.,;] | (?:a|per) share))`,
);

/** The rest of "3 million and a half", "3 dollars and 50 cents" or "3 dollars 50". */
function takeRemainder(text: string, draft: Draft): void {
  const isWholeMoney =
    draft.units[0]?.isMoney &&
    draft.scale === undefined &&
    /[a-z]/.test(text.charAt(draft.end - 1));
  const cents = isWholeMoney ? centsAfter(text, draft.end) : null;
  const rest = cents ?? (draft.scale === undefined ? null : andAHalf(text, draft.end));
  if (!rest) return;
  const count = rest[1] ?? rest[2] ?? '';
  const hundredths = cents ? Number(count) || parseNumberWords(count)?.value : 50;
  if (hundredths === undefined || (cents && draft.units[0]?.factor !== 1)) return;
  draft.figures = draft.figures.map(({ value }) => ({
    value: tidy(value + hundredths / 100),
    step: 0.01,
  }));
  draft.end += rest[0].length;
}

function isUnit(name: string, { units, isSpelled, figures }: Draft, isEnglish: boolean): boolean {
  // After "$5" only a currency can follow: "$5 million USD", but not "$5 day pass".
  if (units.length > 0)
    return /^[A-Z]{3}$|^dollars$/.test(name) && unitsSpelled(name)[0]?.isMoney === true;
  if (!isEnglish) return /^[^a-z]|^k[mg]$/i.test(name);
  // "1080p" is no sum of money.
  if (name === 'p') return (figures[0]?.value ?? 0) < 100;
  // A lone letter is a unit only in its own case: "5G" is not five grams.
  return !/^[a-z]$/i.test(name) || (!isSpelled && /[ghcCFW]/.test(name));
}
