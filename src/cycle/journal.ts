import type { Ask } from '../critics/review';
import { messageOf } from '../support/errors';
import type { Delta, EventBody, EventSink, TraceEvent } from '../trace/events';
import { foldRun } from '../trace/fold';
import type { Run } from '../trace/run';

export interface Listener {
  onEvent?: EventSink;
  onDelta?: (delta: Delta) => void;
}

/** A run's only memory. The loop decides from the same fold that every view shows. */
export class Journal {
  private readonly events: TraceEvent[] = [];
  private calls = 0;

  constructor(private readonly listener: Listener) {}

  get run(): Run {
    return foldRun(this.events);
  }

  record(body: EventBody): void {
    const event = { ...body, at: Date.now() };
    this.listener.onEvent?.(event);
    this.events.push(event);
  }

  /** Calls models for an attempt, and records each prompt, provider retry and reply. */
  askFor(attempt: number, signal: AbortSignal): Ask {
    return async (model, request) => {
      signal.throwIfAborted();
      const call = ++this.calls;
      const { role } = request;
      const messages = [...request.messages];
      this.record({ type: 'call-started', attempt, call, role, model: model.id, messages });
      try {
        const reply = await model.complete(request, {
          signal,
          onText: (text) => this.listener.onDelta?.({ call, text }),
          onRetry: (reason, waitMs) => this.record({ type: 'call-retried', call, reason, waitMs }),
        });
        this.record({ type: 'call-finished', call, reply });
        return reply;
      } catch (error) {
        const message = signal.aborted ? 'Stopped before the reply ended.' : messageOf(error);
        this.record({ type: 'call-failed', call, message });
        throw error;
      }
    };
  }
}
