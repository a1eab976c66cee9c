import type { Span } from '../../../support/text';
import { splitSentences, unwrap } from './sentences';
import { countBefore, spanAt, spansWithin } from './spans';
import { findWords, isEnglish, type Word } from './words';

export type DateOrder = 'day-first' | 'month-first';

/** Keeps no-break spaces only between digits, where they separate thousands. */
const variants: readonly [RegExp, string][] = [
  [/(?<!\d)[\u00a0\u2009\u202f]|[\u00a0\u2009\u202f](?!\d)|[\t*]/g, ' '],
  [/(?<![a-z\d])_|_(?![a-z\d])/gi, ' '],
  [/[‘’ʼ]/g, "'"],
  [/[‐‑−－]/g, '-'],
  [/．/g, '.'],
  [/％/g, '%'],
];
/** The zeros of full-width, Arabic, Persian and Devanagari digits. */
const otherDigits = /[\uff10-\uff19\u0660-\u0669\u06f0-\u06f9\u0966-\u096f]/g;

function toAsciiDigit(digit: string): string {
  const code = digit.charCodeAt(0);
  return String(code >> 8 === 0x09 ? code - 0x966 : code & 0xf);
}

/** A text split into sentences and words. The offsets of all its views are the original's. */
export class Reading {
  /** With one spelling for each mark, and with line breaks only between blocks. */
  readonly plain: string;
  readonly sentences: readonly Span[];
  readonly words: readonly Word[];
  /** The words that have a stem. */
  readonly terms: readonly Word[];
  readonly isEnglish: boolean;
  /** The separate documents that it was joined from. */
  readonly parts: readonly Span[];
  readonly dateOrder?: DateOrder;
  private lastFound?: Span;

  /** `visible` is the original with what is not to be read blanked out. */
  constructor(
    readonly original: string,
    visible: string,
    options: { parts?: readonly Span[]; dateOrder?: DateOrder } = {},
  ) {
    this.plain = variants
      .reduce((text, [variant, usual]) => text.replace(variant, usual), unwrap(visible))
      .replace(otherDigits, toAsciiDigit);
    this.sentences = splitSentences(this.plain);
    this.words = findWords(this.plain);
    this.terms = this.words.filter(({ stem }) => stem !== '');
    this.parts = options.parts ?? [{ start: 0, end: original.length }];
    this.isEnglish = this.parts.every((part) => isEnglish(spansWithin(this.words, part)));
    this.dateOrder = options.dateOrder;
  }

  /** The span as it is written, on one line. */
  quote({ start, end }: Span): string {
    return this.original.slice(start, end).replace(/\s{2,}|[^\S ]/g, ' ');
  }

  sentenceOf(span: Span): Span {
    // The same sentence is asked for many times in a row.
    const { lastFound } = this;
    if (lastFound && lastFound.start <= span.start && span.start < lastFound.end) return lastFound;
    this.lastFound = spanAt(this.sentences, span.start);
    return this.lastFound ?? span;
  }

  stemsIn(span: Span): string[] {
    return spansWithin(this.terms, span).map(({ stem }) => stem);
  }

  plainOf({ start, end }: Span): string {
    return this.plain.slice(start, end);
  }

  /** Up to `count` words of the same sentence, nearest first. */
  before(span: Span, count: number, words = this.words): Word[] {
    const next = countBefore(words, span.start);
    const { start } = this.sentenceOf(span);
    const near = words.slice(Math.max(0, next - count), next);
    return near.filter((word) => word.start >= start).reverse();
  }

  /** Up to `count` words of the same sentence, nearest first. */
  after(span: Span, count: number, words = this.words): Word[] {
    const next = countBefore(words, span.end);
    const { end } = this.sentenceOf(span);
    return words.slice(next, next + count).filter((word) => word.start < end);
  }
}
