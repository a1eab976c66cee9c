import type { AnchorResult } from '../trace/findings';
import type { Run } from '../trace/run';

export function titleOf({ header }: Run): string {
  return header.target?.path ?? header.title ?? header.id;
}

/** The results that describe the user's files: an attempt that was never applied is not in them. */
export function standingResults({ attempts, applied = 0, audit }: Run): AnchorResult[] {
  const attempt = audit
    ? attempts.findLast(({ results }) => results.length > 0)
    : attempts.find(({ index }) => index === applied);
  return audit?.turns.at(-1)?.verification?.results ?? attempt?.results ?? [];
}
