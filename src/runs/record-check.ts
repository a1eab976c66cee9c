import { Journal } from '../cycle/journal';
import { outcomeOfVerdict } from '../cycle/stop-rules';
import { messageOf } from '../support/errors';
import { listOf } from '../support/text';
import { traceFormat } from '../trace/events';
import { resolveCommit } from '../workspace/git';
import { newRunId } from '../workspace/trace-store';
import { baseOf, checkAgainst } from './check';
import { startRecording, type SavedRun } from './recording';
import type { CheckRequest, Observer } from './requests';

/** A check as a run of one attempt, so that it shows on the timeline and in the history. */
export async function recordCheck(request: CheckRequest, observer: Observer): Promise<SavedRun> {
  const { root } = request.project;
  const [base, commit] = await Promise.all([baseOf(request), resolveCommit(root)]);
  const id = newRunId();
  const { trace, listener } = startRecording(root, id, observer);
  const journal = new Journal(listener);
  journal.record({
    type: 'run-started',
    format: traceFormat,
    id,
    origin: 'check',
    title: listOf(request.files) || (base ? 'Working changes' : 'Whole project'),
    files: [...request.files],
    sources: [...(request.sources ?? [])],
    mode: 'anchored',
    commit,
    base: base?.revision,
  });
  journal.record({ type: 'attempt-started', attempt: 0 });
  try {
    const { verdict } = await checkAgainst(base, request, observer.signal, (result) => {
      journal.record({ type: 'anchor-result', attempt: 0, result });
    });
    journal.record({ type: 'attempt-finished', attempt: 0 });
    const outcome = outcomeOfVerdict[verdict];
    journal.record({ type: 'run-finished', outcome, stopReason: 'checked', best: 0 });
  } catch (error) {
    const ending = observer.signal.aborted
      ? ({ outcome: 'cancelled', stopReason: 'cancelled' } as const)
      : ({ outcome: 'error', stopReason: 'internal-error', detail: messageOf(error) } as const);
    journal.record({ type: 'run-finished', ...ending });
  }
  return { run: journal.run, trace };
}
