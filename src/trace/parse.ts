import * as z from 'zod';
import { UserError } from '../support/errors';
import { parseJsonLines } from '../support/json-lines';
import { eventBodySchema, traceFormat, type TraceEvent } from './events';

export interface ParsedTrace {
  events: TraceEvent[];
  /** Lines that were half written, damaged, or of a kind that this version does not know. */
  skipped: number;
}

const openingSchema = z.object({ type: z.literal('run-started'), format: z.number() });

/** Reads the JSON Lines of a trace. `name` is for messages. */
export function parseTrace(text: string, name: string): ParsedTrace {
  return traceOf(parseJsonLines(text), name);
}

export function traceOf(lines: readonly unknown[], name: string): ParsedTrace {
  const records = lines.filter((record) => !isLabelLine(record));
  const opening = openingSchema.safeParse(records[0]);
  if (opening.success && opening.data.format > traceFormat) {
    throw new UserError(
      `${name} has trace format ${opening.data.format}, and this Falsepass reads up to ` +
        `${traceFormat}. Update Falsepass to open it.`,
    );
  }
  const events = records.map(parseEvent).filter((event) => event !== undefined);
  if (events[0]?.type !== 'run-started') {
    throw new UserError(`${name} is not a Falsepass trace: its first line does not start a run.`);
  }
  return { events, skipped: records.length - events.length };
}

/** An exported trace carries its reviewers' labels after its events. */
export function isLabelLine(record: unknown): boolean {
  return fieldOf(record, 'type') === 'label';
}

function parseEvent(record: unknown): TraceEvent | undefined {
  const body = eventBodySchema.safeParse(record).data;
  const at = fieldOf(record, 'at');
  return body && typeof at === 'number' && Number.isFinite(at)
    ? Object.assign(body, { at })
    : undefined;
}

/** A schema that fails builds a whole error, which is too slow to do for every line. */
function fieldOf(record: unknown, name: string): unknown {
  return (record as Record<string, unknown> | null | undefined)?.[name];
}
