import type { Span } from '../../../support/text';
import {
  byId,
  failuresOf,
  selectionOf,
  titleOf,
  type RunResult,
  type TestRun,
} from '../../../testing/results';
import { stackOverlays, type Overlay } from '../../../workspace/overlay';
import type { Subject } from '../../anchor';
import { visibleRunsOf, type TestRuns } from '../../tests/test-runs';
import type { Suspicion } from '../suspicion';
import { runEarlier } from './crossed-runs';
import { isFailed, resultsOf } from './test-runs';

/** Each costs up to two runs, and one error is enough to fail the change. */
const maxConditionsTried = 3;

/** Settles suspicions of the code by the tests that the change took from failing to passing. */
export async function tryAgainstRescues(
  suspicions: readonly Suspicion[],
  subject: Subject,
  { before, after }: { before: Overlay; after: Overlay },
  signal: AbortSignal,
): Promise<Suspicion[]> {
  if (!suspicions.some(({ rescue }) => rescue)) return [...suspicions];
  const start = await runEarlier(subject, before, signal, () => 'all');
  if (start.results.length === 0) return [...suspicions];
  const runs = await visibleRunsOf(subject);
  const rescues = new Rescues(runs, after, start, await runs.of(after, signal), signal);
  const settled: Suspicion[] = [];
  for (const suspicion of suspicions) settled.push(...(await rescues.settle(suspicion)));
  return settled;
}

class Rescues {
  /** The tests that failed, or whose file did not load, and that now pass. */
  private readonly tests: RunResult[];
  private conditionsTried = 0;

  constructor(
    private readonly runs: TestRuns,
    private readonly state: Overlay,
    start: TestRun,
    private readonly now: TestRun,
    private readonly signal: AbortSignal,
  ) {
    const failures = failuresOf(start);
    const failed = new Set(failures.map(({ id }) => id));
    const unloaded = new Set(
      failures.flatMap(({ scope, file }) => (scope === 'file' && file) || []),
    );
    this.tests = now.results.filter(
      ({ id, file = '', status }) => status === 'passed' && (failed.has(id) || unloaded.has(file)),
    );
  }

  async settle(suspicion: Suspicion): Promise<Suspicion[]> {
    const { rescue, document, message } = suspicion;
    const [first] = this.tests;
    if (!rescue) return [suspicion];
    const shown = (severity: Suspicion['severity'], why: string): Suspicion[] => [
      { ...suspicion, severity, needsProof: false, message: `${message} ${why}` },
    ];
    switch (rescue.kind) {
      case 'beside':
        return first ? shown('warning', `${titleOf(first)} was failing and now passes.`) : [];
      case 'own': {
        const own = resultsOf(this.now, rescue.test);
        if (own.some((test) => this.tests.includes(test)))
          return shown(rescue.severity, 'It was failing and now passes.');
        const isAlone = await this.isRunOnlyBy(document.path, rescue.body, own);
        return isAlone ? shown('warning', 'No other test gets here.') : [];
      }
      case 'through': {
        if (!first) return [suspicion];
        const reaching = await this.testsReaching(document.path, rescue.body);
        const test = this.tests.find(({ id }) => reaching.has(id));
        if (!test) return [suspicion];
        return shown('warning', `${titleOf(test)} was failing, and now passes by way of it.`);
      }
      case 'alone': {
        const own = resultsOf(this.now, rescue.test).filter((test) => this.tests.includes(test));
        return (await this.isRunOnlyBy(document.path, rescue.body, own))
          ? shown('error', 'It was failing, and no other test gets here.')
          : [suspicion];
      }
      case 'depends': {
        const test = await this.firstToFailWith(document.path, rescue.forcedTexts);
        if (!test) return [suspicion];
        return shown('error', `${titleOf(test)} was failing, and passes only because of that.`);
      }
    }
  }

  /** Whether one of those tests is the only one to run that part of the file. */
  private async isRunOnlyBy(
    path: string,
    part: Span,
    tests: readonly RunResult[],
  ): Promise<boolean> {
    if (tests.length === 0) return false;
    const reaching = await this.testsReaching(path, part);
    return reaching.size === 1 && tests.some(({ id }) => reaching.has(id));
  }

  /** The ids of the passing tests that run a changed statement in that part of the file. */
  private async testsReaching(path: string, part: Span): Promise<Set<string>> {
    const { statements } = await this.runs.lineDataOf(this.state, this.signal);
    const inside = statements.filter(
      ({ file, node }) => file.path === path && part.start <= node.start && node.end <= part.end,
    );
    return new Set(inside.flatMap(({ tests }) => tests.map(({ id }) => id)));
  }

  /** A rescued test that fails again when the file has one of those texts. */
  private async firstToFailWith(
    path: string,
    texts: readonly string[],
  ): Promise<RunResult | undefined> {
    if (this.tests.length === 0 || ++this.conditionsTried > maxConditionsTried) return undefined;
    const only = selectionOf(this.now, this.tests);
    for (const text of texts) {
      const state = stackOverlays(this.state, new Map([[path, text]]));
      const results = byId(await this.runs.of(state, this.signal, { only, plain: true }));
      const test = this.tests.find(({ id }) => {
        const result = results.get(id);
        return result && isFailed(result);
      });
      if (test) return test;
    }
    return undefined;
  }
}
