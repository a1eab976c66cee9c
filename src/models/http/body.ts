import { networkFailure } from './failure';
import { bodyOf } from './plain-fetch';

/** The body as it arrives. Leaving the loop early closes the connection. */
export async function* piecesOf(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of bodyOf(response) ?? []) yield decoder.decode(bytes, { stream: true });
  } catch (error) {
    throw networkFailure(error, 'broken');
  }
}

/** The body, or as much of its start as first passes the limit. */
export async function textUpTo(response: Response, limit: number): Promise<string> {
  let text = '';
  for await (const piece of piecesOf(response)) {
    text += piece;
    if (text.length > limit) break;
  }
  return text;
}
