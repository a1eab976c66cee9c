import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import type { Message } from '../../trace/events';
import type { ModelRequest } from '../model';
import type { Preset } from '../presets';
import type { Failure } from './failure';

/** What one model accepts. It starts from the preset and narrows with each thing refused. */
export interface Dialect extends Pick<
  Preset,
  'limitField' | 'jsonMode' | 'maxTemperature' | 'defaultTemperature'
> {
  noTemperature?: boolean;
  noStreamOptions?: boolean;
  noStream?: boolean;
  noSystemRole?: boolean;
  outputCeiling?: number;
}

export type ChatBody = ChatCompletionCreateParams;

export function chatBody(model: string, request: ModelRequest, dialect: Dialect): ChatBody {
  const {
    messages,
    maxOutputTokens,
    jsonSchema,
    temperature = dialect.defaultTemperature,
  } = request;
  const common = {
    model,
    messages: dialect.noSystemRole ? withoutSystemRole(messages) : [...messages],
    [dialect.limitField]: Math.min(maxOutputTokens, dialect.outputCeiling ?? Infinity),
    temperature:
      temperature === undefined || dialect.noTemperature
        ? undefined
        : Math.min(temperature, dialect.maxTemperature ?? Infinity),
    response_format: jsonSchema && responseFormat(jsonSchema, dialect),
  };
  if (dialect.noStream) return common;
  const stream_options = dialect.noStreamOptions ? undefined : { include_usage: true };
  return { ...common, stream: true, stream_options };
}

function responseFormat(
  schema: Record<string, unknown>,
  { jsonMode }: Dialect,
): ChatBody['response_format'] {
  if (jsonMode === 'none') return undefined;
  if (jsonMode === 'json_object') return { type: jsonMode };
  return { type: jsonMode, json_schema: { name: 'reply', strict: true, schema } };
}

function withoutSystemRole(messages: readonly Message[]): Message[] {
  const [first, second, ...rest] = messages;
  if (first?.role !== 'system' || second?.role !== 'user') return [...messages];
  return [{ role: 'user', content: `${first.content}\n\n${second.content}` }, ...rest];
}

export function outputLimitOf(body: ChatBody): number {
  return body.max_completion_tokens ?? body.max_tokens ?? 0;
}

interface Fallback {
  complaint: RegExp;
  /** Nothing, if the refused request did not use the feature. */
  change: (sent: ChatBody) => Partial<Dialect> | false;
}

const lowestCeiling = 1024;

const fallbacks: readonly Fallback[] = [
  {
    complaint:
      /max_(?:completion_|output_?)?tokens.{0,80}(?:too large|range|less than|maximum allowed|at most)/i,
    change: (sent) =>
      outputLimitOf(sent) > lowestCeiling && {
        outputCeiling: 2 ** Math.floor(Math.log2(outputLimitOf(sent) - 1)),
      },
  },
  {
    complaint: /max_(?:completion_)?tokens/,
    change: (sent) => ({
      limitField: 'max_tokens' in sent ? 'max_completion_tokens' : 'max_tokens',
    }),
  },
  {
    complaint: /stream_options|include_usage/,
    change: (sent) => sent.stream_options !== undefined && { noStreamOptions: true },
  },
  {
    complaint: /temperature/i,
    change: (sent) => sent.temperature !== undefined && { noTemperature: true },
  },
  {
    complaint: /response[_ ]?format|schema|json[_ ](?:object|mode)|grammar|structured output/i,
    change: ({ response_format: format }) =>
      format !== undefined && { jsonMode: format.type === 'json_schema' ? 'json_object' : 'none' },
  },
  {
    complaint: /\bsystem\b|roles must alternate|developer instruction/i,
    change: (sent) => sent.messages[0]?.role === 'system' && { noSystemRole: true },
  },
  {
    complaint: /\bstream(?:ing)?\b/i,
    change: (sent) => sent.stream === true && { noStream: true },
  },
];

/** Each way of asking that the server's complaint suggests, the likeliest first. */
export function fallbacksFor(failure: Failure, sent: ChatBody): Partial<Dialect>[] {
  const { status } = failure.facts;
  // llama.cpp reports a chat template's objection, and a schema it cannot use, as its own fault.
  const isTemplateFault = status === 500 && failure.mentions(/not supported|jinja|schema|grammar/i);
  if (status !== 400 && status !== 422 && !isTemplateFault) return [];
  return fallbacks.flatMap(
    ({ complaint, change }) => (failure.mentions(complaint) && change(sent)) || [],
  );
}
