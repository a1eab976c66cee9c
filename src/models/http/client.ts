import OpenAI, { APIError } from 'openai';
import { parseJson } from '../../support/json-lines';
import type { Endpoint } from '../endpoint';
import { textUpTo } from './body';
import type { ChatBody } from './dialect';
import { Failure, networkFailure, rejection } from './failure';
import { plainFetch } from './plain-fetch';

const maxErrorCharacters = 64_000;
const maxJsonCharacters = 16_000_000;

/** Requests to one server. Each rejects with a `Failure`, and none is retried here. */
export class Client {
  private readonly openai: OpenAI;
  private readonly headers: Record<string, string>;

  constructor({ baseUrl, query, apiKey, preset }: Endpoint) {
    const { keyHeaders = asBearer } = preset;
    this.headers = { 'content-type': 'application/json', ...(apiKey && keyHeaders(apiKey)) };
    this.openai = new OpenAI({
      baseURL: baseUrl,
      defaultQuery: query,
      apiKey: 'replaced in send',
      // Its own retries cannot be cancelled, and repeat requests that have no quota.
      maxRetries: 0,
      logLevel: 'off',
      fetch: (url, init) => this.send(url, init),
    });
  }

  chat(body: ChatBody, signal: AbortSignal): Promise<Response> {
    return orFailure(this.openai.chat.completions.create(body, { signal }).asResponse());
  }

  /** `path` is under the base URL, and may climb out of it with `..`. A `body` makes it a POST. */
  async json(path: string, options: { signal: AbortSignal; body?: object }): Promise<unknown> {
    const request = options.body ? this.openai.post(path, options) : this.openai.get(path, options);
    const text = await textUpTo(await orFailure(request.asResponse()), maxJsonCharacters);
    const json = parseJson(text);
    if (json === undefined) throw new Failure(text, { stage: 'not-an-api' });
    return json;
  }

  /**
   * Replaces the library's headers, which come partly from `OPENAI_*` variables that are meant for
   * OpenAI alone, and follows no redirect, so that the key reaches only the chosen server.
   */
  private async send(url: string | URL | Request, init?: RequestInit): Promise<Response> {
    const sent = { ...init, headers: this.headers, redirect: 'manual' } as const;
    const body = typeof sent.body === 'string' ? sent.body : undefined;
    const isPlain = typeof url === 'string' && url.startsWith('http:');
    const response = await (isPlain ? plainFetch(url, { ...sent, body }) : fetch(url, sent));
    if (response.ok) return response;
    // The library reads an error without limit and keeps only its `error` field.
    const error = await textUpTo(response, maxErrorCharacters);
    const { status, headers } = response;
    return Response.json(
      { error },
      { status: status === 304 || status > 599 ? 502 : status, headers },
    );
  }
}

function asBearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}

async function orFailure(request: Promise<Response>): Promise<Response> {
  try {
    return await request;
  } catch (error) {
    if (!isStatusError(error)) throw networkFailure(error, 'unreachable');
    throw rejection(typeof error.error === 'string' ? error.error : '', error);
  }
}

function isStatusError(error: unknown): error is APIError<number, Headers> {
  return error instanceof APIError && error.status !== undefined;
}
