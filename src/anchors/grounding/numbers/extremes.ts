import type { Span } from '../../../support/text';
import type { Field } from '../../../workspace/sources/source';
import { warning, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { findDates } from '../dates/find-dates';
import { findTimes } from '../dates/find-times';
import { keyWords } from '../fields/keys';
import { findNames } from '../names/find-names';
import type { SourceIndex } from '../source-index';
import { indexBy, once } from '../text/collections';
import { endingWith, type Probe } from '../text/patterns';
import type { Reading } from '../text/reading';
import { spanAt, spansWithin } from '../text/spans';
import { stemOf } from '../text/words';
import { endsOfRange, type Quantity } from './find-quantities';
import type { Support } from './supports';

type Extreme = 'highest' | 'lowest';
type Column = Record<Extreme, Field>;

const fewestRecords = 4;
/** A figure this close to an extreme, as a share of the column's spread, stands for it. */
const leeway = 0.1;

const columns = once(({ fields }: SourceIndex): Map<string, Column> => {
  const numeric = fields.filter(({ value }) => typeof value === 'number');
  const found = new Map<string, Column>();
  for (const [key, column] of indexBy(numeric, ({ path }) => [path.join('.')])) {
    column.sort((a, b) => Number(a.value) - Number(b.value));
    const [lowest, highest] = [column[0], column.at(-1)];
    if (lowest && highest && column.length >= fewestRecords) found.set(key, { lowest, highest });
  }
  return found;
});

const link = String.raw`(?: [a-z]{2,15}){0,3} `;
const cues: Record<Extreme, Probe> = {
  highest: endingWith(
    String.raw`\b(?:(?:highest|largest|maximum|peak(?:s|ed|ing)?)${link}|(?:up to|as high as) (?:about |around )?)`,
  ),
  lowest: endingWith(String.raw`\b(?:(?:lowest|smallest|minimum)${link}|as low as )`),
};
const namesPart =
  /\b(?:highs|lows|night|overnight|morning|afternoon|evening|daytime|midday|during the day|second|next highest|among|except|excluding)/i;

const opensRange = endingWith(
  String.raw`\b(?:range|ranges|ranged|ranging) (?:from|between) (?:about |around |approximately )?`,
);

function extremeOf(text: Reading, quantity: Quantity): Extreme | undefined {
  const { start, rangeEnd } = quantity;
  if (!rangeEnd)
    return (['highest', 'lowest'] as const).find((each) => cues[each](text.plain, start));
  const [first, last] = endsOfRange(text, quantity) ?? [];
  if (!first || !last || !opensRange(text.plain, first.start)) return undefined;
  const isRising = (first.readings[0]?.value ?? 0) < (last.readings[0]?.value ?? 0);
  return isRising === (rangeEnd === 'last') ? 'highest' : 'lowest';
}

/** A sentence that names a time or a record may speak of those records alone. */
function isAboutAll(text: Reading, quantity: Quantity): boolean {
  const sentence = text.sentenceOf(quantity);
  const names = spansWithin(findNames(text), sentence).filter(({ opensClause }) => !opensClause);
  const times = [findDates(text), findTimes(text)].flatMap((all) =>
    spansWithin<Span>(all, sentence),
  );
  return names.length + times.length === 0 && !namesPart.test(text.plainOf(sentence));
}

/** A figure given as the highest or lowest, where every column that has it goes well beyond it. */
export function wrongExtreme(
  { text, corpus, index }: Comparison,
  quantity: Quantity,
  supports: readonly Support[],
): Pick<Claim, 'evidence' | 'problem'> | undefined {
  if (index.fields.length === 0 || !text.isEnglish) return undefined;
  const extreme = extremeOf(text, quantity);
  if (!extreme || !isAboutAll(text, quantity)) return undefined;
  const stems = text.stemsIn({ start: text.sentenceOf(quantity).start, end: quantity.start });
  const isNamed = ({ path }: Field): boolean =>
    keyWords(path.at(-1) ?? '').some((word) =>
      stems.some((stem) => stem.startsWith(stemOf(word) || word)),
    );
  const fields = supports
    .flatMap(({ mention }) => spanAt(index.fields, mention.start) ?? [])
    .filter(isNamed);
  const beyond = fields.map(({ path, value }) => {
    const column = columns(index).get(path.join('.'));
    if (!column) return undefined;
    const spread = Number(column.highest.value) - Number(column.lowest.value);
    return Math.abs(Number(column[extreme].value) - Number(value)) > spread * leeway
      ? column[extreme]
      : undefined;
  });
  const [evidence] = beyond;
  if (!evidence || !beyond.every(Boolean)) return undefined;
  const message = `"${text.quote(quantity)}" is not the ${extreme}: the sources have "${corpus.quote(evidence)}".`;
  return { evidence, problem: warning('wrong-extreme', message) };
}
