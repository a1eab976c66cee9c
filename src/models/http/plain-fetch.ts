import { request, type IncomingMessage } from 'node:http';

interface PlainRequest extends Pick<RequestInit, 'method' | 'signal'> {
  headers: Record<string, string>;
  body?: string;
}

/** Kept beside their responses, since a web stream around one costs as much as the request. */
const bodies = new WeakMap<Response, IncomingMessage>();

export function bodyOf(response: Response): AsyncIterable<Uint8Array> | null {
  return bodies.get(response) ?? response.body;
}

/**
 * What `fetch` does with `redirect: 'manual'`, for an `http:` address, at a fraction of the cost.
 * That counts where an experiment makes thousands of calls to a server on the local network.
 * Read the body with `bodyOf`.
 */
export async function plainFetch(url: string, init: PlainRequest): Promise<Response> {
  const { method, headers, body, signal } = init;
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers, signal: signal ?? undefined };
    request(url, options, resolve).on('error', reject).end(body);
  });
  const { statusCode = 502 } = incoming;
  const status = statusCode >= 200 && statusCode < 600 ? statusCode : 502;
  const fields = Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]);
  const response = new Response(null, { status, headers: fields });
  bodies.set(response, incoming);
  return response;
}
