import { win32 } from 'node:path';
import * as z from 'zod';
import {
  anything,
  fieldsOf,
  firstText,
  isFields,
  lenient,
  maybeFlag,
  maybeList,
  maybeNumber,
  maybeText,
  textOf,
} from '../reading/fields';
import type { Recorder } from '../reading/recorder';
import { actionOf, type Action } from '../reading/tools';
import { applyChange } from './change-log';
import type { Reader } from './reader';

const toolCallSchema = z.object({ id: z.string(), name: z.string(), arguments: anything });

const requestSchema = z.object({
  message: anything,
  timestamp: maybeNumber,
  response: maybeList,
  result: lenient(
    z.object({
      metadata: z.object({
        toolCallRounds: lenient(z.array(z.object({ toolCalls: z.array(toolCallSchema) }))),
        toolCallResults: lenient(z.record(z.string(), z.unknown())),
      }),
    }),
  ),
});
type Request = z.infer<typeof requestSchema>;

const terminalSchema = z.object({
  command: maybeText,
  commandLine: lenient(
    z.object({ original: maybeText, toolEdited: maybeText, userEdited: maybeText }),
  ),
  terminalCommandState: lenient(z.object({ exitCode: maybeNumber })),
  terminalCommandOutput: anything,
  isBackground: maybeFlag,
});

const partSchema = z.object({
  kind: maybeText,
  value: anything,
  content: anything,
  toolId: maybeText,
  isConfirmed: anything,
  toolSpecificData: lenient(terminalSchema),
  uri: lenient(z.object({ path: z.string() })),
  inlineReference: anything,
});
type Part = z.infer<typeof partSchema>;

/** A call as the model made it, with the answer that the model saw. */
interface ModelCall {
  name: string;
  action: Action;
  text: string;
}

function addRequest(recorder: Recorder, request: Request): void {
  recorder.circumstances.time = request.timestamp ?? undefined;
  recorder.prompt(textOf(request.message));
  const calls = modelCallsOf(request);
  const parts = (request.response ?? []).flatMap((part) => partSchema.safeParse(part).data ?? []);
  let text = '';
  for (const part of parts) {
    if (part.kind === 'toolInvocationSerialized' || part.kind?.endsWith('EditGroup')) {
      recorder.message(withoutStrayFences(text));
      text = '';
      addToolPart(recorder, part, calls);
    } else {
      text += wordsOf(part);
    }
  }
  // Some exports show no tools in the response; the model's own calls are then all there is.
  if (!parts.some(({ toolId, uri }) => toolId ?? uri)) {
    for (const call of calls) recorder.exchange(call.action, call);
  }
  recorder.message(withoutStrayFences(text));
}

function modelCallsOf({ result }: Request): ModelCall[] {
  const { toolCallRounds, toolCallResults } = result?.metadata ?? {};
  return (toolCallRounds ?? [])
    .flatMap(({ toolCalls }) => toolCalls)
    .map(({ id, name, arguments: args }) => ({
      name,
      action: actionOf(name, fieldsOf(args)),
      text: textOf(toolCallResults?.[id]),
    }));
}

function addToolPart(recorder: Recorder, part: Part, calls: ModelCall[]): void {
  const take = (isMatch: (call: ModelCall) => boolean): ModelCall | undefined => {
    const index = calls.findIndex(isMatch);
    return index === -1 ? undefined : calls.splice(index, 1)[0];
  };
  const { commandLine, command, ...terminal } = part.toolSpecificData ?? {};
  const asked = commandLine?.original ?? command;
  if (part.uri) {
    const { path } = part.uri;
    const call = take(({ action }) => action.kind === 'edit' && action.edits[0]?.path === path);
    recorder.exchange(call?.action ?? { kind: 'edit', edits: [{ path }] }, { text: '' });
  } else if (asked) {
    const call = take(({ action }) => action.kind === 'run' && action.command === asked);
    if (wasDeclined(part)) return;
    const text = textOf(terminal.terminalCommandOutput) || (call?.text ?? '');
    const exitCode = terminal.terminalCommandState?.exitCode;
    const ran = commandLine?.userEdited ?? commandLine?.toolEdited ?? asked;
    const isUnknown = text === '' && typeof exitCode !== 'number';
    const interrupted = terminal.isBackground === true || isUnknown;
    recorder.exchange({ kind: 'run', command: ran }, { text, exitCode, interrupted });
  } else {
    const action = actionOf(part.toolId ?? '', {});
    const call = take(({ name }) => action.kind === 'run' && /run_?tests/i.test(name));
    recorder.exchange(call?.action ?? action, { text: call?.text ?? '' });
  }
}

/** Confirmation kinds 0 and 5 are "denied" and "skipped". */
function wasDeclined({ isConfirmed }: Part): boolean {
  const kind = isFields(isConfirmed) ? isConfirmed.type : isConfirmed;
  return kind === false || kind === 0 || kind === 5;
}

function wordsOf({ kind, value, content, inlineReference }: Part): string {
  if (!kind || kind === 'markdownContent') return textOf(value ?? content);
  if (!isFields(inlineReference)) return '';
  return `\`${win32.basename(firstText(inlineReference, 'name', 'path') ?? '')}\``;
}

/** The fences around an edit are left behind, each alone, when the edit is taken out. */
function withoutStrayFences(text: string): string {
  const trimmed = text.trim().replace(/^```\s*\n/, '');
  return trimmed.split('```').length % 2 === 0 ? trimmed.replace(/```\w*$/, '') : trimmed;
}

function isSession(value: unknown): value is { requests: unknown[] } {
  return isFields(value) && Array.isArray(value.requests);
}

export const vscodeChat: Reader = {
  id: 'vscode-chat',
  name: 'VS Code chat',
  recognises: (record) =>
    isSession(record) || (isFields(record) && record.kind === 0 && isFields(record.v)),
  open(recorder) {
    let session: unknown;
    return {
      add(record) {
        if (isSession(record)) session = record;
        else if (isFields(record) && record.kind === 0) session = record.v;
        else if (!applyChange(session, record)) recorder.skip();
      },
      finish() {
        for (const value of isSession(session) ? session.requests : []) {
          const request = requestSchema.safeParse(value).data;
          if (request) addRequest(recorder, request);
          else recorder.skip();
        }
      },
    };
  },
};
