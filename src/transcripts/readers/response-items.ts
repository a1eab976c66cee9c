import * as z from 'zod';
import { anything, maybeText, textOf } from '../reading/fields';
import type { Recorder } from '../reading/recorder';

/** An item of OpenAI's Responses API, which is also what Codex stores. */
export const responseItemSchema = z.object({
  type: z.string(),
  role: maybeText,
  phase: maybeText,
  content: anything,
  name: maybeText,
  call_id: maybeText,
  arguments: anything,
  input: anything,
  action: anything,
  output: anything,
});
export type ResponseItem = z.infer<typeof responseItemSchema>;

/** Records an item that calls a tool or answers a call, and says whether it was one. */
export function recordToolItem(recorder: Recorder, item: ResponseItem): boolean {
  if (item.type.endsWith('_call_output')) {
    recorder.result(item.call_id, { text: textOf(item.output) });
  } else if (item.type.endsWith('_call')) {
    const args = item.arguments ?? item.input ?? item.action;
    recorder.call(item.call_id, item.name ?? item.type, args);
  } else {
    return false;
  }
  return true;
}
