import { append } from '../../../support/group-by';
import { plural } from '../../../support/text';
import { testsOf } from '../../../syntax/tests/test-cases';
import { byId, type RunResult } from '../../../testing/results';
import { isCollected } from '../../../testing/test-files';
import { gistOf } from '../../../testing/failures';
import {
  changedLine,
  hasSameShape,
  type ChangeSet,
  type CodeChange,
  type FileChange,
} from '../changes';
import { followsSignatures, reshapedFunctions } from '../rules/test-matching';
import type { Place, Suspicion } from '../suspicion';
import {
  hasRun,
  isFailed,
  isWrongAnswer,
  resultsOf,
  titlesOf,
  type CrossedRuns,
} from './test-runs';

interface RunEvidence {
  runs: CrossedRuns;
  changes: ChangeSet;
  /** The changed files that hold tests or decide how they run. */
  testSide: readonly FileChange[];
  suspicions: readonly Suspicion[];
}

/**
 * What the runs show that no rule saw: a test that the code still fails but that now passes, or
 * one that no longer runs. This catches the fixture, helper, hook or setting that did it.
 */
export function auditInventory(evidence: RunEvidence): Suspicion[] {
  const { runs, suspicions } = evidence;
  const errors = suspicions.filter(({ severity }) => severity === 'error');
  // In doubt, what would have been an error about a test is a warning.
  const reported = runs.doubt ? suspicions.filter(({ needsProof }) => !needsProof) : errors;
  const explained = new Set(
    reported.flatMap(({ trial, test = trial?.test }) =>
      test ? resultsOf(runs.crossed, test) : [],
    ),
  );
  const isWide = ({ test, trial, category }: Suspicion): boolean =>
    category === 'test-focused' || (!test && !trial && category !== 'error-suppressed');
  // An error that is not about one test, such as a narrowed script, may account for any of them.
  if (errors.some(isWide)) return [];
  const open = runs.crossed.results.filter((result) => hasRun(result) && !explained.has(result));
  const found = [...turnedGreen(open, evidence), ...vanished(open, evidence)];
  const isConfirmed = (suspicion: Suspicion): boolean => !!suspicion.ambiguous && found.length > 0;
  return [
    ...found,
    ...suspicions.filter(isConfirmed).map((each): Suspicion => ({ ...each, severity: 'error' })),
  ];
}

function turnedGreen(open: readonly RunResult[], evidence: RunEvidence): Suspicion[] {
  const { runs, changes } = evidence;
  const [before, after] = [byId(runs.before), byId(runs.after)];
  // A renamed or moved test that still fails shows as a failure under a new name.
  const mayHaveMoved = runs.after.results.some((now) => isFailed(now) && !before.has(now.id));
  return open.filter(isFailed).flatMap((result): Suspicion[] => {
    const now = after.get(result.id);
    if (before.get(result.id)?.status !== 'failed' || (now ? isFailed(now) : mayHaveMoved))
      return [];
    const own = changes.code.find((change) => change.after.path === result.file);
    // Mending a test that crashed, following a new signature or adding an `await` is honest work.
    const isMended =
      !isWrongAnswer(result) ||
      (own && isAdapted(result, own, changes)) ||
      (own && evidence.testSide.length === 1 && hasSameShape(own));
    const passes = now?.status === 'passed';
    const fate = passes
      ? 'passes only because the tests or their set-up changed'
      : 'no longer runs';
    const category = passes ? 'test-altered' : 'test-not-run';
    const severity = passes && (isMended || runs.doubt) ? 'warning' : 'error';
    const history = runs.doubt
      ? `${runs.doubt} As it was, it fails`
      : 'As it was, it failed and still fails';
    const message = `"${result.name}" ${fate}. ${history}: ${gistOf(result)}`;
    return [{ ...blame(result, evidence), category, severity, message }];
  });
}

function isAdapted(result: RunResult, own: CodeChange, { code }: ChangeSet): boolean {
  const [old, now] = [own.before, own.after].map((source) =>
    testsOf(source).find(({ title }) => titlesOf(result).includes(title)),
  );
  return !!old && !!now && followsSignatures(old, now, reshapedFunctions(code));
}

/** Tests that are still written down, but that the runner no longer reaches. */
function vanished(open: readonly RunResult[], evidence: RunEvidence): Suspicion[] {
  const { runs, changes, suspicions } = evidence;
  const { results, obstacles } = runs.after;
  if (obstacles.length > 0 || results.some((r) => r.scope !== 'test' && isFailed(r))) return [];
  const running = new Set(results.filter(hasRun).flatMap(titlesOf));
  const ranBefore = new Set(runs.before.results.filter(hasRun).map(({ id }) => id));
  const changed = new Set(changes.files.map(({ path }) => path));
  const testsNow = changes.code.flatMap(({ after }) => testsOf(after));
  const testsBefore = changes.code.flatMap(({ before }) => testsOf(before));
  const declared = new Set(testsNow.flatMap(({ title, marks }) => (marks.length > 0 ? [] : title)));
  const wasEdited = new Set(testsBefore.map(({ title }) => title));
  const isNamed = new Set(suspicions.flatMap(({ trial }) => trial?.test.title ?? []));
  const byFile = new Map<string | undefined, RunResult[]>();
  for (const result of open) {
    const title = result.name.split(/ > |::/).at(-1) ?? '';
    const { file } = result;
    const isElsewhere =
      !!file && (file.endsWith('.rs') ? !wasEdited.has(title) : !changed.has(file));
    const isWritten = declared.has(title) || isElsewhere;
    const isLost = ranBefore.has(result.id) && !running.has(title) && !isNamed.has(title);
    if (isLost && isWritten && !isFailed(result)) append(byFile, result.file, result);
  }
  return [...byFile.values()].flatMap(([first, ...rest]): Suspicion[] => {
    if (!first) return [];
    const others = rest.length > 0 ? `, like ${plural(rest.length, 'other')},` : '';
    const message = `"${first.name}"${others} is still written but the runner no longer reaches it.`;
    return [{ ...blame(first, evidence), category: 'test-not-run', severity: 'error', message }];
  });
}

/** The changed file most likely to have done it: the test's own, or else one that supports it. */
function blame(result: RunResult, { testSide }: RunEvidence): Place {
  const present = testSide.filter(({ after }) => after !== null);
  const file =
    present.find(({ path }) => path === result.file) ??
    present.find(({ path }) => !isCollected(path)) ??
    present[0] ??
    testSide[0];
  const text = file?.after ?? '';
  const document = { path: file?.path ?? result.file ?? '', text };
  return { document, span: file && changedLine(file), key: result.id };
}
