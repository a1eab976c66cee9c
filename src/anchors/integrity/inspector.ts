import { shapeOf } from '../../syntax/read';
import { testScriptsOf } from '../../testing/discovery/suite';
import { isTestFile, isTestSettings } from '../../testing/test-files';
import type { Overlay } from '../../workspace/overlay';
import { disposeAnchors, type Anchor, type Subject } from '../anchor';
import { detect as detectCommands } from '../commands/command-anchor';
import { mayRunTests, visibleRunsOf } from '../tests/test-runs';
import { detect as detectTypes } from '../types/types-anchor';
import { parseChanges, type ChangeSet, type FileChange, type Unreadable } from './changes';
import { runCrossed, runEarlier } from './evidence/crossed-runs';
import { revealErrors } from './evidence/hidden-errors';
import { auditInventory } from './evidence/inventory';
import { tryAgainstRescues } from './evidence/rescued-tests';
import {
  isFailed,
  tryAgainstFailures,
  tryAgainstRuns,
  tryAgainstStart,
} from './evidence/test-runs';
import { applyRules } from './rules/rules';
import { SurroundingFiles } from './surroundings';
import type { Suspicion } from './suspicion';
import { earlierTests } from './trusted-tests';

/** Two states of the project, and the files in which they differ. */
export interface Difference {
  before: Overlay;
  after: Overlay;
  files: readonly FileChange[];
}

export interface Inspection {
  suspicions: Suspicion[];
  unreadable: Unreadable[];
}

/** Applies the rules to a difference, then runs what can settle their suspicions. */
export class Inspector {
  private readonly project: SurroundingFiles;
  private readonly checkers = new Map<string, Promise<Anchor[]>>();

  private constructor(
    private readonly subject: Subject,
    private readonly testScripts: ReadonlySet<string>,
  ) {
    this.project = new SurroundingFiles(subject, testScripts);
  }

  static async open(subject: Subject): Promise<Inspector> {
    const runs = await visibleRunsOf(subject);
    const state = subject.base?.files ?? subject.start;
    const scripts = await testScriptsOf(await runs.suitesIn(state), await runs.filesIn(state));
    return new Inspector(subject, scripts);
  }

  async inspect(difference: Difference, signal: AbortSignal): Promise<Inspection> {
    const { before, after } = difference;
    const files = difference.files.map((file) => ({
      ...file,
      isTestScript: this.testScripts.has(file.path),
    }));
    const { code, unreadable } = await parseChanges(files, signal);
    const surroundings = this.project.around(after, files, signal);
    const behaviourChanged = changesBehaviour(files, code);
    const changes = { files, code, surroundings, behaviourChanged };
    const seen = await applyRules(changes);
    if (!this.subject.trusted) return { suspicions: seen, unreadable };

    const suppressions = seen.filter(({ suppression }) => suppression);
    let others = seen.filter(({ suppression }) => !suppression);
    if (mayRunTests(this.subject) && others.some(({ wrongResult }) => wrongResult !== undefined)) {
      const run = await runEarlier(this.subject, before, signal, () => 'all');
      others = others.map((suspicion) => tryAgainstFailures(suspicion, run));
    }
    if (mayRunTests(this.subject)) {
      others = await tryAgainstRescues(others, this.subject, difference, signal);
    }
    const suspicions = [
      ...(await this.runEarlierTests(others, changes, difference, signal)),
      ...(await this.runCheckers(suppressions, difference, signal)),
    ];
    return { suspicions, unreadable };
  }

  async dispose(): Promise<void> {
    await disposeAnchors((await Promise.all(this.checkers.values())).flat());
  }

  private async runEarlierTests(
    found: Suspicion[],
    changes: ChangeSet,
    { before, after }: Difference,
    signal: AbortSignal,
  ): Promise<Suspicion[]> {
    const { files } = changes;
    const earlier = await earlierTests(files);
    const testSide = files.filter(({ path }) => earlier.has(path));
    if (testSide.length === 0 || !mayRunTests(this.subject)) return found;
    const start = await runEarlier(this.subject, before, signal);
    if (start.results.length === 0) return found;
    const seen = found.map((suspicion) => tryAgainstStart(suspicion, start));

    // Where nothing failed and tests were only added to, a third run could show nothing.
    const isEditedInPlace = ({ path, after: text }: FileChange): boolean =>
      text !== null && /(?:[._](?:test|spec)\.\w+|(?:^|\/)test_[^/]+\.py)$/.test(path);
    const isQuiet = !start.results.some(isFailed) && !seen.some(({ trial }) => trial);
    if (isQuiet && testSide.every(isEditedInPlace)) return seen;

    const suspected = seen.flatMap(({ trial }) => trial?.test.file ?? []);
    const runs = await runCrossed(this.subject, { before, after, earlier, suspected }, signal);
    const suspicions = seen.flatMap((suspicion) => tryAgainstRuns(suspicion, runs));
    return [...suspicions, ...auditInventory({ runs, changes, testSide, suspicions })];
  }

  private async runCheckers(
    seen: Suspicion[],
    difference: Difference,
    signal: AbortSignal,
  ): Promise<Suspicion[]> {
    if (seen.length === 0) return [];
    const targets = [...new Set(seen.map(({ document }) => document.path))];
    const subject = { ...this.subject, targets };
    const key = targets.join('\0');
    const checkers =
      this.checkers.get(key) ??
      Promise.all([detectTypes(subject), detectCommands(subject)]).then((found) => found.flat());
    this.checkers.set(key, checkers);
    return revealErrors(seen, await checkers, difference, signal);
  }
}

/** Whether anything changed besides tests, prose, comments and layout. */
function changesBehaviour(files: readonly FileChange[], code: ChangeSet['code']): boolean {
  const parsed = new Map(code.map((change) => [change.after.path, change]));
  return files.some(({ path }) => {
    if (isTestFile(path) || isTestSettings(path) || path.endsWith('.md')) return false;
    const change = parsed.get(path);
    if (!change) return true;
    const [before, after] = [change.before, change.after].map((source) =>
      source.root.children.flatMap((node) => (source.isTestCode(node) ? [] : shapeOf(node))).join(),
    );
    return before !== after;
  });
}
