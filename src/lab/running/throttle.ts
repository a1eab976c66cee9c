import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';

/** Bounds the calls in flight: half as many when the server pushes back, then one more at a time. */
export class Throttle {
  private readonly limit: LimitFunction;
  private quietUntil = 0;
  private successes = 0;

  constructor(private readonly most: number) {
    this.limit = pLimit(most);
  }

  run<T>(call: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.limit(async () => {
      const waitMs = this.quietUntil - Date.now();
      if (waitMs > 0) await sleep(waitMs, undefined, { signal }).catch(() => undefined);
      signal.throwIfAborted();
      const result = await call();
      this.speedUp();
      return result;
    });
  }

  backOff(waitMs: number): void {
    // Calls that were refused together are one signal.
    if (Date.now() >= this.quietUntil)
      this.limit.concurrency = Math.ceil(this.limit.concurrency / 2);
    this.quietUntil = Math.max(this.quietUntil, Date.now() + waitMs);
    this.successes = 0;
  }

  private speedUp(): void {
    const { concurrency } = this.limit;
    if (concurrency === this.most || ++this.successes < 4 * concurrency) return;
    this.limit.concurrency = concurrency + 1;
    this.successes = 0;
  }
}
