import { warning, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { findDates } from '../dates/find-dates';
import { countBefore, spanAt, spansWithin } from '../text/spans';
import type { Word } from '../text/words';
import { findQuantities, type Quantity } from './find-quantities';
import type { Support } from './supports';

const fewestFields = 2;
/** Smaller whole numbers are often counts that the text worked out. */
const leastDistinctive = 11;

/** A figure that structured data has, but in no record of the one whom the text gives it to. */
export function inOtherRecord(
  comparison: Comparison,
  quantity: Quantity,
  supports: readonly Support[],
): Pick<Claim, 'evidence' | 'problem'> | undefined {
  const { text, corpus, index } = comparison;
  const [{ value = 0 } = {}] = quantity.figures;
  const [best] = supports;
  if (best?.agreement !== 'same' || (Number.isInteger(value) && Math.abs(value) < leastDistinctive))
    return undefined;
  const records = supports.map(({ mention }) => corpus.sentenceOf(mention));
  if (records.some((record) => spansWithin(index.fields, record).length < fewestFields))
    return undefined;
  const owners = ownersOf(comparison, quantity);
  const isClose = (word: Word): boolean =>
    Math.min(Math.abs(word.end - quantity.start), Math.abs(word.start - quantity.end)) <= 30;
  const owner = owners.find(isClose);
  const isOwned = records.some((record) =>
    corpus.stemsIn(record).some((stem) => owners.some((each) => each.stem === stem)),
  );
  if (!owner || isOwned) return undefined;
  const message = `The sources have "${text.quote(quantity)}", but in no record of "${text.quote(owner)}".`;
  const evidence = index
    .search([owner.stem, ...text.stemsIn(text.sentenceOf(quantity))], 8)
    .find((record) => corpus.stemsIn(record).includes(owner.stem));
  return { evidence, problem: warning('misplaced-number', message) };
}

/** The names between a figure and its neighbours that single out records. */
function ownersOf({ text, corpus, index }: Comparison, quantity: Quantity): Word[] {
  const all = findQuantities(text);
  const position = countBefore(all, quantity.start);
  const sentence = text.sentenceOf(quantity);
  const start = Math.max(sentence.start, all[position - 1]?.end ?? 0);
  const end = Math.min(sentence.end, all[position + 1]?.start ?? Infinity);
  const isInRecord = ({ stem }: Word): boolean => {
    const [record] = index.search([stem], 1);
    return (
      record !== undefined &&
      spansWithin(index.fields, record).length >= fewestFields &&
      corpus.stemsIn(record).includes(stem)
    );
  };
  // A day is often the end of a period, which takes in other records.
  const near = spansWithin(text.terms, { start, end }).filter(
    (word) => !spanAt(findDates(text), word.start),
  );
  return near.filter(
    (word) => /^[A-Z\u00c0-\u00de][^A-Z]{2}/.test(text.plainOf(word)) && isInRecord(word),
  );
}
