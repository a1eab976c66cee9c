import {
  applyEdits,
  modify,
  parse,
  printParseErrorCode,
  type JSONPath,
  type ParseError,
} from 'jsonc-parser';
import { LineIndex } from './text';

export interface JsoncReading {
  /** Undefined for an empty text, and only a guess where there is an `error`. */
  value: unknown;
  error?: { line: number; problem: string };
}

/** JSON as people write settings: with comments and trailing commas, as in `tsconfig.json`. */
export function readJsonc(text: string): JsoncReading {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return { value };
  const line = new LineIndex(text).lineAt(first.offset);
  return { value, error: { line, problem: printParseErrorCode(first.error) } };
}

/** Sets one field, and keeps the comments and layout of the rest. An index of -1 appends. */
export function withField(text: string, field: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const insertSpaces = !indent.includes('\t');
  const formattingOptions = { insertSpaces, tabSize: insertSpaces ? indent.length : 4 };
  return applyEdits(text, modify(text, field, value, { formattingOptions }));
}
