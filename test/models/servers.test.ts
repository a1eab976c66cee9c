import { describe, expect, it } from 'vitest';
import { type ChatRequest, event } from '../support/model-server';
import { body, connect, done, error, user } from './connect';

const jsonSchema = { type: 'object' };
const { signal } = new AbortController();

describe('a preset', () => {
  it.each([
    ['openai', 'max_completion_tokens', 'json_schema', 1.5, 'authorization'],
    ['azure', 'max_completion_tokens', 'json_schema', 1.5, 'api-key'],
    ['anthropic', 'max_tokens', undefined, 1, 'x-api-key'],
    ['deepseek', 'max_tokens', 'json_object', 1.5, 'authorization'],
    ['ollama', 'max_tokens', 'json_schema', 1.5, 'authorization'],
  ])('for %s asks in its own way', async (preset, limitField, format, temperature, keyHeader) => {
    const { ask, server } = await connect(['{}'], { preset, apiKey: 'the-key' });
    await ask({ jsonSchema, temperature: 1.5 });
    const [{ body: sent, headers }] = server.requests;
    expect(Object.keys(sent).filter((name) => name.startsWith('max_'))).toEqual([limitField]);
    expect([sent.response_format?.type, sent.temperature]).toEqual([format, temperature]);
    expect(headers[keyHeader]).toContain('the-key');
  });

  it.each([
    ['openai', undefined],
    ['llama.cpp', undefined],
    ['ollama', 0.3],
  ])('for %s has the temperature %s unless one is given', async (preset, temperature) => {
    const { ask, server } = await connect(['Yes'], { preset });
    await ask();
    expect(server.requests[0].body.temperature).toBe(temperature);
  });
});

describe('a server that refuses an optional parameter', () => {
  it.each([
    [
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.",
      (sent) => sent.max_tokens,
    ],
    ['max_tokens is too large: 5000. At most 2048.', (sent) => sent.max_tokens > 2048],
    ['Unrecognized request argument: stream_options', (sent) => sent.stream_options],
    ["Unsupported value: 'temperature' does not support 0", (sent) => 'temperature' in sent],
    ['This response_format type is unavailable', (sent) => sent.response_format?.json_schema],
    ["Invalid parameter: 'response_format'", (sent) => sent.response_format],
    ['System role not supported', (sent) => sent.messages[0].role === 'system'],
    ['Your organization must be verified to stream this model.', (sent) => sent.stream],
  ])('is asked without it from then on: %s', async (complaint, refuses) => {
    const script = ({ body: sent }: ChatRequest) => (refuses(sent) ? error(400, complaint) : 'Yes');
    const { ask, server, retries } = await connect(script);
    const messages = [{ role: 'system' as const, content: 'Rules' }, ...user('Hello')];
    const request = { messages, jsonSchema, temperature: 0, maxOutputTokens: 5000 };

    const together = await Promise.all([ask(request), ask(request), ask(request)]);
    expect(together.map(({ text }) => text)).toEqual(['Yes', 'Yes', 'Yes']);
    expect(retries[0].reason).toContain(complaint);
    const before = server.requests.length;
    await ask(request);
    expect(server.requests.slice(before)).toMatchObject([{ prompt: 'Rules\n\nHello' }]);
  });

  it('is given up on when no wording pleases it', async () => {
    const { ask, server } = await connect([error(400, 'max_tokens temperature schema stream')]);
    await expect(ask({ jsonSchema, temperature: 0 })).rejects.toThrow(/refused the request/);
    expect(server.requests.length).toBeLessThan(10);
  });
});

describe('the context window', () => {
  const ollama = {
    '/api/generate': { done: true },
    '/api/ps': { models: [{ name: 'other' }, { name: 'm:latest', context_length: 2048 }] },
  };

  it.each([
    ['ollama', ollama],
    ['llama.cpp', { '/props': { default_generation_settings: { n_ctx: 2048 } } }],
    ['lmstudio', { '/api/v0/models': { data: [{ id: 'm', loaded_context_length: 2048 }] } }],
    ['vllm', { '/v1/models': { data: [{ id: 'm', max_model_len: 2048 }] } }],
    ['openrouter', { '/v1/models': { data: [{ id: 'm', context_length: 2048 }] } }],
  ])('is asked of %s, once', async (preset, routes) => {
    const { model, ask, server } = await connect(['Yes'], { preset }, routes);
    await Promise.all([model.prepare(signal), model.prepare(signal)]);
    expect(model.contextTokens).toBe(2048);
    await ask();
    expect(server.otherPaths).toEqual(Object.keys(routes));
  });

  it("is the preset's when the server will not say, and the user's when that is lower", async () => {
    const silent = await connect([], { preset: 'ollama' });
    const lower = await connect([], { preset: 'ollama', contextTokens: 1000 }, ollama);
    const higher = await connect([], { preset: 'ollama', contextTokens: 9000 }, ollama);
    const models = [silent.model, lower.model, higher.model];
    for (const model of models) await model.prepare(signal);
    expect(models.map((model) => model.contextTokens)).toEqual([4096, 1000, 2048]);
  });

  it.each([
    error(400, "This model's maximum context length is 2048 tokens. You sent 9000."),
    error(400, 'prompt is too long: 9000 tokens > 2048 maximum'),
    error(400, 'Too much', { type: 'exceed_context_size_error', n_ctx: 2048 }),
  ])('is learnt from an error: %j', async (reply) => {
    const { model, ask } = await connect([reply]);
    await expect(ask()).rejects.toMatchObject({ kind: 'prompt-too-long' });
    expect(model.contextTokens).toBe(2048);
  });

  describe('of Ollama, which cuts in silence,', () => {
    const long = { messages: user('word '.repeat(2000)) };
    const counted = (prompt_tokens: number, completion_tokens: number) => [
      { text: 'Yes', usage: { prompt_tokens, completion_tokens } },
    ];

    it('is not sent a prompt that is plainly too long', async () => {
      const { ask, server } = await connect(['Yes'], { preset: 'ollama' }, ollama);
      await expect(ask(long)).rejects.toThrow(/2048 tokens.*OLLAMA_CONTEXT_LENGTH/);
      expect(server.requests).toEqual([]);
    });

    it('shows a cut that the estimate missed', async () => {
      const { ask } = await connect(counted(2048, 5), { preset: 'ollama' }, ollama);
      await expect(ask()).rejects.toMatchObject({ kind: 'prompt-too-long' });
    });

    it('shows a reply that pushed its own prompt out', async () => {
      const { ask } = await connect(counted(2000, 90), { preset: 'ollama' }, ollama);
      expect((await ask()).finish).toBe('length');
    });

    it('is found on any port', async () => {
      const choices = [{ delta: { content: 'Yes' }, finish_reason: 'stop' }];
      const reply = body(event({ system_fingerprint: 'fp_ollama', choices }), done);
      const { ask, model } = await connect([reply], {}, ollama);
      await expect(ask(long)).rejects.toMatchObject({ kind: 'prompt-too-long' });
      expect(model.contextTokens).toBe(2048);
    });
  });
});
