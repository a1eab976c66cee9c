import type { Span } from '../../../support/text';
import { anyOf, endingWith, startingWith, wordsOf } from './patterns';

const maxLength = 700;
const boundary = /[.!?]["'”)\]]{0,3}(?= )|[。！？\n]/g;
const abbreviations = wordsOf(`
  mr mrs ms dr prof st mt ft sen rep gov gen lt col sgt capt rev jr sr no vs fig approx
  jan feb mar apr jun jul aug sep sept oct nov dec`);
const isAbbreviation = endingWith(String.raw`(?:\b${anyOf(abbreviations)}|(?<![\w'°/])[a-z])\.`);
const isCompany = endingWith(String.raw`\b(?:inc|corp|co|ltd)\.`);
const endsWithClock = endingWith(String.raw`\d ?[ap]\.m\.`);

/** The sentences, list items and table rows of an unwrapped text, none over a short paragraph. */
export function splitSentences(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(boundary)) {
    const end = index + mark.length;
    if (mark === '.' && !isFullStop(text, end)) continue;
    addSentence(spans, text, start, end);
    start = end;
  }
  addSentence(spans, text, start, text.length);
  return spans;
}

function isFullStop(text: string, end: number): boolean {
  const next = text.slice(end, end + 16);
  if (isCompany(text, end)) return /^ +[A-Z]/.test(next);
  if (endsWithClock(text, end)) return /^ +[A-Z](?![A-Z]|[a-z]+day)/.test(next);
  return !isAbbreviation(text, end);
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

const opensBlock = startingWith(String.raw`[ \t]{0,40}(?:[\r\n|#>]|[-*+•] |\d{1,3}[.)] |$)`);
const shortestWrappedLine = 50;

/** Turns each line break that only wraps a paragraph into spaces. */
export function unwrap(text: string): string {
  let lineStart = 0;
  return text.replace(/\r?\n/g, (lineBreak, offset: number) => {
    const line = text.slice(lineStart, offset).trim();
    lineStart = offset + lineBreak.length;
    const goesOn = /^[ \t]*[a-z]/.test(text.slice(lineStart, lineStart + 8));
    const isFull =
      line.length >= shortestWrappedLine ||
      /[a-z,]$/.test(line.slice(30)) ||
      /\b(?:on|of|the) \d\d?$/.test(line);
    const isClosed = line === '' || /^[#|]/.test(line) || line.endsWith(':');
    const wraps = (goesOn || isFull) && !isClosed && !opensBlock(text, lineStart);
    return (wraps ? ' ' : '\n').padStart(lineBreak.length);
  });
}
