import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from './failure';

const maxRetries = 4;
/** Each stall has already cost a long wait. */
const maxStallRetries = 2;
/** A server that asks for longer is better reported than waited for. */
const maxWaitMs = 120_000;

/** How long to wait before asking again, or nothing if it is time to give up. */
export function backoffMs(
  { facts }: Failure,
  retriesSoFar: number,
  firstWaitMs = 500,
): number | undefined {
  if (retriesSoFar >= (facts.stage === 'stalled' ? maxStallRetries : maxRetries)) return undefined;
  // Rate limits are counted by the minute, so their waits grow faster.
  const growth = facts.status === 429 ? 4 : 2;
  // The jitter keeps calls that failed together from returning together.
  const ownWaitMs = firstWaitMs * growth ** retriesSoFar * (0.75 + Math.random() / 4);
  const waitMs = facts.retryAfterMs ?? Math.round(ownWaitMs);
  return waitMs <= maxWaitMs ? waitMs : undefined;
}

/** Rejects with the signal's own reason, which `sleep` would wrap. */
export async function pause(waitMs: number, signal: AbortSignal): Promise<void> {
  await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
}
