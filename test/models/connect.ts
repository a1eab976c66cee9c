import { onTestFinished } from 'vitest';
import type { ModelRequest } from '../../src/models/model';
import { connectModel, type ModelChoice } from '../../src/models/openai-compatible';
import { type Script, startModelServer } from '../support/model-server';

/** A model on a scripted server, and a way to ask it that keeps what it streamed and retried. */
export async function connect(script: Script, choice: Partial<ModelChoice> = {}, routes = {}) {
  const server = await startModelServer(script, routes);
  onTestFinished(server.close);
  const model = connectModel({ model: 'm', baseUrl: server.baseUrl, firstRetryMs: 1, ...choice });
  const pieces: string[] = [];
  const retries: { reason: string; waitMs: number }[] = [];

  function ask(request: Partial<ModelRequest> = {}, signal = new AbortController().signal) {
    return model.complete(
      { role: 'generator', messages: user('Hello'), maxOutputTokens: 100, ...request },
      {
        signal,
        onText: (text) => pieces.push(text),
        onRetry: (reason, waitMs) => retries.push({ reason, waitMs }),
      },
    );
  }
  return { server, model, ask, pieces, retries };
}

export function user(content: string) {
  return [{ role: 'user' as const, content }];
}

/** A reply whose body is exactly these parts. */
export function body(...parts: string[]) {
  return { status: 200, body: parts.join(''), headers: { 'content-type': 'text/event-stream' } };
}

export function error(status: number, message: string, fields = {}) {
  return { status, body: { error: { message, ...fields } } };
}

export const done = 'data: [DONE]\n\n';
