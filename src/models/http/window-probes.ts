import * as z from 'zod';
import type { Client } from './client';

type Probe = (client: Client, model: string, signal: AbortSignal) => Promise<number | undefined>;

const size = z.int().positive().optional().catch(undefined);

const ollamaSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: size })),
});
const llamaCppSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      context_length: size,
      max_model_len: size,
      loaded_context_length: size,
    }),
  ),
});

/** Ollama settles on a window only as it loads a model, which a request with no prompt does. */
const askOllama: Probe = async (client, model, signal) => {
  await client.json('/../api/generate', { body: { model, stream: false }, signal });
  const { models } = ollamaSchema.parse(await client.json('/../api/ps', { signal }));
  const names = [model.toLowerCase(), `${model.toLowerCase()}:latest`];
  return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length;
};

const askLlamaCpp: Probe = async (client, model, signal) => {
  const props = await client.json(`/../props?model=${encodeURIComponent(model)}`, { signal });
  return llamaCppSchema.parse(props).default_generation_settings.n_ctx;
};

function askList(path: string): Probe {
  return async (client, model, signal) => {
    const { data } = listSchema.parse(await client.json(path, { signal }));
    const entry = data.find(({ id }) => id === model);
    return entry?.loaded_context_length ?? entry?.max_model_len ?? entry?.context_length;
  };
}

const probes: Readonly<Record<string, Probe>> = {
  ollama: askOllama,
  'llama.cpp': askLlamaCpp,
  lmstudio: askList('/../api/v0/models'),
  vllm: askList('/models'),
  openrouter: askList('/models'),
};

const answerTimeoutMs = 10_000;
/** Long enough for Ollama to load a large model from a slow disk. */
const loadTimeoutMs = 120_000;

/** The window that the server really uses, if it has a way to tell. */
export async function askContextWindow(
  client: Client,
  { presetId, model, signal }: { presetId: string; model: string; signal: AbortSignal },
): Promise<number | undefined> {
  const probe = probes[presetId];
  if (!probe) return undefined;
  const timeout = AbortSignal.timeout(probe === askOllama ? loadTimeoutMs : answerTimeoutMs);
  try {
    return await probe(client, model, AbortSignal.any([signal, timeout]));
  } catch {
    // If something is wrong with the server, the request that follows explains it better.
    signal.throwIfAborted();
    return undefined;
  }
}
