import * as z from 'zod';
import { parseJson } from '../../support/json-lines';
import type { Reply } from '../../trace/events';
import { Failure, rejection } from './failure';

const optionalText = z.string().nullish().catch(undefined);
const tokenCount = z.number().nonnegative().nullish().catch(undefined);

const partSchema = z.object({
  content: z.union([z.string(), z.array(z.object({ text: optionalText }))]).nullish(),
  reasoning: optionalText,
  reasoning_content: optionalText,
  refusal: optionalText,
});

const usageSchema = z.object({
  prompt_tokens: tokenCount,
  completion_tokens: tokenCount,
  total_tokens: tokenCount,
  completion_tokens_details: z.object({ reasoning_tokens: tokenCount }).nullish().catch(undefined),
});

/** One event of a stream, or a whole reply: they differ only in `delta` and `message`. */
const eventSchema = z.object({
  choices: z
    .array(
      z.object({
        delta: partSchema.nullish(),
        message: partSchema.nullish(),
        finish_reason: optionalText,
        error: z.unknown().optional(),
      }),
    )
    .nullish(),
  usage: usageSchema.nullish().catch(undefined),
  system_fingerprint: optionalText,
  object: optionalText,
  error: z.unknown().optional(),
});

const finishes = new Map<string, Reply['finish']>([
  ['stop', 'stop'],
  ['eos', 'stop'],
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['length', 'length'],
  ['max_tokens', 'length'],
  ['model_length', 'length'],
  ['content_filter', 'refused'],
  ['refusal', 'refused'],
  ['safety', 'refused'],
  ['recitation', 'refused'],
]);
const failedFinishes = new Set(['error', 'abort', 'insufficient_system_resource']);

/** A reply as the server sent it, gathered event by event. */
export class Completion {
  content = '';
  reasoning = '';
  refusal = '';
  finish?: Reply['finish'];
  usage?: z.infer<typeof usageSchema>;
  /** What the server calls itself, in its headers and its events. */
  readonly signatures = new Set<string>();
  hasChoice = false;

  get length(): number {
    return this.content.length + this.reasoning.length + this.refusal.length;
  }

  /** Returns the content that the event adds. */
  add(json: string): string {
    const event = eventSchema.safeParse(parseJson(json)).data;
    // Skipping it could lose a piece from the middle of a candidate.
    if (!event) throw new Failure(`malformed event: ${json}`, { stage: 'broken' });
    if (event.error || event.object === 'error') throw rejection(json);
    this.usage = event.usage ?? this.usage;
    if (!this.hasChoice) this.signatures.add(event.system_fingerprint ?? '');

    const choice = event.choices?.[0];
    if (!choice) return '';
    if (choice.error) throw rejection(JSON.stringify(choice));
    this.hasChoice = true;
    if (choice.finish_reason) this.finish = finishOf(choice.finish_reason.toLowerCase());

    const { content, reasoning, reasoning_content, refusal } = choice.delta ?? choice.message ?? {};
    const text = Array.isArray(content) ? content.map((part) => part.text).join('') : content;
    this.content += text ?? '';
    this.reasoning += reasoning || reasoning_content || '';
    this.refusal += refusal ?? '';
    return text ?? '';
  }
}

function finishOf(reason: string): Reply['finish'] {
  if (failedFinishes.has(reason)) throw new Failure(`ended by "${reason}"`, { stage: 'broken' });
  return finishes.get(reason) ?? 'unknown';
}
