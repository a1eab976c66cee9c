import * as z from 'zod';
import { experimentSchema } from './schema';

type Schema = z.core.JSONSchema.JSONSchema;

export interface Suggestion {
  text: string;
  isKey: boolean;
  description?: string;
}

/** Names that the schema cannot list, since a workspace adds its own. */
export type Names = Record<'framings' | 'strategies', readonly string[]>;

/** What may be typed next in an experiment file, going by the indentation of the text so far. */
export function suggestionsAfter(before: string, names: Names): Suggestion[] {
  const lines = before.split('\n');
  const current = lineOf(lines.pop() ?? '');
  const path = current.key === undefined ? [] : [current.key];
  let depth = current.depth;
  for (const line of lines.map(lineOf).reverse()) {
    if (line.key === undefined || line.depth >= depth) continue;
    path.unshift(line.key);
    depth = line.depth;
  }
  const root = z.toJSONSchema(experimentSchema, { io: 'input' });
  const schemas = path.reduce(
    (outer, key) => outer.flatMap(({ properties }) => formsOf(properties?.[key])),
    formsOf(root),
  );
  const own = new Map(Object.entries({ ...names, unaided: names.framings })).get(path.at(-1) ?? '');
  const values = [...(own ?? []), ...schemas.flatMap(valuesOf)];
  const keys = schemas.flatMap(({ properties = {} }) => Object.entries(properties));
  return [
    ...values.map((text) => ({ text, isKey: false })),
    ...(current.key === undefined ? keys : []).map(([text, schema]) => ({
      text,
      isKey: true,
      description: formsOf(schema)[0]?.description,
    })),
  ];
}

function lineOf(line: string): { depth: number; key?: string } {
  const [, indent = '', key] = /^([ -]*)(?:(\w+):)?/.exec(line) ?? [];
  return { depth: indent.length, key };
}

/** Each form that a value may take, with a list standing for its items. */
function formsOf(schema: unknown): Schema[] {
  if (typeof schema !== 'object' || schema === null) return [];
  const { anyOf, items } = schema as Schema;
  return [schema as Schema, ...(anyOf ?? []).flatMap(formsOf), ...formsOf(items)];
}

function valuesOf({ type, enum: choices = [], const: only }: Schema): string[] {
  if (type === 'boolean') return ['true', 'false'];
  return (only === undefined ? choices : [only]).map(String);
}
