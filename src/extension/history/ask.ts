import { runJob } from '../engine/engine';
import type { HistoryJobs } from './jobs';

/** Has the engine's thread do one of the history's jobs. */
export function askHistory<Name extends keyof HistoryJobs>(
  name: Name,
  input: Parameters<HistoryJobs[Name]>[0],
): ReturnType<HistoryJobs[Name]> {
  // The engine's table cannot tie the result to the name.
  return runJob('history', { name, input }) as ReturnType<HistoryJobs[Name]>;
}
