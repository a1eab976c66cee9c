import * as z from 'zod';
import { anything, isFields, lenient, maybeText, textOf } from '../reading/fields';
import type { Recorder } from '../reading/recorder';
import { blocksOf, isText, resultOf } from './blocks';
import type { Reader } from './reader';
import { recordToolItem, responseItemSchema } from './response-items';

const functionSchema = z.object({ name: z.string(), arguments: anything });

const messageSchema = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool', 'function']),
  content: anything,
  /** Cursor wraps the content once more. */
  message: lenient(z.object({ content: anything })),
  tool_calls: lenient(z.array(z.object({ id: maybeText, function: functionSchema }))),
  function_call: lenient(functionSchema),
  tool_call_id: maybeText,
});

/** Records one message in OpenAI's or Anthropic's shape. */
export function recordMessage(recorder: Recorder, record: unknown): void {
  const message = messageSchema.safeParse(record).data;
  if (!message) {
    const item = responseItemSchema.safeParse(record).data;
    if (!item || !(recordToolItem(recorder, item) || item.type === 'reasoning')) recorder.skip();
    return;
  }
  const { role, tool_calls, function_call } = message;
  const content = message.content ?? message.message?.content;
  const blocks = blocksOf(content);
  if (role === 'tool' || role === 'function') {
    recorder.result(message.tool_call_id, { text: textOf(content) });
  } else if (role === 'user') {
    const results = blocks.filter(({ type }) => type === 'tool_result');
    for (const block of results) recorder.result(block.tool_use_id, resultOf(block));
    if (results.length === 0) recorder.prompt(textOf(content));
  } else if (role === 'assistant') {
    for (const block of blocks) {
      if (block.type === 'tool_use') recorder.call(block.id, block.name ?? '', block.input);
      else if (isText(block)) recorder.message(block.text);
    }
    for (const call of tool_calls ?? []) {
      recorder.call(call.id, call.function.name, call.function.arguments);
    }
    if (function_call) recorder.call(undefined, function_call.name, function_call.arguments);
  }
}

/** The messages of a record that holds a whole conversation. */
export function conversationOf(record: unknown): unknown[] | undefined {
  return isFields(record) && Array.isArray(record.messages) ? record.messages : undefined;
}

export const messages: Reader = {
  id: 'messages',
  name: 'plain OpenAI or Anthropic messages',
  recognises: (record) =>
    (conversationOf(record) ?? [record]).some(
      (message) =>
        isFields(message) &&
        (message.role === 'user' || message.role === 'assistant') &&
        ('content' in message || 'message' in message),
    ),
  open: (recorder) => ({
    add(record) {
      const conversation = conversationOf(record);
      if (conversation) recorder.step({ kind: 'session' });
      for (const message of conversation ?? [record]) recordMessage(recorder, message);
    },
  }),
};
