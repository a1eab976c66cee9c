import type { Message } from '../../trace/events';

const mask = '[key]';

/** A shorter key is a placeholder, such as "ollama" or "EMPTY", and also an ordinary word. */
const shortestSecret = 8;

export function redact(text: string, key: string | undefined): string {
  if (key === undefined || key.length < shortestSecret) return text;
  const spellings = [key, encodeURIComponent(key), key.replaceAll('/', '\\/')];
  return spellings.reduce((rest, spelling) => rest.replaceAll(spelling, mask), text);
}

/**
 * The key, unless masking it could damage a candidate: it may be a placeholder such as
 * "not-needed" that a model can write by chance, or part of the user's own text.
 */
export function secretInReplies(
  key: string | undefined,
  prompt: readonly Message[],
): string | undefined {
  if (key === undefined || /^[a-z-]{0,15}$/i.test(key)) return undefined;
  return prompt.some(({ content }) => content.includes(key)) ? undefined : key;
}

/** Redacts text that arrives in pieces, by holding back an ending that may be the key's start. */
export class StreamRedactor {
  private held = '';

  constructor(private readonly key: string | undefined) {}

  /** The text that is now safe to show. */
  push(piece: string): string {
    if (this.key === undefined) return piece;
    const text = redact(this.held + piece, this.key);
    let safeEnd = Math.max(0, text.length - this.key.length + 1);
    while (!this.key.startsWith(text.slice(safeEnd))) safeEnd++;
    this.held = text.slice(safeEnd);
    return text.slice(0, safeEnd);
  }

  /** What was still held back when the text ended. */
  get rest(): string {
    return this.held;
  }
}
