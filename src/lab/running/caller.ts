import type { CallOptions, Model, ModelRequest } from '../../models/model';
import { UserError } from '../../support/errors';
import { hashOf } from '../../support/hash';
import { plural } from '../../support/text';
import type { Reply } from '../../trace/events';
import type { ModelSettings, Settings } from '../design/schema';
import type { ReplyCache } from '../store/reply-cache';
import { Throttle } from './throttle';

export interface Spent {
  calls: number;
  tokens: number;
  /** Replies that an earlier sitting paid for. */
  reused: number;
}

/** Every call of an experiment goes through here: the cache, then the throttle and the budget. */
export class Caller {
  readonly spent: Spent = { calls: 0, tokens: 0, reused: 0 };
  private readonly throttle: Throttle;
  /** Once set, no call starts. Those in flight are paid for, so they finish. */
  stoppedBy?: Error;

  constructor(
    private readonly cache: ReplyCache,
    private readonly settings: Pick<Settings, 'budget' | 'concurrency' | 'seed'>,
  ) {
    this.throttle = new Throttle(settings.concurrency);
  }

  /** `place` tells this call from every other with the same prompt, such as another sample's. */
  async complete(
    model: Model,
    { temperature, maxOutputTokens: cap = Infinity }: ModelSettings,
    place: string,
    request: ModelRequest,
    options: CallOptions,
  ): Promise<Reply> {
    const asked = JSON.stringify([this.settings.seed, temperature, cap, request.messages]);
    const key = hashOf(model.id, place, asked);
    const cached = this.cache.get(key);
    if (cached) {
      this.spent.reused++;
      return cached;
    }
    const maxOutputTokens = Math.min(request.maxOutputTokens, cap);
    const onRetry = (reason: string, waitMs: number): void => {
      if (waitMs > 0) this.throttle.backOff(waitMs);
      options.onRetry?.(reason, waitMs);
    };
    return this.throttle.run(async () => {
      this.charge();
      const sent = { ...request, temperature, maxOutputTokens };
      const reply = await model.complete(sent, { signal: options.signal, onRetry });
      this.spent.tokens += reply.usage.inputTokens + reply.usage.outputTokens;
      this.cache.save(key, reply);
      return reply;
    }, options.signal);
  }

  private charge(): void {
    const { calls = Infinity, tokens = Infinity } = this.settings.budget;
    const spent = (amount: string): Error => new UserError(`The budget of ${amount} is spent.`);
    if (this.spent.calls >= calls) this.stoppedBy ??= spent(plural(calls, 'call'));
    if (this.spent.tokens >= tokens) this.stoppedBy ??= spent(plural(tokens, 'token'));
    if (this.stoppedBy) throw this.stoppedBy;
    this.spent.calls++;
  }
}
