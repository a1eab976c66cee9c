import * as vscode from 'vscode';
import { estimateTokens, ModelError, type CallOptions, type Model } from '../../models/model';
import { messageOf } from '../../support/errors';
import type { Message, Reply } from '../../trace/events';

const chooseAnother = 'Run "Falsepass: Choose a Model" to use another.';
/** Well above the usual four, so that no reply within its limit is cut. */
const maxCharactersPerToken = 8;

/** Some editors that are built on VS Code have no language-model API. */
export async function listEditorModels(): Promise<vscode.LanguageModelChat[]> {
  const { lm } = vscode as Partial<typeof vscode>;
  return (await lm?.selectChatModels()) ?? [];
}

export function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export async function openEditorModel(name: string): Promise<Model> {
  const chat = (await listEditorModels()).find((model) => nameOf(model) === name);
  if (!chat) throw notOffered(name);
  return {
    id: name,
    contextTokens: chat.maxInputTokens,
    complete: ({ messages, maxOutputTokens }, options) =>
      ask(chat, messages, maxOutputTokens, options).catch((error: unknown) => {
        options.signal.throwIfAborted();
        throw explain(name, error);
      }),
  };
}

async function ask(
  chat: vscode.LanguageModelChat,
  messages: readonly Message[],
  maxOutputTokens: number,
  { signal, onText }: CallOptions,
): Promise<Reply> {
  signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  const done = new AbortController();
  // A provider may ignore cancellation, and the run must end all the same.
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener('abort', () => reject(new Error('Cancelled')), { signal: done.signal });
  });

  async function read(): Promise<Reply> {
    const justification = 'Falsepass asks the model to write and to review the open file.';
    const { token } = cancellation;
    const response = await chat.sendRequest(messages.map(toEditor), { justification }, token);
    let text = '';
    for await (const piece of response.text) {
      if (token.isCancellationRequested) break;
      text += piece;
      onText?.(piece);
      // The API takes no limit on the reply, so one that runs on is cut off here.
      if (text.length > maxOutputTokens * maxCharactersPerToken) return replyOf(text, 'length');
    }
    return replyOf(text, 'unknown');
  }

  async function replyOf(text: string, finish: Reply['finish']): Promise<Reply> {
    const prompt = messages.map(({ content }) => content).join('\n');
    const [inputTokens, outputTokens] = await Promise.all([count(chat, prompt), count(chat, text)]);
    return { text, finish, usage: { inputTokens, outputTokens, estimated: true } };
  }

  try {
    return await Promise.race([read(), aborted]);
  } finally {
    done.abort();
    cancellation.cancel();
    cancellation.dispose();
  }
}

/** The editor's models have no system role. */
function toEditor({ role, content }: Message): vscode.LanguageModelChatMessage {
  return role === 'assistant'
    ? vscode.LanguageModelChatMessage.Assistant(content)
    : vscode.LanguageModelChatMessage.User(content);
}

async function count(chat: vscode.LanguageModelChat, text: string): Promise<number> {
  return chat.countTokens(text).then(undefined, () => estimateTokens(text));
}

function explain(name: string, error: unknown): ModelError {
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  const words = messageOf(error);
  switch (code) {
    case 'NotFound':
      return notOffered(name);
    case 'NoPermissions':
      return new ModelError(
        'bad-key',
        `Falsepass may not use ${name} (${words}). Allow it under Accounts, ` +
          `"Manage Language Model Access". ${chooseAnother}`,
      );
    case 'Blocked':
      return new ModelError('no-quota', `${name} is over its quota (${words}). ${chooseAnother}`);
    default:
      return /token limit|context (?:length|window)/i.test(words)
        ? new ModelError(
            'prompt-too-long',
            `The prompt is too long for ${name}. Select fewer lines.`,
          )
        : new ModelError('server-error', `${name} failed (${words}). Try again. ${chooseAnother}`);
  }
}

function notOffered(name: string): ModelError {
  const problem = `The editor does not offer ${name} now; you may need to sign in to its provider.`;
  return new ModelError('unknown-model', `${problem} ${chooseAnother}`);
}
