import { continuationOf } from '../../history/continuation';
import { UserError } from '../../support/errors';
import type { Offer } from '../../trace/headline';
import type { Run } from '../../trace/run';
import { bestAttempt } from '../../trace/summary';
import type { ShownRun } from '../timeline/shown-run';
import { openDocument, reopen, type Place, type Target } from '../workspace/place';
import { startCycle, type Wish } from './start-cycle';
import { runWithNewTest } from './write-test';

/** Takes up one of the next steps that a finished run offers. */
export async function followUp(
  shown: ShownRun,
  place: Place,
  offer: Exclude<Offer, 'apply'>,
): Promise<void> {
  const { run, context } = shown;
  const target = await targetAgain(run, place);
  const { id, task, sources, base, baseTests } = run.header;
  const text = target.document.getText();
  const { extraFiles } = context;
  // The selection holds only for the text that it was made in.
  const range = text === run.attempts[0]?.text ? run.header.target?.range : undefined;
  const wish: Wish = { text, range, task, sources, base, baseTests, extraFiles, parent: { id } };

  switch (offer) {
    case 'repair-with-base-tests':
      return startCycle(target, { ...wish, baseTests: true });
    case 'write-test':
      return runWithNewTest(target, wish);
    case 'retry-with-critique':
      return startCycle(target, { ...wish, ...fromCritique(run) });
  }
}

async function targetAgain({ header }: Run, place: Place): Promise<Target> {
  if (!header.target) throw new UserError('Open the file to repair, and run a cycle on it.');
  const { path } = header.target;
  const document = await openDocument(place, path);
  return { path, document, place: await reopen(place) };
}

/** Goes on from the attempt that the critic objected to, whether or not it has been applied. */
function fromCritique(run: Run): Wish {
  const reasons = bestAttempt(run)?.review?.reasons.join('\n');
  const critique = reasons || 'A reviewer rejected this, and gave no reason.';
  return { ...goingOnFrom(run), critique };
}

/** Once an attempt has been applied, it is the text that the user's own edits grow from. */
export function goingOnFrom(run: Run, attempt?: number): Wish {
  const continuation = continuationOf(run, attempt);
  const { text, baseline, parent } = continuation;
  return { ...continuation, original: run.applied === parent?.attempt ? text : baseline };
}
