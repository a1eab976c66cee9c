/** A minimal OpenAI-compatible server over node-llama-cpp. Arguments: RUNTIME GGUF PORT WINDOW. */
import { createServer, type ServerResponse } from 'node:http';
import { availableParallelism } from 'node:os';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import pLimit from 'p-limit';
import * as z from 'zod';
import { messageOf } from '../../src/support/errors';
import { type Message, messageSchema } from '../../src/trace/events';
import type { HistoryItem, NodeLlamaCpp } from './node-llama-cpp';

const requestSchema = z.object({
  messages: z.array(messageSchema),
  max_tokens: z.int(),
  // Low, because a small model rambles at the usual 0.8; above 0, so that a retry can differ.
  temperature: z.number().default(0.3),
  response_format: z.object({ json_schema: z.object({ schema: z.unknown() }) }).optional(),
});

const [runtimePath = '', modelPath = '', port, window] = process.argv.slice(2);
const runtime = (await import(pathToFileURL(runtimePath).href)) as NodeLlamaCpp;
const llama = await runtime.getLlama({ build: 'never', logLevel: 'error' });
const model = await llama.loadModel({ modelPath });
const threads = Math.min(llama.cpuMathCores, availableParallelism());
const context = await model.createContext({ contextSize: Number(window), threads });
const chat = new runtime.LlamaChat({ contextSequence: context.getSequence() });
const oneAtATime = pLimit(1);

function historyItem({ role, content }: Message): HistoryItem {
  return role === 'assistant'
    ? { type: 'model', response: [content] }
    : { type: role, text: content };
}

async function answer(body: unknown, response: ServerResponse, signal: AbortSignal): Promise<void> {
  const { messages, max_tokens, temperature, response_format } = requestSchema.parse(body);
  const schema = response_format?.json_schema.schema;
  const grammar = schema === undefined ? undefined : await llama.createGrammarForJsonSchema(schema);
  const send = (event: object): void => void response.write(`data: ${JSON.stringify(event)}\n\n`);

  response.setHeader('content-type', 'text/event-stream');
  let outputTokens = 0;
  const { metadata } = await chat.generateResponse(
    [...messages.map(historyItem), { type: 'model', response: [] }],
    {
      grammar,
      signal,
      temperature,
      maxTokens: max_tokens,
      // A repair repeats most of its input, so repeating must not be punished.
      repeatPenalty: false,
      onToken: (tokens) => (outputTokens += tokens.length),
      onTextChunk: (content) => send({ choices: [{ delta: { content } }] }),
    },
  );
  send({
    choices: [
      { delta: {}, finish_reason: metadata.stopReason === 'maxTokens' ? 'length' : 'stop' },
    ],
    usage: {
      prompt_tokens: chat.sequence.nextTokenIndex - outputTokens,
      completion_tokens: outputTokens,
    },
  });
  response.end('data: [DONE]\n\n');
}

createServer((request, response) => {
  if (request.method === 'GET') return void response.end('{"data": []}');
  const hungUp = new AbortController();
  response.on('close', () => hungUp.abort());
  json(request)
    .then((body) => oneAtATime(answer, body, response, hungUp.signal))
    .catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      response.writeHead(400).end(JSON.stringify({ error: messageOf(error) }));
    });
}).listen(Number(port), '127.0.0.1');
