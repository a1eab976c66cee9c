import { ModelError, type Model } from '../../models/model';
import { hashOf } from '../../support/hash';
import type { TraceEvent } from '../../trace/events';
import type { Case } from '../design/cases';
import type { Experiment } from '../design/experiment';
import type { ModelSettings } from '../design/schema';
import type { Store } from '../store/store';
import type { Caller } from './caller';

/** What all the units of an experiment share. */
export interface Lab {
  experiment: Experiment;
  /** By name. */
  connect: (model: string) => Model;
  caller: Caller;
  store: Store;
  trusted: boolean;
  signal: AbortSignal;
}

/** One unit's use of the lab. */
export class Workplace {
  calls = 0;
  /** The loop and the anchors absorb a failed call, but it must never pass for a result. */
  private failure?: { error: unknown };

  constructor(
    readonly lab: Lab,
    readonly subject: Case,
    /** Tells it from the other units of the same case. */
    readonly name: string,
    readonly tally: { onCall: () => void; onCheck: () => void },
  ) {}

  /** The model as one trace uses it. No other trace shares its replies. */
  model(settings: ModelSettings, trace: string): Model {
    const model = this.lab.connect(settings.name);
    let asked = 0;
    return {
      id: model.id,
      get contextTokens() {
        return model.contextTokens;
      },
      prepare: async (signal) => model.prepare?.(signal).catch((error) => this.fail(error)),
      complete: async (request, options) => {
        const reply = await this.lab.caller
          .complete(model, settings, `${trace} ${asked}`, request, options)
          .catch((error: unknown) => this.fail(error));
        asked++;
        this.calls++;
        this.tally.onCall();
        return reply;
      },
    };
  }

  /** The same in every sitting and on every shard. */
  traceId(...place: readonly (string | number)[]): string {
    return hashOf(this.subject.id, ...place.map(String));
  }

  save(trace: string, events: readonly TraceEvent[]): void {
    this.lab.store.saveTrace(trace, events);
    this.lab.signal.throwIfAborted();
    if (this.failure) throw this.failure.error;
  }

  private fail(error: unknown): never {
    // The loop answers this one itself, with a shorter prompt.
    const isTooLong = error instanceof ModelError && error.kind === 'prompt-too-long';
    if (!isTooLong) this.failure ??= { error };
    throw error;
  }
}
