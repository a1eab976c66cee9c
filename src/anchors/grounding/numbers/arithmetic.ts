import type { Span } from '../../../support/text';

export interface Derived {
  evidence: Span;
  derivation: string;
}

export interface Result extends Derived {
  value: number;
}

export interface Operand extends Span {
  value: number;
  text: string;
}

export function pairsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((first, position) =>
    items.slice(position + 1).map((second): [T, T] => [first, second]),
  );
}

export function largerFirst([a, b]: [Operand, Operand]): [Operand, Operand] {
  return a.value >= b.value ? [a, b] : [b, a];
}

export function sumsOf(operands: readonly Operand[]): Result[] {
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

export function remainderOf(share: Operand): Result {
  return { value: 100 - share.value, derivation: `100% − ${share.text}`, evidence: share };
}

export function ratiosOf(operands: readonly Operand[]): Result[] {
  return pairsOf(operands)
    .map(largerFirst)
    .map(([a, b]) => ({
      value: a.value / b.value,
      derivation: `${a.text} ÷ ${b.text}`,
      evidence: a,
    }));
}

export function sharesOf(operands: readonly Operand[]): Result[] {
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
