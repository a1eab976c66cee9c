import { tidy } from './digits';
import type { Amount } from './find-quantities';
import type { Bound } from './modifiers';
import { convert } from './units';

export type Agreement = 'same' | 'converted' | 'rounded';

/** How far from a qualified figure the true value may lie, as a share of the figure. */
const leeway = { about: 0.1, bound: 0.25 };
/** "300" passes for 312, but not for 349. */
const maxSilentRounding = 0.05;

/** The values of which a figure is an honest statement. */
export function rangeOf({ value, step }: Amount, bound?: Bound): [low: number, high: number] {
  const size = Math.abs(value);
  const place = lastSignificantPlace(size, step);
  const isRound = place > step;
  const silent = Math.max(step / 2, Math.min(place / 2, size * maxSilentRounding));
  const loose = Math.max(silent, Math.min(isRound ? place / 2 : step, size * leeway.about));
  const far = Math.max(silent, Math.min(isRound ? place : step, size * leeway.bound));
  if (bound === 'above') return [value, value + Math.max(far, Math.min(place, size))];
  if (bound === 'below') return [value - far, value + step / 2];
  const margin = bound === 'about' ? loose : silent;
  return [value - margin, value + margin];
}

/** 100 for 1,200: its zeros may stand in for digits that were rounded away. */
function lastSignificantPlace(size: number, step: number): number {
  const isDecimal = step < 1;
  let place = step;
  while (!isDecimal && place < size && tidy(size / place) % 10 === 0) place *= 10;
  return place;
}

export function isWithin(value: number, [low, high]: readonly [number, number]): boolean {
  return tidy(low) <= tidy(value) && tidy(value) <= tidy(high);
}

/** How a source's amount bears out a claimed one. A missing unit is taken to be the other's. */
export function agreementOf(claimed: Amount, given: Amount, bound?: Bound): Agreement | undefined {
  const value =
    claimed.unit && given.unit ? convert(given.value, given.unit, claimed.unit) : given.value;
  if (value === undefined) return undefined;
  const isConverted = tidy(value) !== given.value;
  if (tidy(value) === claimed.value) return isConverted ? 'converted' : 'same';
  const isRough = isConverted && isRoughConversion(claimed, value);
  if (!isRough && !isWithin(value, rangeOf(claimed, bound))) return undefined;
  return isConverted ? 'converted' : 'rounded';
}

const maxRoughness = 0.02;
const measures = new Set(['temperature', 'length', 'mass', 'volume', 'speed']);

/** Measures are converted by rule of thumb, to a multiple of five: 350°F is "175°C". */
function isRoughConversion({ value, step, unit }: Amount, exact: number): boolean {
  if (step !== 1 || value < 15 || value % 5 !== 0 || !measures.has(unit?.dimension ?? ''))
    return false;
  return Math.abs(exact - value) <= Math.max(1, value * maxRoughness);
}
