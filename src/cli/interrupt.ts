import { UserError } from '../support/errors';
import { exitStatus } from './exit-status';

/** Aborts on Ctrl+C or a polite kill, so the work can end in order. A second one ends it at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(exitStatus.cancelled);
      controller.abort(new UserError('Cancelled.'));
    });
  }
  return controller.signal;
}
