import { join } from 'node:path';
import { UserError } from '../support/errors';
import { hashOf } from '../support/hash';
import type { Target } from '../trace/events';
import type { Run } from '../trace/run';
import { bestAttempt } from '../trace/summary';
import { readOrStartFile, writeTextFile } from '../workspace/edit-file';
import { staysInside } from '../workspace/project';
import { detectEncoding, plainUtf8, readBytes } from '../workspace/text-file';
import { appendEvent, readTraceText } from '../workspace/trace-store';
import type { SavedRun } from './recording';

/** A trace may come from anyone, so the path in it is checked before it is used. */
export function targetIn(root: string, { header: { target } }: Run): Target {
  if (!target) throw new UserError('This trace is not a cycle on one file.');
  if (!staysInside(root, target.path)) {
    throw new UserError(`The trace's file, ${target.path}, is outside the project ${root}.`);
  }
  return target;
}

/** Writes the attempt that passed, in the file's own encoding, all at once or not at all. */
export async function applyPassed(root: string, { run, trace }: SavedRun): Promise<void> {
  const { path, hash } = targetIn(root, run);
  const best = bestAttempt(run);
  if (run.end?.outcome !== 'passed' || best?.text === undefined) {
    throw new UserError('No attempt of this run passed, so there is nothing to apply.');
  }
  const { redacted, baseline = run.attempts[0]?.text ?? '' } = run.header;
  if (redacted || hashOf(baseline) !== hash) {
    throw new UserError('The text in this trace was redacted or edited, so it cannot be applied.');
  }
  const { text, encoding } = await readOrStartFile(join(root, path));
  if (text === best.text) return;
  if (hashOf(text) !== hash) {
    throw new UserError(
      `${path} has changed since the run began, so it was left alone. The attempt is in ${trace}.`,
    );
  }
  await writeTextFile(join(root, path), { text: best.text, encoding });
  await readyForAppending(trace);
  appendEvent(trace, { type: 'applied', attempt: best.index, at: Date.now() });
}

/** An editor may have saved the trace as UTF-16, or without its last line ending. */
async function readyForAppending(trace: string): Promise<void> {
  const bytes = await readBytes(trace, Infinity);
  if (bytes.at(-1) === 0x0a && !detectEncoding(bytes).name.startsWith('utf16')) return;
  const text = `${(await readTraceText(trace)).trimEnd()}\n`;
  await writeTextFile(trace, { text, encoding: plainUtf8 });
}
