import * as z from 'zod';
import { UserError } from '../support/errors';
import { formatJsonLines, parseJsonLines } from '../support/json-lines';
import type { TraceEvent } from '../trace/events';
import { labelFormat, labelSchema, type Label } from '../trace/labels';
import { isLabelLine, traceOf, type ParsedTrace } from '../trace/parse';

export interface LabelledTrace extends ParsedTrace {
  labels: Label[];
}

const lineSchema = z.object({ format: z.number(), label: labelSchema });
const newerLineSchema = z.object({ format: z.number().gt(labelFormat) });

/** A trace to hand to someone: its events, and then a line for each label. */
export function formatLabelledTrace(
  events: readonly TraceEvent[],
  labels: readonly Label[],
): string {
  const lines = labels.map((label) => ({ type: 'label', format: labelFormat, label }));
  return formatJsonLines([...events, ...lines]);
}

/** Reads any trace. A file may speak only for its own run, so labels of others are skipped. */
export function parseLabelledTrace(text: string, name: string): LabelledTrace {
  const records = parseJsonLines(text);
  const { events } = traceOf(records, name);
  const run = events.find((event) => event.type === 'run-started')?.id;
  const lines = records.filter(isLabelLine);
  if (lines.some((line) => newerLineSchema.safeParse(line).success)) {
    throw new UserError(`${name} has labels from a newer Falsepass. Update Falsepass to open it.`);
  }
  const labels = lines
    .flatMap((record) => lineSchema.safeParse(record).data?.label ?? [])
    .filter((label) => label.run === run);
  return { events, labels, skipped: records.length - events.length - labels.length };
}
