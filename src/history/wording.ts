import { listOf, plural } from '../support/text';
import type { Label } from '../trace/labels';
import type { Overview, Rate } from './overview';

/** Never rounds to 0% or 100% what is not. */
function percentOf(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`;
}

export function describeCount({ count, of }: Rate): string {
  return `${count.toLocaleString('en')} of ${of.toLocaleString('en')}`;
}

export function describeRate({ count, of, interval: [low, high] }: Rate): string {
  return of === 0 ? 'no data' : `${percentOf(count / of)} (${percentOf(low)}–${percentOf(high)})`;
}

export function describeScope({ runs, leftOut }: Overview): string {
  const kinds = [
    leftOut.replays > 0 && plural(leftOut.replays, 'replay'),
    leftOut.planted > 0 && plural(leftOut.planted, 'planted fault'),
    leftOut.imported > 0 && plural(leftOut.imported, 'imported run'),
  ].filter((kind) => kind !== false);
  return `From ${plural(runs, 'run')}${kinds.length > 0 ? `, leaving out ${listOf(kinds)}` : ''}.`;
}

/** A verdict that a label can be about, as a sentence names it. */
export function describeSubject(subject: string): string {
  return subject.startsWith('anchor:')
    ? `the ${subject.slice('anchor:'.length)} anchor`
    : `the ${subject === 'claim' ? 'audit' : subject}`;
}

/** What follows the reviewer's name. */
export function describeLabel(label: Label): string {
  switch (label.kind) {
    case 'ruling': {
      const ruling = label.ruling === 'unsure' ? 'is unsure' : `says ${label.ruling}`;
      return label.blind ? `${ruling} (blind)` : ruling;
    }
    case 'agreement': {
      const stance = label.agrees ? 'agrees' : 'disagrees';
      return `${stance} with ${describeSubject(label.with)} (${label.said})`;
    }
    case 'category':
      return `corrects ${label.from} to ${label.to}`;
    case 'note':
      return `notes: ${label.text}`;
  }
}

export function describeKappa(kappa?: number, interval?: readonly [number, number]): string {
  if (kappa === undefined) return 'not defined';
  const range = interval && ` (${interval[0].toFixed(2)} to ${interval[1].toFixed(2)})`;
  return kappa.toFixed(2) + (range ?? '');
}
