import { runJob } from '../engine/engine';
import type { ReviewJobs } from './jobs';

/** Has the engine's thread do one of the reviewer's jobs. */
export function askReview<Name extends keyof ReviewJobs>(
  name: Name,
  input: Parameters<ReviewJobs[Name]>[0],
): ReturnType<ReviewJobs[Name]> {
  return runJob('review', { name, input }) as ReturnType<ReviewJobs[Name]>;
}
