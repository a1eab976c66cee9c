import { plural } from '../../support/text';
import { Failure } from './failure';

export interface Patience {
  /** For any new text. Long, because models think in silence and laptops read prompts slowly. */
  textMs: number;
  /** For any byte at all, keep-alives included, once the text has begun. */
  silenceMs: number;
}

/** After the reply's last word, only its token count is still to come. */
const usageGraceMs = 2000;

/** Ends a request when its caller aborts or its server stalls. */
export class Watchdog {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly textTimer: NodeJS.Timeout;
  private silenceTimer?: NodeJS.Timeout;
  private graceTimer?: NodeJS.Timeout;
  private readonly follow = (): void => this.controller.abort(this.caller.reason);

  constructor(
    private readonly caller: AbortSignal,
    private readonly patience: Patience,
  ) {
    caller.throwIfAborted();
    caller.addEventListener('abort', this.follow);
    this.textTimer = this.stallAfter(patience.textMs);
  }

  sawBytes(): void {
    this.silenceTimer?.refresh();
  }

  sawText(): void {
    this.textTimer.refresh();
    this.silenceTimer ??= this.stallAfter(this.patience.silenceMs);
  }

  sawFinish(): void {
    this.graceTimer ??= this.stallAfter(usageGraceMs);
  }

  stop(): void {
    this.caller.removeEventListener('abort', this.follow);
    for (const timer of [this.textTimer, this.silenceTimer, this.graceTimer]) clearTimeout(timer);
  }

  private stallAfter(waitMs: number): NodeJS.Timeout {
    return setTimeout(() => {
      const message = `nothing new for ${plural(waitMs / 1000, 'second')}`;
      this.controller.abort(new Failure(message, { stage: 'stalled' }));
    }, waitMs);
  }
}
