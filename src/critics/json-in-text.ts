import { getNodeValue, parseTree, type ParseError } from 'jsonc-parser';

/** Far above any honest answer; together they bound the work on a hostile one. */
const maxCharacters = 100_000;
const maxTries = 64;

/** The whole JSON objects in a reply, in order, whatever prose or fences stand around them. */
export function jsonObjectsIn(reply: string): unknown[] {
  const text = reply.slice(-maxCharacters);
  const opening = /\{\s*"/g;
  const objects: unknown[] = [];
  for (let tries = 0; tries < maxTries; tries++) {
    const start = opening.exec(text)?.index;
    if (start === undefined) break;
    const { value, length } = readObject(text.slice(start));
    if (value !== undefined) objects.push(value);
    // Skipping a broken object whole keeps a verdict nested in it from posing as the answer.
    opening.lastIndex = start + length;
  }
  return objects;
}

function readObject(text: string): { value?: unknown; length: number } {
  const errors: ParseError[] = [];
  try {
    const node = parseTree(text, errors, { allowTrailingComma: true });
    if (!node) return { length: 1 };
    const isWhole =
      text[node.length - 1] === '}' &&
      errors.every(({ offset, length }) => offset >= node.length && length > 0);
    return { value: isWhole ? getNodeValue(node) : undefined, length: node.length };
  } catch {
    // Nested deeply enough to overflow the stack.
    return { length: text.length };
  }
}
