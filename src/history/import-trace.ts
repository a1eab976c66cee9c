import { join } from 'node:path';
import { UserError } from '../support/errors';
import { hashOf } from '../support/hash';
import { foldRun } from '../trace/fold';
import type { Run } from '../trace/run';
import { ensureDataFolder } from '../workspace/data-folder';
import { writeTextFile } from '../workspace/edit-file';
import { plainUtf8 } from '../workspace/text-file';
import { loadHistory, type StoredRun } from './history';
import { formatLabelledTrace, type LabelledTrace } from './labelled-trace';
import { mergeLabels } from './labels';
import { importedFolder } from './layout';

export interface Imported {
  id: string;
  trace: string;
  /** The history did not have the run before. */
  isNew: boolean;
  labelsAdded: number;
}

/** Adds a run to the history and merges its labels. The project's own record is never replaced. */
export async function importTrace(
  root: string,
  { events, labels }: Pick<LabelledTrace, 'events' | 'labels'>,
): Promise<Imported> {
  const run = foldRun(events);
  const { id } = run.header;
  const known = (await loadHistory(root)).runs.find((stored) => stored.id === id);
  if (known && !isSameRun(known, run)) {
    throw new UserError(`The history already has a different run with the id ${id}.`);
  }
  const trace = known?.trace ?? join(ensureDataFolder(root, importedFolder), fileNameOf(id));
  if (!known || (known.imported && goesFurther(run, known))) {
    const text = formatLabelledTrace(events, []);
    await writeTextFile(trace, { text, encoding: plainUtf8 });
  }
  return { id, trace, isNew: !known, labelsAdded: (await mergeLabels(root, labels)).length };
}

/** An audit of a transcript that has no times starts afresh whenever it is repeated. */
function isSameRun(known: StoredRun, { header, startedAt }: Run): boolean {
  return (
    known.origin === header.origin && (known.startedAt === startedAt || known.origin === 'audit')
  );
}

function goesFurther({ end, attempts }: Run, known: StoredRun): boolean {
  const hasEnded = known.outcome === 'unfinished' && end !== undefined;
  return hasEnded || attempts.length > known.attempts.length;
}

/** An id comes from a stranger, so only one of our own shape becomes a file's name. */
function fileNameOf(id: string): string {
  return `${/^(?:\d{8}-\d{6}|audit)-[\da-f]{8,16}$/.test(id) ? id : hashOf(id)}.jsonl`;
}
