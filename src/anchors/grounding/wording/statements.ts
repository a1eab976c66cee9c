import type { Span } from '../../../support/text';
import { once } from '../text/collections';
import type { Reading } from '../text/reading';
import { spanAt } from '../text/spans';

const statementBreak =
  /;|,? (?:but|although|though|while|whereas)\b|, (?:and|with|as|which|despite|citing)\b| and (?=(?:the|it|its|is|has|was|will|does|did|expects?)\b)/gi;

const statementsBySentence = once((reading: Reading) =>
  once((sentence: Span): Span[] => {
    const breaks = [...reading.plainOf(sentence).matchAll(statementBreak)];
    const starts = [sentence.start, ...breaks.map(({ index }) => sentence.start + index)];
    return starts.map((start, position) => ({ start, end: starts[position + 1] ?? sentence.end }));
  }),
);

/** The part of a sentence that makes one statement. A summary joins several from far apart. */
export function statementOf(reading: Reading, span: Span): Span {
  const sentence = reading.sentenceOf(span);
  return spanAt(statementsBySentence(reading)(sentence), span.start) ?? sentence;
}
