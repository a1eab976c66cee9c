import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseLabelledTrace } from '../history/labelled-trace';
import { labelsOfRun } from '../history/labels';
import { UserError } from '../support/errors';
import type { TraceEvent } from '../trace/events';
import { foldRun } from '../trace/fold';
import { writeTextFile } from '../workspace/edit-file';
import { plainUtf8 } from '../workspace/text-file';
import { readTraceText } from '../workspace/trace-store';
import { formats, type FormatName, type Shared } from './formats';
import { redact } from './redact';

export interface ExportRequest {
  trace: string;
  /** The project whose reviewers' labels go along. */
  root?: string;
  outputs: readonly { format: FormatName; path: string }[];
  /** Keeps keys, token-like strings and home paths. */
  unredacted?: boolean;
}

export async function exportTrace(request: ExportRequest): Promise<void> {
  const { trace, root, outputs, unredacted } = request;
  if (outputs.some(({ path }) => resolve(path) === resolve(trace))) {
    throw new UserError('An export cannot replace the trace that it is made from.');
  }
  const read = parseLabelledTrace(await readTraceText(trace), trace);
  const stored = root ? await labelsOfRun(root, foldRun(read.events).header.id) : [];
  const all = new Map([...read.labels, ...stored].map((label) => [label.id, label]));
  const whole = { events: read.events, labels: [...all.values()] };
  const { events, labels } = unredacted ? whole : redactTrace(whole);

  const shared = { run: foldRun(events), events, labels };
  for (const { format, path } of outputs) {
    const text = await formats[format].render(shared);
    await writeTextFile(path, { text: text.toWellFormed(), encoding: plainUtf8 });
  }
}

/** The header says where a candidate was changed, so that no mask is ever applied to a file. */
function redactTrace(whole: Omit<Shared, 'run'>): Omit<Shared, 'run'> {
  const { events, labels } = redact(whole);
  if (isDeepStrictEqual(candidatesIn(events), candidatesIn(whole.events)))
    return { events, labels };
  const marked = events.map((event) =>
    event.type === 'run-started' ? { ...event, redacted: true } : event,
  );
  return { events: marked, labels };
}

function candidatesIn(events: readonly TraceEvent[]): string[] {
  return events.flatMap((event) => (event.type === 'candidate' ? event.text : []));
}
