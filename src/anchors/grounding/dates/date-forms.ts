import { parseNumberWords } from '../numbers/number-words';
import { anyOf, endingWith, gap, startingWith, wordsOf } from '../text/patterns';
import { fullYear, monthNames, positionIn, weekdayNames, type DateParts } from './calendar';

type Groups = Partial<Record<string, string>>;

export interface DateForm {
  pattern: RegExp;
  /** The dates that a match could mean: none if it is no date, two if day and month could swap. */
  read: (groups: Groups, match: RegExpExecArray) => DateParts[];
  /** It is made of digits, so it reads the same in any language. */
  isNumeric?: true;
  /** What a text must have for the pattern to be tried. Compiling one costs a millisecond or so. */
  hint?: RegExp;
}

const shortMonths = wordsOf('jan feb mar apr jun jul aug sep sept oct nov dec');
const month = String.raw`(?<month>${anyOf(monthNames)}\b|${anyOf(shortMonths)}\b(?:\.(?= ?\d))?)`;
const notQuantity = String.raw`(?![\da-z%]|[.,:]\d| ?(?:percent|per cent|[mb]illion|[ap]\.?m\b))`;
const dayDigits = String.raw`[0-3]?\d(?:st|nd|rd|th)?${notQuantity}`;
const dayWords = String.raw`(?:(?:twenty|thirty)[ -])?[a-z]{3,9}(?:th|st|nd|rd)\b`;
const spokenDay = '(?:twenty|thirty)[ -](?:one|two|three|four|five|six|seven|eight|nine)\\b';
const day = `(?<day>${dayDigits}|${dayWords}|${spokenDay})`;
const fourDigits = String.raw`(?:1\d|2[01])\d\d`;
const year = String.raw`(?<year>${fourDigits}|'\d\d)${notQuantity}`;
/** Its last two digits will do where they cannot be a day: "April of 87". */
const yearOfMonth = String.raw`(?<year>${fourDigits}|'\d\d|(?<=of )[4-9]\d(?![ -][a-z]))${notQuantity}`;
const thenYear = `(?:(?: ?, ?|${gap}(?:of |in )?)${yearOfMonth})?`;
const through = String.raw`(?: ?(?:--?|[–—]) ?| (?:to|and|through|until) )`;
const fiscal = String.raw`(?:(?:the )?(?:fiscal|financial|calendar)(?: year)? |[fc]y ?)`;
const ofYear = String.raw`(?:(?:,? (?:of |in |for )?|[-/])${fiscal}?(?<year>${fourDigits}|(?<=y ?|fiscal )\d\d|'\d\d)${notQuantity})?`;
const notInNumber = String.raw`(?<![\w$€£¥]|\d[.,/:])`;

function form(pattern: string, read: DateForm['read']): DateForm {
  return { pattern: new RegExp(pattern, 'gi'), read };
}

function numeric(pattern: string, read: DateForm['read']): DateForm {
  return { ...form(pattern, read), isNumeric: true };
}

function when(hint: RegExp, dateForm: DateForm): DateForm {
  return { ...dateForm, hint };
}

function numberOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return /^\d/.test(text) ? parseInt(text, 10) : (parseNumberWords(text)?.value ?? NaN);
}

function partsOf(groups: Groups): DateParts {
  const named = groups.month ? positionIn(monthNames, groups.month) + 1 : undefined;
  return {
    year: groups.year ? fullYear(groups.year) : undefined,
    month: named ?? numberOf(groups.monthDigits),
    day: numberOf(groups.day),
    quarter: numberOf(groups.quarter),
    half: numberOf(groups.half),
  };
}

const asWritten: DateForm['read'] = (groups) => [partsOf(groups)];

/** In lower case these are more often verbs. */
const withMonthName: DateForm['read'] = (groups, { input, index }) => {
  const isVerb = /^(?:may|march|mar)$/.test(groups.month ?? '') && !groups.year;
  return isVerb && !leadsToDate(input, index) ? [] : [partsOf(groups)];
};

const leadsToDate = endingWith(
  String.raw`\b(?:in|on|of|since|until|till|from|by|last|next|early|late|mid|through|during|before|after|between)[ -]`,
);
const followedByName = /^ [A-Z][a-z]/;

const monthAlone: DateForm['read'] = (groups, { input, index, 0: name }) => {
  const isAlsoWord = /^(?:may|march|april|june|august)$/i.test(name);
  if (!isAlsoWord) return [partsOf(groups)];
  const next = input.slice(index + name.length, index + name.length + 3);
  if (followedByName.test(next) || next.startsWith("'s")) return [];
  const isCapitalised = /^[A-Z]/.test(name) && /[a-z,] $/.test(input.slice(index - 2, index));
  const isMonth = leadsToDate(input, index) ?? (isCapitalised && !/^may$/i.test(name));
  return isMonth ? [partsOf(groups)] : [];
};

const eitherOrder: DateForm['read'] = ({ first, second, mark, year = '' }) => {
  if (mark === '.' && year.length === 2 && `${first}${second}`.length < 4) return [];
  const dayFirst = { year: fullYear(year), month: Number(second), day: Number(first) };
  const monthFirst = { ...dayFirst, month: dayFirst.day, day: dayFirst.month };
  const isSettled = dayFirst.day === dayFirst.month || (mark === '.' && dayFirst.month <= 12);
  return isSettled ? [dayFirst] : [dayFirst, monthFirst];
};

/** "On 22/04". */
const withoutYear: DateForm['read'] = ({ first, second }) => {
  const dayFirst = { month: Number(second), day: Number(first) };
  return first === second ? [dayFirst] : [dayFirst, { month: dayFirst.day, day: dayFirst.month }];
};

const isMeasured = startingWith(
  String.raw` ?(?:[x×/] ?\d{3}|-?(?:[kmg]?hz|mah|[kmg]b|k?m|kg|mg|ml|lbs?|ft|feet|miles|met(?:er|re)s|pounds|dollars|euros|tons|tonnes|years|hours|people|pixels|nits|calories|employees|workers|units)\b)`,
);
const isPriced = endingWith(String.raw`[$€£¥#] ?|\b(?:usd|eur|gbp) |\d{3} ?[x×] ?`);

const yearAlone: DateForm['read'] = (groups, { input, index, 0: digits }) =>
  isMeasured(input, index + digits.length) || isPriced(input, index) ? [] : [partsOf(groups)];

/** The "08" of "2007–08". */
const shortEndYear: DateForm['read'] = ({ from = '', to = '' }) => {
  const end = Number(from.slice(0, 2) + to);
  return [{ year: end > Number(from) ? end : end + 100 }].filter(
    ({ year }) => year - Number(from) <= 50,
  );
};

const rangeOfDays = /(?<!\d)\d\d?(?:st|nd|rd|th)?(?: ?[-–—]| to| and| through| until)/i;
const monthStart = '(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)';
const dayThenMonth = new RegExp(String.raw`(?:\d|st|nd|rd|th| of) +${monthStart}`, 'i');
const monthThenDay = new RegExp(
  String.raw`\b${monthStart}[a-z]*[ ./]+(?:\d\d?(?!\d)|the |[a-z]+(?:th|st|nd|rd|ty)\b)`,
  'i',
);
const monthThenYear = new RegExp(String.raw`\b${monthStart}[a-z]*[ .,-]+(?:of )?(?:'|\d\d)`, 'i');
const yearThenMonth = new RegExp(String.raw`\d{4},? ${monthStart}`, 'i');
const shortPeriod = /q[1-4]|[1-4]q|\bh[12]/i;

/** In order of precedence: a form does not read what an earlier one took. */
export const dateForms: readonly DateForm[] = [
  when(
    /\d[-/.]\d/,
    numeric(
      String.raw`${notInNumber}(?<year>${fourDigits})([-/.])(?<monthDigits>\d\d?)\2(?<day>\d\d?)(?!\d)`,
      asWritten,
    ),
  ),
  when(
    /\d{8}/,
    numeric(
      String.raw`${notInNumber}(?<year>(?:19|20)\d\d)(?<monthDigits>[01]\d)(?<day>[0-3]\d)(?!\d|[.,]\d)`,
      asWritten,
    ),
  ),
  when(
    /[年년]/,
    numeric(
      String.raw`(?<year>\d{4})[年년] ?(?<monthDigits>\d\d?)[月월](?: ?(?<day>\d\d?)[日일])?`,
      asWritten,
    ),
  ),
  when(
    /\d[-/.]\d/,
    numeric(
      String.raw`${notInNumber}(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>(?<year>${fourDigits}|(?<!-)\d\d)(?!\d|[-/.]\d)`,
      eitherOrder,
    ),
  ),
  when(
    /\d[-/][a-z]/i,
    form(String.raw`\b(?<year>${fourDigits})[-/]${month}[-/](?<day>\d\d?)\b`, asWritten),
  ),
  when(
    /\d[-/][a-z]/i,
    form(String.raw`\b(?<day>\d\d?)[-/]${month}[-/](?<year>${fourDigits}|\d\d)\b`, asWritten),
  ),
  // Each end of a range of days: "3–5 March 2021", "March 3–5, 2021".
  when(
    rangeOfDays,
    form(
      `${notInNumber}${day}(?=${through}${dayDigits} (?:of )?${month}${thenYear})`,
      withMonthName,
    ),
  ),
  when(
    rangeOfDays,
    form(
      String.raw`(?=\d)(?<=\b${month} ${dayDigits}${through})${day}(?! ${anyOf(monthNames)})${thenYear}`,
      withMonthName,
    ),
  ),
  when(
    rangeOfDays,
    form(String.raw`\b${month} ${day}(?=${through}${dayDigits},? ${year})`, withMonthName),
  ),
  when(
    dayThenMonth,
    form(
      String.raw`${notInNumber}(?<day>${dayDigits}|${dayWords}(?= of))${gap}(?:of )?${month}(?! ${dayDigits})${thenYear}`,
      withMonthName,
    ),
  ),
  when(
    monthThenDay,
    form(
      String.raw`\b${month}(?:${gap}(?:the )?|/|(?<=\.))${day}(?![ -](?:quarter|half))${thenYear}`,
      withMonthName,
    ),
  ),
  when(
    monthThenYear,
    form(String.raw`\b${month}(?: ?, ?|-|${gap}(?:of )?)${yearOfMonth}`, withMonthName),
  ),
  when(
    yearThenMonth,
    form(String.raw`\b(?<year>${fourDigits}),? ${month}(?: ${day})?(?=[.;,\n]|$)`, asWritten),
  ),
  when(
    shortPeriod,
    form(String.raw`\b(?:(?:fy ?)?(?<year>${fourDigits})[ -]?)q(?<quarter>[1-4])\b`, asWritten),
  ),
  when(
    shortPeriod,
    form(String.raw`\b(?:q(?<quarter>[1-4])|h(?<half>[12]))\b${ofYear}`, asWritten),
  ),
  when(
    shortPeriod,
    form(
      String.raw`\b(?<quarter>[1-4])q(?: ?(?<year>${fourDigits})|(?:fy)?(?<short>\d\d))?\b`,
      (groups) => [partsOf({ ...groups, year: groups.year ?? groups.short })],
    ),
  ),
  when(
    /quarter/i,
    form(
      String.raw`\b(?<quarter>first|second|third|fourth|1st|2nd|3rd|4th)(?:[ -](?:fiscal )?quarter\b(?![ -]?final)${ofYear}|(?= (?:and|or|to) (?:the )?\w{3,6} quarters\b)|(?= quarters\b))`,
      asWritten,
    ),
  ),
  when(
    /half/i,
    form(
      String.raw`\b(?<half>first|second)[ -]half (?:(?:of )?${fiscal}?${year}|of (?:the|this|next|last) (?:fiscal )?year\b)`,
      asWritten,
    ),
  ),
  when(
    /\b[12]h/i,
    form(
      String.raw`\b(?<half>[12])h(?:fy| (?=\d{4})|(?='))?(?<year>${fourDigits}|'?[12]\d)\b`,
      asWritten,
    ),
  ),
  when(
    /0'?s/i,
    form(
      String.raw`(?:\b(?<decade>(?:1\d|2[01])\d0)|'(?<short>\d0)|(?<=\bthe )(?<bare>[2-9]0))'?s\b`,
      (groups) => [{ decade: Number(groups.decade ?? `19${groups.short ?? groups.bare}`) }],
    ),
  ),
  when(
    /centur/i,
    form(
      String.raw`\b(?<century>\d\d?(?:st|nd|rd|th)|${dayWords})(?:[ -]century|(?= centuries| (?:and|to) (?:early |late )?\w{3,12} centuries))`,
      (groups) => [{ century: numberOf(groups.century) }],
    ),
  ),
  when(
    /\d ?[-/–]/,
    numeric(
      String.raw`(?=\d)(?<=(?<!\d)(?<from>${fourDigits})(?:[-/–]| -- ))(?<to>\d\d)(?![\d%]|[-/.,]\d)`,
      shortEndYear,
    ),
  ),
  when(
    /\d[-/.]\d/,
    numeric(
      String.raw`${notInNumber}(?<year>${fourDigits})-(?<monthDigits>[01]\d|[1-9](?![ .,]?\w))(?![\d-])`,
      asWritten,
    ),
  ),
  when(
    /\d[-/.]\d/,
    numeric(String.raw`${notInNumber}(?<monthDigits>[01]\d)/(?<year>${fourDigits})\b`, asWritten),
  ),
  when(/\b[fc]y/i, form(String.raw`\b(?:[fc]y ?(?<year>${fourDigits}|'?\d\d))\b`, asWritten)),
  when(
    /(?:fiscal|year|in|for|of) '\d|fiscal (?:year )?\d\d\b/i,
    form(
      String.raw`(?<=\b(?:fiscal|year|in|for|of) (?=')|\bfiscal (?:year )?)(?<year>'?\d\d)${notQuantity}`,
      asWritten,
    ),
  ),
  when(
    / \d\d?\/\d\d/,
    form(
      String.raw`(?<=\b(?:on|until|since|due|as of|dated|date is|date:) )(?<first>\d\d?)/(?<second>\d\d)(?![\d/]| of\b)`,
      withoutYear,
    ),
  ),
  numeric(String.raw`(?<![\w$€£¥]|\d[.,:])(?<year>(?:1[5-9]|20)\d\d)${notQuantity}`, yearAlone),
  form(String.raw`\b(?<month>${anyOf(monthNames)})\b`, monthAlone),
  when(
    /\b[adfjmnos][a-z]{2}t?\./i,
    form(String.raw`\b(?<month>${anyOf(shortMonths)})(?=\.)`, (groups, { input, index }) =>
      leadsToDate(input, index) ? [partsOf(groups)] : [],
    ),
  ),
  when(
    /9\/11/,
    form(String.raw`${notInNumber}9/11(?![\d/])`, () => [{ month: 9, day: 11 }]),
  ),
  when(
    /day/i,
    form(String.raw`\b(?<name>${anyOf(weekdayNames)})s?\b`, ({ name = '' }) => [
      { weekday: positionIn(weekdayNames, name) },
    ]),
  ),
];
