import type { Span } from '../../../support/text';

const maxLength = 600;
const boundary = /[.!?]["'”’)\]]{0,3}(?=\s)|[。！？\n]/g;
const abbreviation =
  /(?:\b(?:Mrs?|Ms|Dr|Prof|St|Mt|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|Jr|Sr|No|vs?|Fig|approx|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[A-Z])|\.[a-z])\.$/;
const continuation = /[ \t]*[a-z]/y;

/** The sentences, list items and table rows of a text, none longer than a short paragraph. */
export function splitSentences(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(boundary)) {
    const end = index + mark.length;
    if (!endsSentence(text, mark, end)) continue;
    addSentence(spans, text, start, end);
    start = end;
  }
  addSentence(spans, text, start, text.length);
  return spans;
}

function endsSentence(text: string, mark: string, end: number): boolean {
  if (mark === '.') return !abbreviation.test(text.slice(Math.max(0, end - 8), end));
  if (mark !== '\n') return true;
  // A line that goes on in lower case was wrapped.
  continuation.lastIndex = end;
  return !continuation.test(text) || /\n\r?\n$/.test(text.slice(Math.max(0, end - 3), end));
}

function addSentence(spans: Span[], text: string, from: number, to: number): void {
  for (let start = from; start < to;) {
    let piece = text.slice(start, Math.min(to, start + maxLength));
    const lastSpace = piece.lastIndexOf(' ');
    if (start + maxLength < to && lastSpace > 0) piece = piece.slice(0, lastSpace);
    const first = start + piece.length - piece.trimStart().length;
    const end = start + piece.trimEnd().length;
    if (first < end) spans.push({ start: first, end });
    start += piece.length;
  }
}

/** The position of the last of the ordered spans that starts at or before the offset; else 0. */
export function spanIndexAt(spans: readonly Span[], offset: number): number {
  let low = 0;
  let high = spans.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((spans[middle]?.start ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low;
}
