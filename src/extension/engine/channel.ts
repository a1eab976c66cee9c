import type { MessagePort } from 'node:worker_threads';
import { ModelError, type ModelErrorKind } from '../../models/model';
import { messageOf, UserError } from '../../support/errors';

/** An error as it crosses between threads, which would otherwise lose its class. */
interface Failure {
  message: string;
  stack?: string;
  kind?: ModelErrorKind | 'user';
}

type Answer<Note, Result> = { note: Note } | { result: Result } | { failure: Failure };

export type Notify<Note> = (note: Note, transfer?: MessagePort[]) => void;

/** The caller's end of one call to another thread. Aborting asks; it does not stop waiting. */
export function awaitAnswer<Note, Result>(
  port: MessagePort,
  signal: AbortSignal,
  onNote: (note: Note) => void,
): Promise<Result> {
  const abort = (): void => port.postMessage('abort');
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  return new Promise<Result>((resolve, reject) => {
    port.on('message', (answer: Answer<Note, Result>) => {
      if ('note' in answer) onNote(answer.note);
      else if ('result' in answer) resolve(answer.result);
      else reject(errorOf(answer.failure));
    });
    port.on('close', () => reject(new Error('The background thread stopped without an answer.')));
  })
    .catch((error: unknown) => {
      signal.throwIfAborted();
      throw error;
    })
    .finally(() => {
      signal.removeEventListener('abort', abort);
      port.close();
    });
}

/** The other end: does the work, passing on its notes and then its result or its error. */
export async function answer<Note>(
  port: MessagePort,
  work: (signal: AbortSignal, notify: Notify<Note>) => Promise<unknown>,
): Promise<void> {
  const controller = new AbortController();
  port.on('message', () => controller.abort());
  port.on('close', () => controller.abort());
  const notify: Notify<Note> = (note, transfer) => port.postMessage({ note }, transfer);
  try {
    port.postMessage({ result: await work(controller.signal, notify) });
  } catch (error) {
    port.postMessage({ failure: failureOf(error) });
  }
}

function failureOf(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof ModelError) return { message, kind: error.kind };
  if (error instanceof UserError) return { message, kind: 'user' };
  return { message, stack: error instanceof Error ? error.stack : undefined };
}

function errorOf({ message, stack, kind }: Failure): Error {
  if (kind === 'user') return new UserError(message);
  if (kind) return new ModelError(kind, message);
  return Object.assign(new Error(message), { stack });
}
