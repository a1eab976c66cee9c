import { MessageChannel, SHARE_ENV, Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { Observer } from '../../runs/requests';
import { packageFile } from '../../support/package-file';
import { inert, logError } from '../support/report';
import { onShutdown } from '../support/shutdown';
import { awaitAnswer } from './channel';
import type { JobInput, JobName, JobNote, JobOrder, JobResult } from './jobs';
import { lendModels } from './lent-models';

let worker: Worker | undefined;

/** Does a job of the core in a worker thread, so that the extension host never waits on it. */
export async function runJob<Name extends JobName>(
  name: Name,
  request: JobInput<Name>,
  observer: Partial<Observer> = {},
): Promise<JobResult<Name>> {
  const { input, serve } = lendModels(request);
  const { port1, port2 } = new MessageChannel();
  const shutdown = new AbortController();
  const signal = AbortSignal.any([shutdown.signal, observer.signal ?? []].flat());

  worker ??= startWorker();
  worker.postMessage({ name, input, port: port2 } satisfies JobOrder, [port2]);
  const result = awaitAnswer<JobNote, JobResult<Name>>(port1, signal, (note) => {
    if ('call' in note) serve(note.call);
    else if ('trace' in note) observer.onTrace?.(note.trace);
    else if ('share' in note) observer.onProgress?.(note.share, note.message);
    else if ('event' in note) observer.onEvent?.(note.event);
    else if ('notice' in note) void vscode.window.showWarningMessage(inert(note.notice));
    else observer.onDelta?.(note.delta);
  });
  // Waiting for the job lets it end its processes and remove its scratch copy.
  const forget = onShutdown(() => {
    shutdown.abort();
    return result;
  });
  return result.finally(forget);
}

function startWorker(): Worker {
  // A copy keeps a repaired PATH from other extensions, but on Windows it would miss `Path`.
  const env = process.platform === 'win32' ? SHARE_ENV : undefined;
  const started = new Worker(packageFile('dist', 'engine.worker.js'), { env });
  started.on('error', logError);
  started.on('exit', () => (worker = undefined));
  started.unref();
  return started;
}
