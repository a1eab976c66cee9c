const opening = '<think>';
const closing = '</think>';

/**
 * Parts a reply from the `<think>` block that some servers leave in it. Only a leading block
 * counts, because source code may hold the tag. One that never closes leaves no text.
 */
export function splitThinking(content: string): { text: string; thinking: string } {
  const trimmed = content.trimStart();
  if (!trimmed.startsWith(opening)) return { text: content, thinking: '' };
  const end = trimmed.indexOf(closing);
  if (end === -1) return { text: '', thinking: trimmed.slice(opening.length).trim() };
  return {
    text: trimmed.slice(end + closing.length).trimStart(),
    thinking: trimmed.slice(opening.length, end).trim(),
  };
}
