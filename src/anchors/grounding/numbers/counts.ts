import { warning, type Claim } from '../claims';
import type { Comparison } from '../comparison';
import { kindNamedBy } from '../fields/record-kinds';
import type { SourceIndex } from '../source-index';
import { indexBy, once } from '../text/collections';
import { endingWith } from '../text/patterns';
import { statementOf } from '../wording/statements';
import type { Quantity } from './find-quantities';
import { qualifierOf } from './modifiers';

const isMargin = endingWith(String.raw`\bby `);
/** With one of these, a count may be of a stretch of the records that no value marks out. */
const namesPart =
  /\b(?:more|another|additional|further|other|first|second|last|final|early|late|half\w*|before|after|within|between|until|since|minutes?|consecutive|straight)\b/i;

/** A figure that counts records of one kind, such as "nine refunds", against those records. */
export function countRecords(
  { text, corpus, index }: Comparison,
  quantity: Quantity,
): Pick<Claim, 'evidence' | 'derivation' | 'problem'> | undefined {
  const [amount] = quantity.readings;
  if (index.fields.length === 0 || quantity.kind !== 'cardinal' || !amount || amount.unit)
    return undefined;
  if (quantity.rangeEnd || qualifierOf(text, quantity) || isMargin(text.plain, quantity.start))
    return undefined;
  const named = kindNamedBy(index, text.after(quantity, 3));
  if (named?.phrase.start !== quantity.end + 1 || !text.plainOf(named.phrase).endsWith('s'))
    return undefined;
  const { evidence, count, groupSizes } = named.kind;
  if (amount.value === count || groupSizes.has(amount.value))
    return { evidence, derivation: `count of "${corpus.quote(evidence)}" = ${amount.value}` };
  if (isStatedTotal(index, amount.value, text.plainOf(named.phrase))) return undefined;
  const { start, end } = statementOf(text, quantity);
  const rest = `${text.plain.slice(start, quantity.start)} ${text.plain.slice(named.phrase.end, end)}`;
  if (amount.value < count && namesPart.test(rest)) return undefined;
  const message = `The sources list ${count} ${text.quote(named.phrase)}, and no group of ${text.quote(quantity)}.`;
  return { evidence, problem: warning('wrong-count', message) };
}

const fieldsByNumber = once(({ fields }: SourceIndex) =>
  indexBy(fields, ({ value }) => (Number.isFinite(Number(value ?? NaN)) ? [Number(value)] : [])),
);

/** A list may be one page of many, beside a field such as `totalRefunds`. */
function isStatedTotal(index: SourceIndex, value: number, noun: string): boolean {
  const singular = noun.toLowerCase().replace(/^.* |(?:ie|e)?s$/g, '');
  const fields = fieldsByNumber(index).get(value)?.slice(0, 50) ?? [];
  return fields.some(({ path }) => path.join().toLowerCase().includes(singular));
}
