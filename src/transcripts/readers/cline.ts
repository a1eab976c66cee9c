import { isFields, tagged, textOf, type Fields } from '../reading/fields';
import type { Recorder } from '../reading/recorder';
import { blocksOf, isText, resultOf } from './blocks';
import { ClineUiReading, uiMessageSchema } from './cline-ui';
import { conversationOf } from './messages';
import type { Reader } from './reader';

const xmlTool =
  /<(execute_command|write_to_file|apply_diff|replace_in_file|insert_content|search_and_replace|attempt_completion|read_file|list_files|search_files|list_code_definition_names|codebase_search|use_mcp_tool|browser_action|ask_followup_question|update_todo_list|new_task|switch_mode)>/;
const xmlArguments = ['command', 'path', 'content', 'diff', 'result'];
const resultHeading = /^\[\w+[^\n]{0,2000}?\] Result:/;

/** Older versions write each call as XML in the reply, and its result as the user's text. */
function addReply(recorder: Recorder, reply: string): void {
  const thinking = tagged(reply, 'thinking');
  const text = thinking === undefined ? reply : reply.replace(thinking, '');
  const call = xmlTool.exec(text);
  recorder.message(text.slice(0, call?.index));
  if (!call?.[1]) return;
  const body = text.slice(call.index);
  const args = Object.fromEntries(xmlArguments.map((name) => [name, tagged(body, name)?.trim()]));
  recorder.closeCalls();
  recorder.call(undefined, call[1], args);
}

function addUserMessage(recorder: Recorder, content: unknown): void {
  const blocks = blocksOf(content).filter(({ text }) => !text?.startsWith('<environment_details>'));
  const results = blocks.filter(({ type }) => type === 'tool_result');
  for (const block of results) recorder.result(block.tool_use_id, resultOf(block));
  const text = textOf(blocks);
  const heading = resultHeading.exec(text)?.[0];
  if (heading !== undefined && results.length === 0) {
    recorder.result(undefined, { text: text.slice(heading.length).trim() });
  }
  const isFromUser = results.length === 0 && heading === undefined && !text.startsWith('[ERROR]');
  const said = tagged(text, 'feedback') ?? tagged(text, 'user_message');
  const isAnswer = said !== undefined && /provided (?:the following )?feedback|^<user_m/.test(text);
  if (isFromUser || isAnswer) recorder.prompt((said ?? tagged(text, 'task') ?? text).trim());
}

function addMessage(recorder: Recorder, message: unknown): void {
  if (!isFields(message)) return recorder.skip();
  if (message.role === 'user') return addUserMessage(recorder, message.content);
  if (message.role !== 'assistant') return recorder.skip();
  for (const block of blocksOf(message.content)) {
    if (block.type === 'tool_use') recorder.call(block.id, block.name ?? '', block.input);
    else if (isText(block)) addReply(recorder, block.text ?? '');
  }
}

function isSdkSession(record: Fields): boolean {
  return 'version' in record && 'sessionId' in record && conversationOf(record) !== undefined;
}

export const cline: Reader = {
  id: 'cline-roo',
  name: 'Cline and Roo',
  recognises: (record) =>
    isFields(record) &&
    (isSdkSession(record) ||
      ('ts' in record && uiMessageSchema.safeParse(record).success) ||
      (record.role === 'user' && /^<environment_details>/m.test(textOf(record.content)))),
  open(recorder) {
    const ui = new ClineUiReading(recorder);
    return {
      add(record) {
        if (isFields(record) && ('say' in record || 'ask' in record)) return ui.add(record);
        for (const message of conversationOf(record) ?? [record]) addMessage(recorder, message);
      },
      finish: () => ui.finish(),
    };
  },
};
