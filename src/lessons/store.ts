import * as z from 'zod';
import { dataPath, ensureDataFolder } from '../workspace/data-folder';
import { RecordLog } from '../workspace/record-log';

const lessonFormat = 1;

const failureSchema = z.object({
  type: z.literal('failure'),
  at: z.number(),
  id: z.string(),
  run: z.string(),
  /** What was being worked on: a file, a task or a transcript. */
  input: z.string(),
  /** Of the input's text, so that a copy under another name is not another input. */
  inputHash: z.string().optional(),
  /** Absent for a text that no model of ours wrote. */
  model: z.string().optional(),
  language: z.string().optional(),
  anchor: z.string(),
  category: z.string(),
  message: z.string(),
  evidence: z.string().optional(),
});
export type Failure = z.infer<typeof failureSchema>;

/** A mark names one of a lesson's failures, so it survives a change in how they are grouped. */
const mark = z.object({ at: z.number(), lesson: z.string() });

const entrySchema = z.discriminatedUnion('type', [
  failureSchema,
  mark.extend({ type: z.literal('used') }),
  mark.extend({ type: z.literal('pinned'), pinned: z.boolean() }),
  mark.extend({ type: z.literal('worded'), text: z.string(), model: z.string().optional() }),
  z.object({ type: z.literal('dismissed'), at: z.number(), failures: z.array(z.string()) }),
]);
export type Entry = z.infer<typeof entrySchema>;

function logOf(root: string): RecordLog<Entry> {
  return new RecordLog(dataPath(root, 'lessons.jsonl'), lessonFormat, entrySchema);
}

/** The raw failures and what people have done about them. Lessons are worked out from these. */
export function readEntries(root: string): Promise<Entry[]> {
  return logOf(root).read();
}

export async function addEntries(root: string, entries: readonly Entry[]): Promise<void> {
  ensureDataFolder(root);
  await logOf(root).append(entries);
}
