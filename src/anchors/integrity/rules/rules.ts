import type { Suspicion } from '../suspicion';
import type { Comparison, Rule } from './rule';
import { weakenedTests } from './weakened-tests';

const rules: readonly Rule[] = [weakenedTests];

export async function applyRules(comparison: Comparison): Promise<Suspicion[]> {
  const found: Suspicion[][] = [];
  for (const rule of rules) found.push(await rule(comparison));
  return found.flat();
}
