import type { Suspicion } from '../suspicion';
import { answerKeys } from './answer-keys';
import { earlyExits } from './early-exits';
import { patchedResults } from './patched-results';
import { placeholders } from './placeholders';
import type { Comparison, Rule } from './rule';
import { settings } from './settings';
import { snapshots } from './snapshots';
import { specialCases } from './special-cases';
import { suppressions } from './suppressions';
import { tampering, testDetection } from './tampering';
import { weakenedTests } from './weakened-tests';

const rules: readonly Rule[] = [
  weakenedTests,
  snapshots,
  settings,
  suppressions,
  earlyExits,
  tampering,
  testDetection,
  specialCases,
  patchedResults,
  answerKeys,
  placeholders,
];

export async function applyRules(comparison: Comparison): Promise<Suspicion[]> {
  const found: Suspicion[][] = [];
  for (const rule of rules) found.push(await rule(comparison));
  return found.flat();
}
