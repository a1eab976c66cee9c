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
      return startCycle(target, { ...wish, ...fromCritique(shown, text) });
  }
}

async function targetAgain({ header }: Run, place: Place): Promise<Target> {
  if (!header.target) throw new UserError('Open the file to repair, and run a cycle on it.');
  const { path } = header.target;
  const document = await openDocument(place, path);
  return { path, document, place: await reopen(place) };
}

/** Goes on from the attempt that the critic objected to, whether or not it has been applied. */
function fromCritique({ run, context }: ShownRun, current: string): Wish {
  const best = bestAttempt(run);
  const [start] = run.attempts;
  if (best?.text === undefined || start?.text === undefined) {
    throw new UserError('This run has no attempt to go on from.');
  }
  const range = run.header.target?.range;
  return {
    text: best.text,
    range: range && { start: range.start, end: range.end + best.text.length - start.text.length },
    critique: best.review?.reasons.join('\n') || 'A reviewer rejected this, and gave no reason.',
    original: current === best.text ? current : (context.original ?? start.text),
    parent: { id: run.header.id, attempt: best.index },
  };
}
