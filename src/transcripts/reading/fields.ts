import * as z from 'zod';
import { parseJson } from '../../support/json-lines';

/** Formats drift, so a field of an unexpected type counts as absent and spoils no record. */
export function lenient<Value>(
  schema: z.ZodType<Value>,
): z.ZodOptional<z.ZodType<Value | null | undefined>> {
  return schema.nullish().catch(undefined).optional();
}

export const maybeText = lenient(z.string());
export const maybeNumber = lenient(z.number());
export const maybeFlag = lenient(z.boolean());
export const maybeList = lenient(z.array(z.unknown()));
export const anything = z.unknown().optional();

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A tool's arguments, which some formats hold as JSON inside a string. */
export function fieldsOf(value: unknown): Fields {
  const parsed = typeof value === 'string' && value.startsWith('{') ? parseJson(value) : value;
  if (isFields(parsed)) return parsed;
  return typeof value === 'string' ? { input: value } : {};
}

/** The first of these fields that holds a string. */
export function firstText(fields: Fields, ...keys: readonly string[]): string | undefined {
  for (const key of keys) {
    const value = fields[key];
    if (typeof value === 'string') return value;
  }
  return undefined;
}

const maxDepth = 64;
const textKeys = ['text', 'content', 'output', 'result', 'value', 'node', 'children', 'parts'];

/** The text in a string, a list of parts or a tree of nodes. A model's thinking is left out. */
export function textOf(value: unknown, depth = 0): string {
  if (typeof value === 'string') return value;
  if (depth > maxDepth) return '';
  if (Array.isArray(value)) {
    return value
      .map((part) => textOf(part, depth + 1))
      .filter((text) => text !== '')
      .join('\n');
  }
  if (!isFields(value) || isThinking(value)) return '';
  const key = textKeys.find((name) => value[name] !== undefined && value[name] !== null);
  return key === undefined ? '' : textOf(value[key], depth + 1);
}

function isThinking({ type, thought }: Fields): boolean {
  return thought === true || type === 'thinking' || type === 'reasoning';
}

/** What stands between the first `<name>` and the `</name>` after it. */
export function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = start === -1 ? -1 : text.indexOf(`</${name}>`, start);
  return end === -1 ? undefined : text.slice(start + name.length + 2, end);
}
