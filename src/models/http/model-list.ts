import * as z from 'zod';
import type { Endpoint } from '../endpoint';
import { Client } from './client';
import { toModelError } from './diagnosis';
import { Failure } from './failure';

const entries = z.array(z.object({ id: z.string() }));
/** An Ollama with no models gives `null`. */
const listSchema = z.union([entries, z.object({ data: entries.nullable() })]);

const notForChat = /embed|rerank|whisper|dall-e|moderation|transcribe|\btts\b/i;
const timeoutMs = 15_000;

export async function fetchModelList(endpoint: Endpoint, caller?: AbortSignal): Promise<string[]> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const signal = caller ? AbortSignal.any([caller, timeout]) : timeout;
  try {
    const list = listSchema.safeParse(await new Client(endpoint).json('/models', { signal })).data;
    if (!list) throw new Failure('no list of models', { stage: 'not-an-api' });
    const models = Array.isArray(list) ? list : (list.data ?? []);
    // Gemini lists "models/gemini-…", and its users know the name without the prefix.
    const prefix = endpoint.preset.id === 'gemini' ? 'models/' : '';
    const ids = models.map(({ id }) => (id.startsWith(prefix) ? id.slice(prefix.length) : id));
    return [...new Set(ids)].filter((id) => !notForChat.test(id)).sort();
  } catch (error) {
    caller?.throwIfAborted();
    if (!(error instanceof Failure)) throw error;
    const failure = timeout.aborted ? new Failure('no answer', { stage: 'stalled' }) : error;
    throw toModelError(failure, { endpoint });
  }
}
