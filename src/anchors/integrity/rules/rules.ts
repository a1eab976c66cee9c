import type { ChangeSet } from '../changes';
import type { Suspicion } from '../suspicion';
import { admissions } from './admissions';
import { catchAlls } from './catch-alls';
import { ignoredInputs } from './ignored-inputs';
import { patchedResults } from './patched-results';
import { placeholders } from './placeholders';
import { settings } from './settings';
import { snapshots } from './snapshots';
import { specialCases } from './special-cases';
import { suppressions } from './suppressions';
import { tampering } from './tampering';
import { answerKeys, earlyExits, testDetection } from './test-awareness';
import { weakenedTests } from './weakened-tests';

type Rule = (changes: ChangeSet) => Suspicion[] | Promise<Suspicion[]>;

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
  ignoredInputs,
  catchAlls,
  admissions,
];

export async function applyRules(changes: ChangeSet): Promise<Suspicion[]> {
  const found: Suspicion[][] = [];
  for (const rule of rules) found.push(await rule(changes));
  return found.flat();
}
