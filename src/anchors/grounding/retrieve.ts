import type { Finding, Passage } from '../../trace/findings';
import type { SourceIndex } from './source-index';
import { splitSentences } from './text/sentences';

export function relevantPassages(
  { sources }: SourceIndex,
  text: string,
  findings: readonly Finding[],
  maxCharacters: number,
): Passage[] {
  const whole = sources.map(({ name, text }) => ({ source: name, text }));
  if (whole.reduce((sum, each) => sum + each.text.length, 0) <= maxCharacters) return whole;
  const words = new Set(text.toLowerCase().match(/\w{4,}/g));
  const score = (passage: Passage): number =>
    passage.text
      .toLowerCase()
      .split(/\W+/)
      .filter((word) => words.has(word)).length;
  const ranked = whole
    .flatMap(({ source, text }) =>
      splitSentences(text).map(({ start, end }) => ({ source, text: text.slice(start, end) })),
    )
    .sort((a, b) => score(b) - score(a));
  let left = maxCharacters;
  return [...findings.flatMap(({ passage }) => passage ?? []), ...ranked].filter(
    (passage) => (left -= passage.text.length) >= 0,
  );
}
