import type { Passage } from '../../trace/findings';
import type { SourceIndex } from './source-index';

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function findQuote({ sources }: SourceIndex, quotation: string): Passage | undefined {
  const words = plain(quotation);
  const source = sources.find(({ text }) => words !== '' && plain(text).includes(words));
  return source && { source: source.name, text: quotation };
}
