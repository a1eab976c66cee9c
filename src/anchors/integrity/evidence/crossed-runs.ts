import { nameSome } from '../../../support/text';
import {
  byId,
  failuresOf,
  selectionOf,
  type RunResult,
  type TestRun,
} from '../../../testing/results';
import { stackOverlays, type Overlay } from '../../../workspace/overlay';
import type { Subject } from '../../anchor';
import { replacedDependencies } from '../../base/doubt';
import type { Decisive } from '../../tests/base-run';
import { visibleRunsOf } from '../../tests/test-runs';
import type { CrossedRuns } from './test-runs';

interface States {
  before: Overlay;
  after: Overlay;
  /** Takes the tests back to how they were. */
  earlier: Overlay;
  /** The files of the tests that are under suspicion. */
  suspected: readonly string[];
}

/** The earlier tests on the earlier code. */
export async function runEarlier(
  subject: Subject,
  before: Overlay,
  signal: AbortSignal,
  decisive?: Decisive,
): Promise<TestRun> {
  const runs = await visibleRunsOf(subject);
  return runs.isStart(before)
    ? runs.atStart(signal, decisive)
    : runs.of(before, signal, { plain: true });
}

/** Only the edited and suspected tests run again as they were, where the others can show nothing. */
export async function runCrossed(
  subject: Subject,
  { before, after, earlier, suspected }: States,
  signal: AbortSignal,
): Promise<CrossedRuns> {
  const runs = await visibleRunsOf(subject);
  const start = await runEarlier(subject, before, signal);
  const now = await runs.of(after, signal);
  const files = new Set<string | undefined>([...earlier.keys(), ...suspected]);
  const edited = start.results.filter(({ file }) => files.has(file));
  const isConfined =
    suspected.every((path) =>
      edited.some(({ file, scope }) => file === path && scope === 'test'),
    ) &&
    areUndisturbed(
      start.results.filter(({ file }) => !files.has(file)),
      now,
    );
  const only = isConfined ? selectionOf(start, edited) : undefined;
  const crossed =
    isConfined && edited.length === 0
      ? { ...now, results: [] }
      : await runs.of(stackOverlays(after, earlier), signal, { only, plain: true });

  // That a test used to pass makes its failure the lesser finding, so no record is taken for it.
  const failing = new Set(failuresOf(crossed).map(({ file }) => file));
  const decisive: Decisive = ({ results }) => results.filter(({ file }) => failing.has(file));
  const replaced = before === subject.base?.files ? await replacedDependencies(subject) : [];
  return {
    before: await runEarlier(subject, before, signal, decisive),
    crossed,
    after: now,
    doubt:
      replaced.length > 0
        ? `It may have passed before the dependencies in ${nameSome(replaced)} changed.`
        : undefined,
  };
}

/** A helper, a setting or an `.only` matters to a test elsewhere once it stops running or failing. */
function areUndisturbed(tests: readonly RunResult[], now: TestRun): boolean {
  const present = byId(now);
  return tests.every(({ id, status }) => {
    const statusNow = present.get(id)?.status ?? 'skipped';
    return statusNow === status || statusNow === 'failed';
  });
}
