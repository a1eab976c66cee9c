import { runInNewContext } from 'node:vm';
import * as z from 'zod';
import { messageOf, UserError } from './errors';

/** Unicode-aware where the pattern allows it: that mode refuses harmless escapes such as `\-`. */
export function compilePattern(source: string, flags = ''): RegExp {
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    return new RegExp(source, flags);
  }
}

/** A setting that holds a regular expression. */
export const patternSchema = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      compilePattern(source);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error), continue: false });
    }
  });

/**
 * Runs synchronous work and interrupts it when its time is up, even in the middle of a regular
 * expression. A user's pattern can backtrack for years. `what` names the work for the message.
 */
export function withinDeadline<T>(timeoutMs: number, what: () => string, work: () => T): T {
  try {
    return runInNewContext('work()', { work }, { timeout: Math.ceil(timeoutMs) }) as T;
  } catch (error) {
    // The error comes from the new context, so it is no instance of this one's `Error`.
    const isTimeout = z.object({ code: z.literal('ERR_SCRIPT_EXECUTION_TIMEOUT') });
    if (!isTimeout.safeParse(error).success) throw error;
    throw new UserError(`${what()} took too long and was stopped.`);
  }
}
