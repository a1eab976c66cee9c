import { createParser } from 'eventsource-parser';
import { parseJson } from '../../support/json-lines';
import { piecesOf } from './body';
import { Completion } from './completion';
import { Failure, rejection } from './failure';
import type { Watchdog } from './watchdog';

interface Reading {
  /** More text than this means that the server ignores the output limit. */
  maxCharacters: number;
  watchdog: Pick<Watchdog, 'sawBytes' | 'sawText' | 'sawFinish'>;
  onText: (text: string) => void;
}

/** How much may arrive without adding to the reply: one event, or any number of empty ones. */
const maxFruitlessCharacters = 8_000_000;

/** Reads an event stream or plain JSON, going by the body because servers mislabel both. */
export async function readCompletion(response: Response, reading: Reading): Promise<Completion> {
  const reader = new CompletionReader(reading);
  const { completion } = reader;
  completion.signatures.add(response.headers.get('server') ?? '');
  try {
    for await (const piece of piecesOf(response)) {
      if (!reader.feed(piece)) return completion;
    }
    reader.end();
  } catch (error) {
    // Once the server has finished the reply, a bad connection loses only the token count.
    const isWhole = reader.done || completion.finish !== undefined;
    const isConnectionFault = error instanceof Failure && error.facts.stage !== 'rejected';
    if (!isWhole || !isConnectionFault) throw error;
  }
  return completion;
}

class CompletionReader {
  readonly completion = new Completion();
  done = false;
  /** The body so far, until an event shows it to be a stream. */
  private plainBody: string | undefined = '';
  private fruitless = 0;
  private readonly parser = createParser({
    onEvent: ({ event, data }) => this.takeEvent(event, data),
    onError: ({ field, value = '' }) => {
      // Older llama.cpp servers send a line that begins "error:".
      if (field === 'error') throw rejection(value);
    },
  });

  constructor(private readonly reading: Reading) {}

  /** Returns whether to read on. */
  feed(piece: string): boolean {
    this.reading.watchdog.sawBytes();
    this.fruitless += piece.length;
    if (this.fruitless > maxFruitlessCharacters) {
      throw new Failure('endless data with no reply in it', { stage: 'broken' });
    }
    if (this.plainBody !== undefined) this.plainBody += piece;
    this.parser.feed(piece);
    if (this.completion.length <= this.reading.maxCharacters) return true;
    this.completion.finish = 'length';
    return false;
  }

  end(): void {
    this.parser.feed('\n\n');
    if (this.plainBody !== undefined) this.takePlainBody(this.plainBody.trim());
    else if (!this.done && this.completion.finish === undefined) {
      throw new Failure('the stream ended early', { stage: 'broken' });
    }
  }

  private takeEvent(name: string | undefined, data: string): void {
    this.plainBody = undefined;
    if (this.done || name === 'ping' || data.trim() === '') return;
    if (name === 'error') throw rejection(data);
    if (!data.startsWith('[DONE]')) this.take(data);
    else if (this.completion.hasChoice) this.done = true;
    else throw new Failure('the stream held no reply', { stage: 'broken' });
    if (this.done || this.completion.finish !== undefined) this.reading.watchdog.sawFinish();
  }

  private takePlainBody(body: string): void {
    const isJson = parseJson(body) !== undefined;
    if (body.startsWith('[') && isJson) throw rejection(body);
    if (body.startsWith('{')) this.take(body);
    if (this.completion.hasChoice) return;
    const wasCutShort =
      'data:'.startsWith(body) || body.startsWith(':') || body.includes('"choices"');
    throw new Failure(body || 'an empty body', { stage: wasCutShort ? 'broken' : 'not-an-api' });
  }

  private take(json: string): void {
    const lengthBefore = this.completion.length;
    const text = this.completion.add(json);
    if (this.completion.length === lengthBefore) return;
    this.fruitless = 0;
    this.reading.watchdog.sawText();
    if (text) this.reading.onText(text);
  }
}
