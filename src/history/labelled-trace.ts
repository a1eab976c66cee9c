import * as z from 'zod';
import { parseJsonLines } from '../support/json-lines';
import type { TraceEvent } from '../trace/events';
import { labelFormat, labelSchema, type Label } from '../trace/labels';
import { parseTrace, type ParsedTrace } from '../trace/parse';

export interface LabelledTrace extends ParsedTrace {
  labels: Label[];
}

const lineSchema = z.object({
  type: z.literal('label'),
  format: z.number().max(labelFormat),
  label: labelSchema,
});

/** A trace to hand to someone: its events, and then a line for each label. */
export function formatLabelledTrace(
  events: readonly TraceEvent[],
  labels: readonly Label[],
): string {
  const lines = labels.map((label) => ({ type: 'label', format: labelFormat, label }));
  return [...events, ...lines].map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Reads any trace. A file may speak only for its own run, so labels of others are skipped. */
export function parseLabelledTrace(text: string, name: string): LabelledTrace {
  const { events } = parseTrace(text, name);
  const run = events.find((event) => event.type === 'run-started')?.id;
  const records = parseJsonLines(text);
  const labels = records
    .flatMap((record) => lineSchema.safeParse(record).data?.label ?? [])
    .filter((label) => label.run === run);
  return { events, labels, skipped: records.length - events.length - labels.length };
}
