import { hashOf } from '../support/hash';

/** Numbers repeats of one problem, so that each is a finding and fixing one of them is progress. */
export function createFingerprinter(): (...parts: readonly string[]) => string {
  const counts = new Map<string, number>();
  return (...parts) => {
    const problem = hashOf(...parts);
    const count = counts.get(problem) ?? 0;
    counts.set(problem, count + 1);
    return hashOf(problem, String(count));
  };
}
