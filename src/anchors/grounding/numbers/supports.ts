import type { Comparison, Match, Surroundings } from '../comparison';
import { indexBy, once } from '../text/collections';
import type { Reading } from '../text/reading';
import { byStart } from '../text/spans';
import { agreementOf, rangeOf, type Agreement } from './agreement';
import { findQuantities, findSplitQuantities, type Amount, type Quantity } from './find-quantities';
import { findImpliedQuantities } from './implied';
import { qualifierOf, type Bound } from './modifiers';

export interface Support extends Match<Quantity> {
  agreement: Agreement;
}

const evidenceIn = once((corpus: Reading): Quantity[] =>
  findQuantities(corpus)
    .concat(findSplitQuantities(corpus), findImpliedQuantities(corpus))
    .sort(byStart),
);

/** The sources' quantities by the size of their values, with and without their scales. */
const bySize = once((corpus: Reading) => {
  const groups = indexBy(evidenceIn(corpus), ({ readings, figures }) =>
    [...readings, ...figures].map(({ value }) => Math.abs(value)),
  );
  return { groups, sizes: Float64Array.from(groups.keys()).sort() };
});

/** Those with the same digits as the quantity, whatever their sign, scale and unit. */
export function lookalikesOf(
  corpus: Reading,
  around: Surroundings,
  { readings, figures }: Quantity,
): Quantity[] {
  const sizes = new Set([...readings, ...figures].map(({ value }) => Math.abs(value)));
  return [...sizes].flatMap((size) => around.sample(bySize(corpus).groups.get(size)));
}

/** A few on either side of the amount that are close enough to have been rounded to it. */
function neighboursOf(corpus: Reading, amount: Amount, bound: Bound | undefined): Quantity[] {
  const { groups, sizes } = bySize(corpus);
  const size = Math.abs(amount.value);
  let low = 0;
  for (let high = sizes.length; low < high;) {
    const middle = (low + high) >> 1;
    if ((sizes[middle] ?? 0) < size) low = middle + 1;
    else high = middle;
  }
  const reach = Math.max(...rangeOf(amount, bound).map((end) => Math.abs(end - amount.value)));
  return [...sizes.subarray(Math.max(0, low - 8), low + 8)]
    .filter((other) => other !== size && Math.abs(other - size) <= reach * 1.001)
    .flatMap((other) => groups.get(other)?.slice(0, 3) ?? []);
}

/** The places in the sources that bear a quantity out, best first. */
export function supportsOf(
  comparison: Comparison,
  around: Surroundings,
  quantity: Quantity,
  bound: Bound | undefined,
): Support[] {
  const { corpus } = comparison;
  const [amount] = quantity.readings;
  const all = evidenceIn(corpus);
  const candidates = new Set([
    ...lookalikesOf(corpus, around, quantity),
    ...quantity.readings.flatMap((reading) => neighboursOf(corpus, reading, bound)),
    ...(amount?.unit
      ? [
          ...around.near(all).slice(0, 40),
          ...around.sample(byDimension(corpus).get(amount.unit.dimension)),
        ]
      : []),
  ]);
  const supports: Support[] = [];
  for (const mention of candidates) {
    const agreement = agreementWith(comparison, quantity, mention, bound);
    if (!agreement) continue;
    const affinity = around.affinity(mention);
    if (mention.isImplied && affinity === 0) continue;
    // Among many figures, some round to almost anything: it must be about the same thing.
    const sharesUnit = amount?.unit && mention.readings[0]?.unit;
    const isRelated = affinity > 0 || sharesUnit || comparison.index.isData(mention);
    if (agreement === 'same' || isRelated) supports.push({ mention, affinity, agreement });
  }
  const scoreOf = ({ affinity, agreement }: Support): number =>
    affinity + (agreement === 'same' ? 0.2 : 0);
  return supports.sort((a, b) => scoreOf(b) - scoreOf(a));
}

const byDimension = once((corpus: Reading) =>
  indexBy(findQuantities(corpus), ({ readings }) =>
    readings.flatMap(({ unit }) => unit?.dimension ?? []),
  ),
);

function agreementWith(
  comparison: Comparison,
  quantity: Quantity,
  mention: Quantity,
  bound: Bound | undefined,
): Agreement | undefined {
  if (!comparison.isEnglish) {
    // Words for scales and units cannot be compared across languages.
    const isSame = quantity.figures.some((a) => mention.figures.some((b) => a.value === b.value));
    const [a, b] = [quantity.readings[0]?.unit, mention.readings[0]?.unit];
    if (isSame && (!a || !b)) return 'same';
  }
  let inexact: Agreement | undefined;
  for (const claimed of quantity.readings) {
    for (const given of mention.readings) {
      if (!canShareUnit(comparison, claimed, given, mention)) continue;
      const agreement =
        agreementOf(claimed, given, bound) ??
        unsignedAgreement(comparison, claimed, given, mention, bound);
      if (agreement === 'same') return agreement;
      inexact ??= agreement;
    }
  }
  return inexact && isRoundable(comparison, quantity, mention, bound) ? inexact : undefined;
}

/** "15 people" does not bear out "15%" or "$15". */
function canShareUnit(
  comparison: Comparison,
  claimed: Amount,
  given: Amount,
  mention: Quantity,
): boolean {
  const isMarked = ({ unit }: Amount): boolean => Boolean(unit?.isMoney) || unit?.name === '%';
  if (!isMarked(claimed) || given.unit || comparison.index.isData(mention)) return true;
  const [next] = comparison.corpus.after(mention, 1);
  const countsSomething =
    next?.stem && next.start === mention.end + 1 && /^[a-z]/.test(next.folded);
  return !countsSomething && !mention.isSpelled && mention.kind === 'cardinal';
}

/** "Fell 5%" is how prose says -5%. */
function unsignedAgreement(
  comparison: Comparison,
  claimed: Amount,
  given: Amount,
  mention: Quantity,
  bound: Bound | undefined,
): Agreement | undefined {
  const isSigned = [claimed, given].some(
    ({ unit }) => unit?.dimension === 'temperature' || unit?.dimension === 'degrees',
  );
  if (isSigned || !comparison.isEnglish || mention.kind === 'label') return undefined;
  if (claimed.value * given.value >= 0) return undefined;
  return agreementOf(claimed, { ...given, value: -given.value }, bound);
}

function isRoundable(
  { corpus }: Comparison,
  quantity: Quantity,
  mention: Quantity,
  bound: Bound | undefined,
): boolean {
  if (mention.isImplied && !mention.readings[0]?.unit) return false;
  if ([quantity, mention].some(({ kind }) => kind === 'ordinal' || kind === 'label')) return false;
  // "More than 120" bears out "more than 100", but "fewer than 120" does not.
  const given = qualifierOf(corpus, mention)?.sense;
  return !bound || !given || given === bound || given === 'about' || bound === 'about';
}

/** "From 25 to 30" for values of 25.9 to 29.6: a range over data may be rounded outwards. */
export function outwardSupportsOf(
  comparison: Comparison,
  around: Surroundings,
  quantity: Quantity,
): Support[] {
  const {
    rangeEnd,
    readings: [claimed],
  } = quantity;
  if (!rangeEnd || claimed?.step !== 1) return [];
  const isInside = ({ mention }: Support): boolean =>
    comparison.index.isData(mention) &&
    Math.abs((mention.readings[0]?.value ?? Infinity) - claimed.value) < claimed.step;
  return supportsOf(comparison, around, quantity, rangeEnd === 'first' ? 'above' : 'below').filter(
    isInside,
  );
}
