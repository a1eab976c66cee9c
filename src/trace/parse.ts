import * as z from 'zod';
import { UserError } from '../support/errors';
import { parseJsonLines } from '../support/json-lines';
import { eventBodySchema, traceFormat, type TraceEvent } from './events';

export interface ParsedTrace {
  events: TraceEvent[];
  /** Lines that were half written, damaged, or of a kind that this version does not know. */
  skipped: number;
}

const stampSchema = z.object({ at: z.number() });
/** An exported trace carries its reviewers' labels after its events. */
const labelLineSchema = z.object({ type: z.literal('label') });
const openingSchema = z.object({ type: z.literal('run-started'), format: z.number() });

/** Reads the JSON Lines of a trace. `name` is for messages. */
export function parseTrace(text: string, name: string): ParsedTrace {
  const records = parseJsonLines(text).filter(
    (record) => !labelLineSchema.safeParse(record).success,
  );
  const opening = openingSchema.safeParse(records[0]);
  if (opening.success && opening.data.format > traceFormat) {
    throw new UserError(
      `${name} has trace format ${opening.data.format}, and this Falsepass reads up to ` +
        `${traceFormat}. Update Falsepass to open it.`,
    );
  }
  const events = records.flatMap((record) => parseEvent(record) ?? []);
  if (events[0]?.type !== 'run-started') throw new UserError(`${name} is not a Falsepass trace.`);
  return { events, skipped: records.length - events.length };
}

export function parseEvent(record: unknown): TraceEvent | undefined {
  const body = eventBodySchema.safeParse(record);
  const stamp = stampSchema.safeParse(record);
  return body.success && stamp.success ? { ...body.data, ...stamp.data } : undefined;
}
