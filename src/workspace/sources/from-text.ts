import { flattenJson } from './readers/json';
import type { Source } from './source';

/** A source that has no file, and so no extension: it is data if it parses as JSON. */
export function sourceFromText(name: string, text: string): Source {
  if (text.trim() === '') return { name, text, unreadable: 'has no text' };
  if (!/^\s*[[{]/.test(text)) return { name, text };
  try {
    return { name, ...flattenJson(JSON.parse(text), name) };
  } catch {
    return { name, text };
  }
}
