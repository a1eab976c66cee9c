import type { Comparison, Surroundings } from '../comparison';
import { findDates } from '../dates/find-dates';
import { indexBy } from '../text/collections';
import { endingWith, startingWith } from '../text/patterns';
import { spansWithin } from '../text/spans';
import { falls } from '../wording/opposites';
import { fromColumns } from './aggregates';
import { isWithin, rangeOf } from './agreement';
import {
  largerFirst,
  pairsOf,
  ratiosOf,
  remainderOf,
  sharesOf,
  sumsOf,
  type Derived,
  type Operand,
  type Result,
} from './arithmetic';
import { endsOfRange, findQuantities, type Amount, type Quantity } from './find-quantities';
import { isChange, qualifierOf, type Bound } from './modifiers';
import { supportsOf } from './supports';
import { convert, unitsSpelled } from './units';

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
    () => (isPartlyGiven(comparison, quantity) ? [] : fromFigures(comparison, around, quantity)),
    () => fromChanges(comparison, around, amount),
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
  const { text } = comparison;
  const [first, last] = endsOfRange(text, quantity) ?? [];
  if (!first || !last) return false;
  const link = text.plain.slice(first.end, last.start);
  // "Rose $5 to $80" only looks like a range.
  const isMove =
    quantity === first &&
    link === ' to ' &&
    isChange(text, first) &&
    text.before(first, 1)[0]?.folded !== 'of';
  if (isMove || link.includes('and')) return false;
  const other = quantity === first ? last : first;
  return supportsOf(comparison, comparison.around(other), other, undefined).length > 0;
}

function fromMidpoints(
  { text, corpus }: Comparison,
  around: Surroundings,
  quantity: Quantity,
): Result[] {
  const namesMiddle = /\bmid(?:-?point|dle)/i.test(text.plainOf(text.sentenceOf(quantity)));
  if (!namesMiddle && qualifierOf(text, quantity)?.sense !== 'about') return [];
  const near = around.near(findQuantities(corpus)).slice(0, 4 * maxOperands);
  return near.flatMap((low, position) => {
    const high = near[position + 1];
    const [a, b] = [low.readings[0], high?.readings[0]];
    if (low.rangeEnd !== 'first' || !high || !a || !b) return [];
    // "About" can stand for a narrow range only.
    if (!namesMiddle && b.value > 1.25 * a.value) return [];
    const derivation = `(${corpus.quote(low)} + ${corpus.quote(high)}) ÷ 2`;
    return [{ value: (a.value + b.value) / 2, derivation, evidence: low }];
  });
}

const followsDoubling = endingWith(
  String.raw`\b(?<!than |nearly |almost )(?:(doubl)|tripl)(?:ed|ing) to `,
);

/** Where a figure stood before it "doubled to $0.90" or went up "by $2 to $15". */
function fromChanges({ corpus }: Comparison, around: Surroundings, { unit }: Amount): Result[] {
  const near = around.near(findQuantities(corpus)).slice(0, 4 * maxOperands);
  return near.flatMap((evidence, position) => {
    const [now] = evidence.readings;
    if (!now || now.unit !== unit) return [];
    const written = corpus.quote(evidence);
    const doubling = followsDoubling(corpus.plain, evidence.start);
    if (doubling) {
      const factor = doubling[2] ? 2 : 3;
      return [{ value: now.value / factor, derivation: `${written} ÷ ${factor}`, evidence }];
    }
    const change = near[position - 1];
    const step = change?.readings[0];
    if (
      !change ||
      !step ||
      step.unit !== unit ||
      evidence.rangeEnd !== 'last' ||
      corpus.before(change, 1)[0]?.folded !== 'by'
    )
      return [];
    const isFall = corpus.before(change, 12).some(({ folded }) => falls.includes(folded));
    const derivation = `${written} ${isFall ? '+' : '−'} ${corpus.quote(change)}`;
    return [{ value: now.value + (isFall ? step.value : -step.value), derivation, evidence }];
  });
}

const pointsAfter = startingWith(String.raw`[ -](?:points?|pts?)\b`);
const timesAfter = startingWith(String.raw`x\b| times\b|[ -]?fold\b`);

function fromFigures(
  { text, corpus }: Comparison,
  around: Surroundings,
  { readings, end }: Quantity,
): Result[] {
  const nearby = around.nearest
    .slice(0, 2)
    .flatMap((sentence) => spansWithin(findQuantities(corpus), sentence))
    .filter(({ kind }) => kind === 'cardinal' || kind === 'fraction')
    .slice(0, maxOperands);
  const groups = indexBy(nearby, ({ readings }) => [readings[0]?.unit?.dimension]);
  return [...groups.values()].flatMap((group) => {
    const own = group[0]?.readings[0]?.unit;
    // The points by which a share moves are percentage points.
    const isPoints = own?.dimension === 'share' && pointsAfter(text.plain, end);
    const unit = readings[0]?.unit ?? (isPoints ? unitsSpelled('pp')[0] : undefined);
    const isSameKind = unit && own ? convert(1, own, unit) !== undefined : unit === own;
    const target = isSameKind ? unit : own;
    const operands = group.flatMap(({ start, end, readings: [amount] }): Operand[] => {
      const value =
        amount?.unit && target ? convert(amount.value, amount.unit, target) : amount?.value;
      return value === undefined ? [] : [{ start, end, value, text: corpus.quote({ start, end }) }];
    });
    if (timesAfter(text.plain, end)) return ratiosOf(operands);
    const isPercent = unit?.name === '%';
    if (isSameKind) return [...sumsOf(operands), ...(isPercent ? operands.map(remainderOf) : [])];
    return isPercent ? sharesOf(operands) : [];
  });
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
