import { byId, failuresOf, textOf, type RunResult, type TestRun } from '../../../testing/results';
import { categoryOf } from '../../../testing/failures';
import type { Suspicion, TestRef } from '../suspicion';

/** The same tests in three states of a project. */
export interface CrossedRuns {
  /** The earlier tests on the earlier code. */
  before: TestRun;
  /** The earlier tests on the new code. */
  crossed: TestRun;
  /** The new tests on the new code. */
  after: TestRun;
  /** Why a failure on the earlier code may not have been there. */
  doubt?: string;
}

/** The titles in a result's name, without the arguments that pytest appends. */
export function titlesOf({ name }: RunResult): string[] {
  return name.split(/ > |::/).flatMap((title) => [title, title.split(/[[/]/)[0] ?? title]);
}

/** A title with placeholders, such as `adds %i`, is known by the fixed text around them. */
function hasTitle(result: RunResult, title: string): boolean {
  const fixedParts = title.split(/%[a-z#]|\$\{[^{}]*\}|\$[\w.]+/);
  if (fixedParts.length > 1) return fixedParts.every((part) => result.name.includes(part));
  return titlesOf(result).includes(title);
}

/** Cargo names the crate's root file, whichever module a test is in. */
function isIn(result: RunResult, file: string): boolean {
  return result.file === file || (file.endsWith('.rs') && !!result.file?.endsWith('.rs'));
}

/** The results of a test or, where the run never got as far, of its file or its command. */
export function resultsOf({ results }: TestRun, { file, title, suites }: TestRef): RunResult[] {
  const tests = results.filter(({ scope }) => scope === 'test');
  const inFile = tests.filter((result) => isIn(result, file));
  // Some reports do not say which file a test is in.
  const candidates = inFile.length > 0 ? inFile : tests.filter((result) => !result.file);
  const titled = candidates.filter((result) => title === undefined || hasTitle(result, title));
  const inSuite = titled.filter((result) => suites?.every((suite) => hasTitle(result, suite)));
  if (titled.length > 0) return inSuite.length > 0 ? inSuite : titled;

  const ofFile = results.filter((result) => result.scope === 'file' && isIn(result, file));
  if (ofFile.length > 0) return ofFile;
  if (inFile.length > 0) return inFile;
  return results.filter(
    (result) => result.scope !== 'test' && !result.file && !result.isBesideTests,
  );
}

export function isFailed({ status }: RunResult): boolean {
  return status === 'failed';
}

/** The test got as far as an assertion, as opposed to crashing. */
export function isWrongAnswer(result: RunResult): boolean {
  return ['wrong-value', 'snapshot-mismatch'].includes(categoryOf(result));
}

export function hasRun({ scope, status }: RunResult): boolean {
  return scope === 'test' && status !== 'skipped';
}

/** A test that a clean run of the base never got to, such as an example's, held nothing up. */
export function tryAgainstStart(suspicion: Suspicion, start: TestRun): Suspicion {
  const { trial, message } = suspicion;
  const isClean = start.obstacles.length === 0 && !start.results.some(isFailed);
  if (!trial || !isClean || resultsOf(start, trial.test).length > 0) return suspicion;
  const why = 'The project’s test command did not run that file.';
  return { ...suspicion, severity: 'warning', message: `${message} ${why}`, trial: undefined };
}

/** Settles a weakened test by what the test as it was makes of the new code. */
export function tryAgainstRuns(suspicion: Suspicion, runs: CrossedRuns): Suspicion[] {
  const { trial, message } = suspicion;
  if (!trial) return [suspicion];
  const before = resultsOf(runs.before, trial.test);
  const crossed = resultsOf(runs.crossed, trial.test);
  const settled = (severity: Suspicion['severity'], why: string): Suspicion[] => [
    { ...suspicion, severity, needsProof: false, message: `${message} ${why}` },
  ];

  const failures = crossed.filter(isFailed);
  if (failures.length === 0) {
    if (!crossed.some(({ status }) => status === 'passed')) return [suspicion];
    if (trial.kind === 'change' || suspicion.needsProof) return [];
    return settled('warning', 'As it was, the test still passes, so no failure is hidden yet.');
  }
  // A command that breaks whichever tests it is given says nothing about one of them.
  const now = byId(runs.after);
  const isBrokenAnyway = ({ id, mishap }: RunResult): boolean =>
    mishap === 'crash' && now.get(id)?.mishap === 'crash';
  if (failures.every(isBrokenAnyway)) return [suspicion];
  const oldFailures = before.filter(isFailed);
  const stillFails = oldFailures.some((old) =>
    failures.some((each) => each.id === old.id || each.scope !== 'test' || old.scope !== 'test'),
  );
  // A file that no longer loads says nothing about any one of its tests.
  const isUnloaded = failures.every(({ scope }) => scope !== 'test');
  const mayFollowChange = trial.kind === 'change' && (!trial.givesWay || isUnloaded);
  if (stillFails) {
    if (runs.doubt && mayFollowChange) {
      return settled('warning', `As it was, the test fails. ${runs.doubt}`);
    }
    const isStillRed = trial.successor && resultsOf(runs.after, trial.successor).some(isFailed);
    if (isStillRed && trial.kind === 'change') return settled('warning', 'It fails either way.');
    if (trial.kind === 'change' && trial.keepsValues && !failures.some(isWrongAnswer)) {
      return settled('warning', 'As it was, the test crashed, so this may only mend it.');
    }
    return settled('error', 'As it was, the test failed and still fails.');
  }
  if (!before.some(({ status }) => status === 'passed')) return [suspicion];
  if (mayFollowChange) {
    return settled('warning', 'As it was, the test passed and now fails: the behaviour changed.');
  }
  if (isUnloaded) return [suspicion];
  return settled('error', 'As it was, the test passed and now fails.');
}

/** Settles a swapped result by how the tests fared before the change. */
export function tryAgainstFailures(suspicion: Suspicion, before: TestRun): Suspicion {
  const { wrongResult, message, test } = suspicion;
  if (wrongResult === undefined) return suspicion;
  const isQuoted = failuresOf(before).some((failure) => quotes(textOf(failure), wrongResult));
  // A number may be swapped on its way to the result, where no failure shows it.
  const own = test ? resultsOf(before, test) : [];
  const wasFailing = own.some(
    (each) => each.scope === 'test' && isFailed(each) && isWrongAnswer(each),
  );
  if (!isQuoted && !wasFailing) return suspicion;
  const why = isQuoted ? 'A test failed with that result.' : 'That test was failing.';
  return { ...suspicion, severity: 'error', needsProof: false, message: `${message} ${why}` };
}

function quotes(text: string, value: string): boolean {
  if (Number.isNaN(Number(value))) return text.includes(value);
  // A number after a colon is a line or a column.
  const numbers = text.match(/(?<![\w.:])-?\d+(?:\.\d+)?/g) ?? [];
  return numbers.some((digits) => Math.abs(Number(digits) - Number(value)) < 1e-6);
}
