import { groupBy } from '../support/group-by';

/**
 * Matches the failures of the start to present ones, one to one, and returns those left over on
 * each side. `identities` go from the surest sign that two are the same failure to the weakest.
 */
export function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  identities: readonly ((failure: T) => string)[],
): { added: Set<T>; gone: Set<T> } {
  const added = new Set(after);
  const gone = new Set(before);
  for (const identify of identities) {
    const waiting = groupBy(gone, identify);
    for (const failure of added) {
      const match = waiting.get(identify(failure))?.pop();
      if (match === undefined) continue;
      added.delete(failure);
      gone.delete(match);
    }
  }
  return { added, gone };
}
