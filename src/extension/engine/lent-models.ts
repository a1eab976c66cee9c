import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { CallOptions, Model, ModelRequest } from '../../models/model';
import type { Reply } from '../../trace/events';
import { answer, awaitAnswer } from './channel';

/**
 * Models stay on the extension host, which alone has the editor's models, its proxy settings and
 * the keys. The worker borrows them: it gets a ticket for each, and sends its calls back.
 */
interface Ticket extends Pick<Model, 'id' | 'contextTokens'> {
  lentModel: number;
}

export interface ModelCall {
  lentModel: number;
  /** Without one, the model is only to prepare. */
  request?: ModelRequest;
  port: MessagePort;
}

type CallNote = { text: string } | { reason: string; waitMs: number } | { contextTokens: number };

/** Swaps the models among a request's fields for tickets. */
export function lendModels(input: object): { input: object; serve: (call: ModelCall) => void } {
  const models: Model[] = [];
  const lend = (value: unknown): unknown => {
    if (!has<Model>(value, 'complete')) return value;
    if (!models.includes(value)) models.push(value);
    const { id, contextTokens } = value;
    return { id, contextTokens, lentModel: models.indexOf(value) } satisfies Ticket;
  };
  const serve = (call: ModelCall): void => {
    const model = models[call.lentModel];
    if (model) void serveCall(model, call);
  };
  return { input: mapFields(input, lend), serve };
}

function serveCall(model: Model, { request, port }: ModelCall): Promise<void> {
  return answer<CallNote>(port, async (signal, notify) => {
    try {
      if (!request) return await model.prepare?.(signal);
      return await model.complete(request, {
        signal,
        onText: (text) => notify({ text }),
        onRetry: (reason, waitMs) => notify({ reason, waitMs }),
      });
    } finally {
      // Any exchange with its server may teach a model the size of its window.
      notify({ contextTokens: model.contextTokens });
    }
  });
}

/** Swaps the tickets back for models that `send` their calls to the lender. */
export function borrowModels(input: object, send: (call: ModelCall) => void): object {
  const models: Model[] = [];
  return mapFields(input, (value) =>
    has<Ticket>(value, 'lentModel') ? (models[value.lentModel] ??= borrow(value, send)) : value,
  );
}

function borrow(ticket: Ticket, send: (call: ModelCall) => void): Model {
  function call<Result>(options: CallOptions, request?: ModelRequest): Promise<Result> {
    const { port1, port2 } = new MessageChannel();
    send({ lentModel: ticket.lentModel, request, port: port2 });
    return awaitAnswer<CallNote, Result>(port1, options.signal, (note) => {
      if ('text' in note) options.onText?.(note.text);
      else if ('reason' in note) options.onRetry?.(note.reason, note.waitMs);
      else model.contextTokens = note.contextTokens;
    });
  }
  const model = {
    id: ticket.id,
    contextTokens: ticket.contextTokens,
    prepare: (signal: AbortSignal) => call<undefined>({ signal }),
    complete: (request: ModelRequest, options: CallOptions) => call<Reply>(options, request),
  };
  return model;
}

function mapFields(input: object, change: (value: unknown) => unknown): object {
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map(change) : change(value),
    ]),
  );
}

function has<Kind>(value: unknown, field: keyof Kind): value is Kind {
  return typeof value === 'object' && value !== null && field in value;
}
