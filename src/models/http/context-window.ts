import type { Client } from './client';
import type { Failure } from './failure';
import { askContextWindow } from './window-probes';

const statedSize = /context (?:length|size) (?:is |of (?:only )?|\()(\d{3,9})|> (\d{3,9}) maximum/i;

/** What a server has told of one model's context window. */
export class ContextWindow {
  tokens?: number;
  private asking?: Promise<void>;

  constructor(
    private readonly client: Client,
    private readonly model: string,
  ) {}

  /** Asks the server once, however many calls are waiting for the answer. */
  async learn(presetId: string, signal: AbortSignal): Promise<void> {
    this.asking ??= askContextWindow(this.client, { presetId, model: this.model, signal }).then(
      (tokens) => void (this.tokens = tokens ?? this.tokens),
      // Only a cancellation gets here, and it must not outlive the call that it cancelled.
      () => void (this.asking = undefined),
    );
    await this.asking;
    signal.throwIfAborted();
  }

  /** For when the first question went to a server that was down, or taken for another kind. */
  async learnAgain(presetId: string, signal: AbortSignal): Promise<void> {
    if (this.tokens !== undefined) return;
    this.asking = undefined;
    await this.learn(presetId, signal);
  }

  /** An error that says "too long" usually names the window. */
  learnFrom({ facts, message }: Failure): void {
    const stated = statedSize.exec(message);
    this.tokens = facts.contextTokens ?? (stated ? Number(stated[1] ?? stated[2]) : this.tokens);
  }
}
