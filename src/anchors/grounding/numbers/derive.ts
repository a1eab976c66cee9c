import type { Span } from '../../../support/text';
import type { Field } from '../../../workspace/sources/source';
import type { Comparison, Surroundings } from '../comparison';
import { findDates } from '../dates/find-dates';
import { keyWords } from '../fields/keys';
import type { SourceIndex } from '../source-index';
import { indexBy, once } from '../text/collections';
import { countBefore, spansWithin } from '../text/spans';
import { stemsOf } from '../text/words';
import { isWithin, rangeOf } from './agreement';
import { tidy } from './digits';
import { findQuantities, type Amount, type Quantity } from './find-quantities';
import type { Bound } from './modifiers';
import { supportsOf } from './supports';
import { convert } from './units';

export interface Derived {
  evidence: Span;
  derivation: string;
}

interface Result extends Derived {
  value: number;
}

interface Operand extends Span {
  value: number;
  text: string;
}

const maxOperands = 8;

/** A short calculation from the nearest passages that gives the claimed figure. */
export function derive(
  comparison: Comparison,
  around: Surroundings,
  quantity: Quantity,
  bound: Bound | undefined,
): Derived | undefined {
  const [amount] = quantity.readings;
  if (!amount || quantity.kind === 'label') return undefined;
  // Enough sums hit any loose target, so only a figure that says it is rounded may be.
  const half = amount.step / 2;
  const range = bound
    ? rangeOf(amount, bound)
    : ([amount.value - half, amount.value + half] as const);
  const methods = [
    () => fromColumns(comparison, quantity),
    () => (isPartlyGiven(comparison, quantity) ? [] : fromFigures(comparison, around, amount)),
    () => fromMidpoints(comparison, around, quantity),
    () => fromOthers(comparison, around, quantity),
    () => fromYears(comparison, around, amount),
    () => fromOwnFigures(comparison, quantity, amount),
  ];
  for (const method of methods) {
    const result = method().find(({ value }) => isWithin(value, range));
    if (!result) continue;
    const total = Number(result.value.toFixed(2)).toLocaleString('en');
    return { evidence: result.evidence, derivation: `${result.derivation} = ${total}` };
  }
  return undefined;
}

/** A range that has one end from the sources has the other from them too, not from a sum. */
function isPartlyGiven(comparison: Comparison, quantity: Quantity): boolean {
  if (!quantity.rangeEnd) return false;
  const all = findQuantities(comparison.text);
  const other = all[countBefore(all, quantity.start) + (quantity.rangeEnd === 'first' ? 1 : -1)];
  if (
    !other ||
    /and/.test(
      comparison.text.plain.slice(
        Math.min(other.end, quantity.end),
        Math.max(other.start, quantity.start),
      ),
    )
  )
    return false;
  return supportsOf(comparison, comparison.around(other), other, undefined).length > 0;
}

function fromMidpoints(
  { text, corpus }: Comparison,
  around: Surroundings,
  quantity: Quantity,
): Result[] {
  if (!/\bmid(?:-?point|dle)/i.test(text.plainOf(text.sentenceOf(quantity)))) return [];
  const near = around.near(findQuantities(corpus)).slice(0, 4 * maxOperands);
  return near.flatMap((low, position) => {
    const high = near[position + 1];
    const [a, b] = [low.readings[0], high?.readings[0]];
    if (low.rangeEnd !== 'first' || !high || !a || !b) return [];
    const derivation = `(${corpus.quote(low)} + ${corpus.quote(high)}) ÷ 2`;
    return [{ value: (a.value + b.value) / 2, derivation, evidence: low }];
  });
}

function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, position) =>
    items.slice(position + 1).map((second): [T, T] => [first, second]),
  );
}

function fromFigures({ corpus }: Comparison, around: Surroundings, { unit }: Amount): Result[] {
  const nearby = around.nearest
    .slice(0, 2)
    .flatMap((sentence) => spansWithin(findQuantities(corpus), sentence))
    .filter(({ kind }) => kind === 'cardinal' || kind === 'fraction')
    .slice(0, maxOperands);
  const groups = indexBy(nearby, ({ readings }) => [readings[0]?.unit?.dimension]);
  return [...groups.values()].flatMap((group) => {
    const own = group[0]?.readings[0]?.unit;
    const isSameKind = unit && own ? convert(1, own, unit) !== undefined : unit === own;
    const target = isSameKind ? unit : own;
    const operands = group.flatMap(({ start, end, readings: [amount] }): Operand[] => {
      const value =
        amount?.unit && target ? convert(amount.value, amount.unit, target) : amount?.value;
      return value === undefined ? [] : [{ start, end, value, text: corpus.quote({ start, end }) }];
    });
    const isPercent = unit?.name === '%';
    if (isSameKind) return [...sumsOf(operands), ...(isPercent ? operands.map(remainderOf) : [])];
    return isPercent ? sharesOf(operands) : [];
  });
}

function largerFirst([a, b]: [Operand, Operand]): [Operand, Operand] {
  return a.value >= b.value ? [a, b] : [b, a];
}

function sumsOf(operands: readonly Operand[]): Result[] {
  const runs = operands.flatMap((_, first) =>
    operands.slice(first + 2).map((__, extra) => operands.slice(first, first + extra + 3)),
  );
  const sums = [...pairsOf(operands), ...runs].map((terms) => ({
    value: terms.reduce((sum, { value }) => sum + value, 0),
    derivation: terms.map(({ text }) => text).join(' + '),
    evidence: terms[0],
  }));
  const differences = pairsOf(operands)
    .map(largerFirst)
    .map(([a, b]) => ({
      value: a.value - b.value,
      derivation: `${a.text} − ${b.text}`,
      evidence: a,
    }));
  return [...sums, ...differences].flatMap(({ evidence, ...sum }) =>
    evidence ? [{ ...sum, evidence }] : [],
  );
}

function remainderOf(share: Operand): Result {
  return { value: 100 - share.value, derivation: `100% − ${share.text}`, evidence: share };
}

function sharesOf(operands: readonly Operand[]): Result[] {
  return pairsOf(operands)
    .map(largerFirst)
    .flatMap(([a, b]) => [
      { value: (100 * b.value) / a.value, derivation: `100 × ${b.text} ÷ ${a.text}`, evidence: a },
      ...[b, a].map((base) => ({
        value: (100 * (a.value - b.value)) / base.value,
        derivation: `100 × (${a.text} − ${b.text}) ÷ ${base.text}`,
        evidence: a,
      })),
    ]);
}

/** The "13°C" of "55°F (13°C)", where the sources say only "55 degrees". */
function fromOwnFigures(comparison: Comparison, quantity: Quantity, { unit }: Amount): Result[] {
  const { text } = comparison;
  const siblings = spansWithin(findQuantities(text), text.sentenceOf(quantity)).slice(
    0,
    maxOperands,
  );
  return siblings.flatMap((sibling) => {
    const [given] = sibling.readings;
    if (!unit || !given?.unit || given.unit === unit || given.unit.dimension !== unit.dimension)
      return [];
    const [support] = supportsOf(comparison, comparison.around(sibling), sibling, undefined);
    const value = convert(given.value, given.unit, unit);
    if (!support || value === undefined) return [];
    return [{ value, derivation: text.quote(sibling), evidence: support.mention }];
  });
}

/** "The pilot and 149 others", of 150. */
function fromOthers(
  { text, corpus }: Comparison,
  around: Surroundings,
  quantity: Quantity,
): Result[] {
  const isRest =
    text.before(quantity, 1)[0]?.folded === 'and' &&
    /^others?$/.test(text.after(quantity, 1)[0]?.folded ?? '');
  if (!isRest) return [];
  return around.near(findQuantities(corpus)).flatMap((total) => {
    const [amount] = total.readings;
    const isRestToo = /^others?$/.test(corpus.after(total, 1)[0]?.folded ?? '');
    if (!amount || amount.unit || isRestToo) return [];
    return [{ value: amount.value - 1, derivation: `${corpus.quote(total)} − 1`, evidence: total }];
  });
}

/** An age or a length of time, from the years at its ends. */
function fromYears({ corpus }: Comparison, around: Surroundings, { unit }: Amount): Result[] {
  if (unit?.dimension !== 'time' || !['year', 'decade'].includes(unit.name)) return [];
  const years = around
    .near(findDates(corpus))
    .flatMap(({ start, end, readings: [{ year } = {}] }) =>
      year ? [{ start, end, value: year, text: String(year) }] : [],
    );
  const isDecades = unit.name === 'decade';
  return pairsOf(years.slice(0, maxOperands))
    .map(largerFirst)
    .map(([a, b]) => ({
      value: (a.value - b.value) / (isDecades ? 10 : 1),
      derivation: isDecades ? `(${a.text} − ${b.text}) ÷ 10` : `${a.text} − ${b.text}`,
      evidence: a,
    }));
}

/** Counts, totals and means of the fields that share a key, filed by the words that name them. */
const aggregates = once(({ fields }: SourceIndex): Map<string, Result[]> => {
  const columns = indexBy(fields, ({ path }) => [path.join('.')]);
  const results = [...columns].flatMap(([name, column]) => aggregate(name, column));
  return indexBy(results, ({ stems }) => stems);
});

function aggregate(name: string, column: readonly Field[]): (Result & { stems: string[] })[] {
  const [evidence] = column;
  if (!evidence || column.length < 2) return [];
  const stems = evidence.path.flatMap((key) => stemsOf(keyWords(key).join(' ')));
  const count = { value: column.length, derivation: `count of ${name}`, evidence };
  const numbers = column.flatMap(({ value }) => (typeof value === 'number' ? value : []));
  if (numbers.length < 2) {
    const repeats = [...indexBy(column, ({ value }) => [String(value)])].filter(
      ([, alike]) => alike.length > 1,
    );
    const counts = repeats.map(([value, alike]) => ({
      value: alike.length,
      derivation: `count of ${name} "${value}"`,
      evidence: alike[0] ?? evidence,
      stems: value.length > 40 ? [] : stemsOf(value),
    }));
    const distinct = new Set(column.map(({ value }) => value)).size;
    return [
      { ...count, stems: [...stems, ...stemsOf('records rows entries')] },
      { value: distinct, derivation: `count of different ${name}`, evidence, stems },
      ...counts,
    ];
  }
  const total = tidy(numbers.reduce((sum, value) => sum + value, 0));
  return [
    { ...count, stems },
    { value: total, derivation: `total of ${name}`, evidence, stems: [...stems, 'total'] },
    {
      value: total / numbers.length,
      derivation: `mean of ${name}`,
      evidence,
      stems: [...stems, 'averag'],
    },
  ];
}

function fromColumns({ text, index }: Comparison, quantity: Quantity): Result[] {
  if (index.fields.length === 0) return [];
  const terms = [
    ...spansWithin(text.terms, quantity),
    ...text.after(quantity, 3, text.terms),
    ...text.before(quantity, 4, text.terms),
  ];
  return terms.flatMap(({ stem }) => aggregates(index).get(stem)?.slice(0, 60) ?? []);
}
