import type { Span } from '../../../support/text';
import { indexBy, once } from '../text/collections';
import type { DateOrder, Reading } from '../text/reading';
import { byStart, spanAt, spanOfMatch } from '../text/spans';
import { isPlausible, type DateParts } from './calendar';
import { dateForms } from './date-forms';

export interface DateMention extends Span {
  /** Two, with the day first in the first, where day and month could be swapped. */
  readings: readonly DateParts[];
}

export const findDates = once((reading: Reading): DateMention[] => {
  const { plain } = reading;
  const taken = new Uint8Array(plain.length);
  const mentions: DateMention[] = [];
  const orders: (Span & { order: DateOrder })[] = [];
  const hasHint = once((hint: RegExp): boolean => hint.test(plain));
  // One source in another language must not hide the month names of the others.
  const readsNames = reading.isEnglish || reading.parts.length > 1;
  for (const { pattern, read, hint } of dateForms.filter((form) => readsNames || form.isNumeric)) {
    if (hint && !hasHint(hint)) continue;
    for (const match of plain.matchAll(pattern)) {
      const span = spanOfMatch(match);
      if (taken[span.start] || taken[span.end - 1]) continue;
      const possible = read(match.groups ?? {}, match);
      const readings = possible.filter(isPlausible);
      if (readings.length === 0) continue;
      if (readings.length < possible.length) {
        orders.push({ ...span, order: readings[0] === possible[0] ? 'day-first' : 'month-first' });
      }
      taken.fill(1, span.start, span.end);
      mentions.push({ ...span, readings });
    }
  }
  // A document that writes 25/12/2020 has shown how to read its 03/04/2021.
  const ordersByPart = indexBy(orders, ({ start }) => [spanAt(reading.parts, start)]);
  const orderOf = once((part: Span): DateOrder | undefined => {
    const shown = new Set(ordersByPart.get(part)?.map(({ order }) => order));
    return shown.size === 1 ? [...shown][0] : undefined;
  });
  return mentions.sort(byStart).map((mention) => {
    if (mention.readings.length === 1) return mention;
    const part = spanAt(reading.parts, mention.start);
    const order = part && orderOf(part);
    return { ...mention, readings: inOrder(mention.readings, order) };
  });
});

/** The readings that are left once the order of day and month is known. */
export function inOrder(
  readings: readonly DateParts[],
  order: DateOrder | undefined,
): readonly DateParts[] {
  if (!order || readings.length < 2) return readings;
  return order === 'day-first' ? readings.slice(0, 1) : readings.slice(1);
}
