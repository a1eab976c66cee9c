import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Failure, rejection } from '../../src/models/http/failure';
import { readCompletion } from '../../src/models/http/read-completion';
import { redact, StreamRedactor } from '../../src/models/http/redact';
import { splitThinking } from '../../src/models/thinking';
import { delta, event } from '../support/model-server';
import { done } from './connect';

const seeded = { seed: 20261225, numRuns: 300 };
const ignore = () => undefined;

function read(text: string, pieceLength = 1000) {
  const bytes = Buffer.from(text);
  const pieces = Array.from({ length: Math.ceil(bytes.length / pieceLength) }, (_, index) =>
    bytes.subarray(index * pieceLength, (index + 1) * pieceLength),
  );
  return readCompletion(new Response(ReadableStream.from(pieces)), {
    maxCharacters: Infinity,
    watchdog: { sawBytes: ignore, sawText: ignore, sawFinish: ignore },
    onText: ignore,
  });
}

const texts = fc.array(fc.string({ unit: 'binary' }), { minLength: 1 });
const streamOf = (parts: string[]) =>
  parts.map((content) => delta({ content })).join('') + delta({}, 'stop') + done;

it('reads the same reply wherever the network divides it', async () => {
  const property = fc.asyncProperty(texts, fc.integer({ min: 3, max: 90 }), async (parts, size) => {
    expect((await read(streamOf(parts), size)).content).toBe(parts.join(''));
  });
  await fc.assert(property, seeded);
});

it('never takes part of a reply for the whole', async () => {
  const property = fc.asyncProperty(texts, fc.nat(), async (parts, cut) => {
    const stream = streamOf(parts);
    const outcome = await read(stream.slice(0, cut % stream.length)).catch((error) => error);
    if (outcome instanceof Failure) expect(outcome.facts.stage).toBe('broken');
    else expect(outcome.content).toBe(parts.join(''));
  });
  await fc.assert(property, seeded);
});

it('turns any body into a reply or a failure', async () => {
  const anything = fc.jsonValue();
  const choice = fc.record({ delta: anything, finish_reason: anything }, { requiredKeys: [] });
  const shaped = fc.record(
    { choices: fc.array(choice), usage: anything, error: anything },
    { requiredKeys: [] },
  );
  const part = fc.oneof(fc.string(), fc.json(), anything.map(event), shaped.map(event));
  const property = fc.asyncProperty(fc.array(part), async (parts) => {
    const body = parts.join('');
    const outcome = await read(body).catch((error) => error);
    expect(outcome instanceof Failure || typeof outcome.content === 'string').toBe(true);
    expect(rejection(body).facts.stage).toBe('rejected');
  });
  await fc.assert(property, seeded);
});

it('redacts a stream as it would the whole text', () => {
  const key = 'sk-sk-12345';
  const pieces = fc.array(fc.constantFrom('sk-', 's', 'k-', '123', '45', ' ', key));
  const property = fc.property(pieces, (parts) => {
    const redactor = new StreamRedactor(key);
    const shown = parts.map((part) => redactor.push(part)).join('') + redactor.rest;
    expect(shown).toBe(redact(parts.join(''), key));
  });
  fc.assert(property, seeded);
});

it('keeps a reply whole unless it begins by thinking', () => {
  const words = fc.array(fc.constantFrom('<think>', '</think>', '\n', 'a'));
  const property = fc.property(words, (parts) => {
    const text = `a${parts.join('')}`;
    expect(splitThinking(text).text).toBe(text);
    expect(splitThinking(`<think>Hm</think>\n${text}`)).toEqual({ text, thinking: 'Hm' });
  });
  fc.assert(property, seeded);
});
