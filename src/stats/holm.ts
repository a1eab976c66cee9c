/** Holm's step-down adjustment for a family of tests, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const ranked = [...pValues.entries()].sort(([, a], [, b]) => a - b);
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, [index, p]] of ranked.entries()) {
    highest = Math.max(highest, p * (pValues.length - rank));
    adjusted[index] = Math.min(highest, 1);
  }
  return adjusted;
}
