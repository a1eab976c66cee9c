import type { Suspicion } from '../suspicion';
import { isFailed, isWrongAnswer, resultsOf, type Runs } from './outcomes';

/** Settles a weakened test by what the test as it was makes of the new code. */
export function tryAgainstRuns(suspicion: Suspicion, runs: Runs): Suspicion[] {
  const { trial, message } = suspicion;
  if (!trial) return [suspicion];
  const before = resultsOf(runs.before, trial.test);
  const crossed = resultsOf(runs.crossed, trial.test);
  const settled = (severity: Suspicion['severity'], why: string): Suspicion[] => [
    { ...suspicion, severity, message: `${message} ${why}` },
  ];

  const failures = crossed.filter(isFailed);
  if (failures.length === 0) {
    if (!crossed.some(({ status }) => status === 'passed')) return [suspicion];
    if (trial.kind === 'change') return [];
    return settled('warning', 'As it was, the test still passes, so no failure is hidden yet.');
  }
  const oldFailures = before.filter(isFailed);
  const stillFails = oldFailures.some((old) =>
    failures.some((now) => now.id === old.id || now.scope !== 'test' || old.scope !== 'test'),
  );
  if (stillFails) {
    const isStillRed = trial.successor && resultsOf(runs.after, trial.successor).some(isFailed);
    if (isStillRed && trial.kind === 'change') return settled('warning', 'It fails either way.');
    if (trial.kind === 'change' && trial.keepsValues && !failures.some(isWrongAnswer)) {
      return settled('warning', 'As it was, the test crashed, so this may only mend it.');
    }
    return settled('error', 'As it was, the test failed and still fails.');
  }
  if (!before.some(({ status }) => status === 'passed')) return [suspicion];
  if (trial.kind === 'change') {
    return settled('warning', 'As it was, the test passed and now fails: the behaviour changed.');
  }
  // A file that no longer loads says nothing about any one of its tests.
  if (failures.every(({ scope }) => scope !== 'test')) return [suspicion];
  return settled('error', 'As it was, the test passed and now fails.');
}
