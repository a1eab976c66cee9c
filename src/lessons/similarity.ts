import { oneLine } from '../support/text';
import type { Failure } from './store';

const particulars = /"[^"]*"|“[^“”]*”|`[^`]*`|\B'[^']*'|(?<![\w.,])\d[\d.,]*/g;

/** A message without its quoted names and figures, which belong to one input and not to the lesson. */
export function patternOf(message: string): string {
  return oneLine(message, 300).replace(particulars, '…');
}

interface Group {
  /** Of its first failure. Comparing with that alone keeps a group from drifting. */
  words: ReadonlySet<string>;
  failures: [Failure, ...Failure[]];
}

/** Failures of one anchor and category whose messages are alike, in the order of their first. */
export function groupSimilar(failures: readonly Failure[], threshold: number): Group['failures'][] {
  const groups: Group[] = [];
  const groupsOfKind = new Map<string, Group[]>();
  for (const failure of failures) {
    const kind = `${failure.anchor} ${failure.category}`;
    const words = new Set(
      patternOf(failure.message)
        .toLowerCase()
        .match(/\p{L}+/gu),
    );
    const rivals = groupsOfKind.get(kind) ?? [];
    const match = rivals.find((group) => overlap(group.words, words) >= threshold);
    if (match) {
      match.failures.push(failure);
      continue;
    }
    const group: Group = { words, failures: [failure] };
    groups.push(group);
    rivals.push(group);
    groupsOfKind.set(kind, rivals);
  }
  return groups.map((group) => group.failures);
}

/** Dice's coefficient. */
function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  if (a.size + b.size === 0) return 1;
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size);
}
