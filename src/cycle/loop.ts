import { runAnchor } from '../anchors/anchors';
import { ModelError } from '../models/model';
import { messageOf } from '../support/errors';
import { allWhenSettled } from '../support/settle';
import { maxTimerMs } from '../support/time';
import type { Message } from '../trace/events';
import type { Run } from '../trace/run';
import { critique } from './critique';
import { generate } from './generate';
import { Journal, type Listener } from './journal';
import type { Plan } from './plan';
import { endingFor, stopReasonOf, type Stop } from './stop-rules';
import type { Turn } from './turn';

/** Runs a cycle to its end. Whatever stops it, the last event says why. */
export async function runCycle(plan: Plan, cancel: AbortSignal, listener: Listener): Promise<Run> {
  const journal = new Journal(listener);
  const allowedMs = Math.min(Math.ceil(plan.header.bounds.maxSeconds * 1000), maxTimerMs);
  const deadline = AbortSignal.timeout(allowedMs);
  const signal = AbortSignal.any([cancel, deadline]);

  journal.record({ type: 'run-started', ...plan.header });
  const stop = await attemptUntilStop(plan, journal, signal).catch((error: unknown): Stop => {
    if (cancel.aborted) return { stopReason: 'cancelled' };
    if (deadline.aborted) return { stopReason: 'time-budget' };
    const stopReason = error instanceof ModelError ? 'model-error' : 'internal-error';
    return { stopReason, detail: messageOf(error) };
  });
  journal.record({ type: 'run-finished', ...endingFor(plan.header, journal.run, stop) });
  return journal.run;
}

async function attemptUntilStop(plan: Plan, journal: Journal, signal: AbortSignal): Promise<Stop> {
  for (let attempt = 0; ; attempt++) {
    signal.throwIfAborted();
    const turn: Turn = { plan, journal, signal, attempt, ask: journal.askFor(attempt, signal) };
    journal.record({ type: 'attempt-started', attempt });

    const { text, conversation, declined } =
      attempt === 0 ? { text: plan.text } : await generate(turn);
    const criticError = text === undefined ? undefined : await judge(turn, text, conversation);
    journal.record({ type: 'attempt-finished', attempt });

    if (declined !== undefined) return { stopReason: 'model-declined', detail: declined };
    const stopReason = stopReasonOf(plan.header, journal.run);
    // The anchors' word stands without a critic, but nothing more is spent on a broken set-up.
    if (criticError && (!stopReason || stopReason === 'critic-unreadable')) throw criticError;
    if (stopReason) return { stopReason, detail: criticError?.message };
  }
}

/** The critic and the anchors work at the same time, and the critic is handed none of their work. */
async function judge(
  turn: Turn,
  text: string,
  conversation?: readonly Message[],
): Promise<ModelError | undefined> {
  const { plan, journal, attempt, signal } = turn;
  journal.record({ type: 'candidate', attempt, text });

  const review = critique(turn, text, conversation);
  const checks = plan.anchors.map(async (anchor) => {
    const result = await runAnchor(anchor, plan.stateWith(text), signal);
    journal.record({ type: 'anchor-result', attempt, result });
  });
  // No event may follow the end of the run.
  await allWhenSettled<unknown>([...checks, review]);
  return review;
}
