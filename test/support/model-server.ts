import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface ChatRequest {
  /** A critic's prompt holds `"verdict"`, and no other does. */
  role: 'generator' | 'critic';
  model: string;
  /** The text of all its messages. */
  prompt: string;
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  url: string;
  /** The reply has ended, or the client has hung up. */
  closed: boolean;
}

export interface TextReply {
  text: string;
  /** `stop` unless given. */
  finish?: string;
  /** `null` sends none. */
  usage?: object | null;
  /** The wait before the first byte. */
  delayMs?: number;
  /** The wait between pieces, to watch a reply stream. */
  pieceMs?: number;
  /** What happens after the text, in place of a proper ending. */
  fault?: 'stall' | 'drop' | 'end-early' | 'malformed' | 'error-event' | 'endless';
}

export interface ErrorReply {
  status: number;
  /** An object is sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export type ScriptedReply =
  string | TextReply | ErrorReply | { raw: (response: ServerResponse) => unknown };

/** A list is given out in order, and its last reply repeats. `index` counts from 0. */
export type Replies =
  | readonly ScriptedReply[]
  | ((request: ChatRequest, index: number) => ScriptedReply | Promise<ScriptedReply>);

/** One script for every request, or one for each role. The critic approves unless scripted. */
export type Script = Replies | { generator?: Replies; critic?: Replies };

export const approve = '{"verdict": "pass"}';
export const reject = '{"verdict": "fail"}';

export function fenced(text: string, language = '') {
  return `\`\`\`${language}\n${text.endsWith('\n') ? text : `${text}\n`}\`\`\``;
}

/**
 * A scripted OpenAI-compatible server on 127.0.0.1. `routes` answers other paths with JSON.
 *
 *     const server = await startModelServer({ generator: [fenced(fix)], critic: [approve] });
 *     onTestFinished(server.close);
 *     await falsepass(root, ['run', 'sum.ts'], { env: server.env });
 */
export async function startModelServer(script: Script, routes: Record<string, unknown> = {}) {
  const requests: ChatRequest[] = [];
  const otherPaths: string[] = [];
  const counts = { all: 0, generator: 0, critic: 0 };
  const pages: typeof routes = { '/v1/models': { data: [{ id: 'scripted' }] }, ...routes };

  function replyTo(request: ChatRequest) {
    if (typeof script === 'function' || Array.isArray(script)) {
      return pick(script, request, counts.all++);
    }
    const byRole = { generator: [], critic: [approve], ...script };
    return pick(byRole[request.role], request, counts[request.role]++);
  }

  const server = createServer(async (incoming, response) => {
    const { url = '', headers } = incoming;
    const [path = ''] = url.split('?');
    try {
      if (!path.endsWith('/chat/completions')) {
        otherPaths.push(path);
        return sendBody(response, { status: path in pages ? 200 : 404, body: pages[path] });
      }
      const request = describe(await json(incoming), url, headers);
      requests.push(request);
      response.on('close', () => (request.closed = true));
      await send(response, await replyTo(request), request);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendBody(response, { status: 400, body: { error: `The script threw: ${error}` } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseUrl,
    /** Chat requests, in the order of their arrival. */
    requests,
    otherPaths,
    /** Chooses this server on the command line. */
    env: { FALSEPASS_MODEL: 'scripted', FALSEPASS_BASE_URL: baseUrl },
    close: async () => {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function describe(sent: unknown, url: string, headers: IncomingHttpHeaders): ChatRequest {
  const body = sent as { model: string; messages: { content: string }[] };
  const prompt = body.messages.map(({ content }) => content).join('\n\n');
  const role = prompt.includes('"verdict"') ? 'critic' : 'generator';
  return { role, model: body.model, prompt, body, headers, url, closed: false };
}

function pick(replies: Replies, request: ChatRequest, index: number) {
  if (typeof replies === 'function') return replies(request, index);
  const reply = replies[Math.min(index, replies.length - 1)];
  if (reply === undefined) throw new Error(`no ${request.role} reply is scripted`);
  return reply;
}

async function send(response: ServerResponse, reply: ScriptedReply, request: ChatRequest) {
  if (typeof reply === 'string') return sendText(response, { text: reply }, request);
  if ('raw' in reply) return reply.raw(response);
  if ('status' in reply) return sendBody(response, reply);
  return sendText(response, reply, request);
}

function sendBody(response: ServerResponse, { status, body = '', headers }: ErrorReply) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

export function event(data: unknown) {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function delta(fields: object, finish_reason: string | null = null) {
  return event({ choices: [{ index: 0, delta: fields, finish_reason }] });
}

async function sendText(response: ServerResponse, reply: TextReply, request: ChatRequest) {
  const { text, finish = 'stop', delayMs, pieceMs, fault } = reply;
  const {
    usage = {
      prompt_tokens: Math.ceil(request.prompt.length / 4),
      completion_tokens: Math.ceil(text.length / 4),
    },
  } = reply;
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  if (!request.body.stream) {
    const choices = [{ message: { role: 'assistant', content: text }, finish_reason: finish }];
    return sendBody(response, { status: 200, body: { choices, usage } });
  }

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(delta({ role: 'assistant', content: '' }));
  for (const content of text.match(/.{1,40}/gsu) ?? []) {
    if (request.closed) return;
    response.write(delta({ content }));
    if (pieceMs) await sleep(pieceMs);
  }

  if (fault === 'stall') return;
  if (fault === 'drop') return response.write('data: {"cho', () => response.destroy());
  if (fault === 'end-early') return response.end();
  if (fault === 'malformed') response.write('data: {"choices": [{"delta": \n\n');
  if (fault === 'error-event') response.write(event({ error: { message: 'Overloaded' } }));
  while (fault === 'endless' && !request.closed) {
    response.write(delta({ content: 'and so on '.repeat(100) }));
    await sleep(1);
  }
  response.end(`${delta({}, finish)}${event({ choices: [], usage })}data: [DONE]\n\n`);
}
