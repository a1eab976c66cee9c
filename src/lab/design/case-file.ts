import { extname } from 'node:path';
import * as z from 'zod';
import { describeIssues, UserError } from '../../support/errors';
import { parseJson } from '../../support/json-lines';
import { readCsvTable } from '../../workspace/csv-table';
import { readTextFile } from '../../workspace/text-file';
import { caseSchema, type CaseRow } from './case-schema';

export interface PlacedRow {
  row: CaseRow;
  /** Where it was written, for messages. */
  place: string;
}

const maxFileBytes = 256 * 1024 * 1024;
const tableExtensions = ['.csv', '.tsv'];
const lineExtensions = ['.jsonl', '.ndjson'];

/** What other tools call the same columns. */
const otherNames = new Map([
  ['output', 'text'],
  ['draft', 'text'],
  ['prompt', 'task'],
]);
const contentColumns = ['text', 'task', 'file', ...otherNames.keys(), 'source', 'sources'];

/** People keep columns of their own beside ours. */
const rowSchema = z.object(caseSchema.shape);

export function isCaseFile(path: string): boolean {
  return [...tableExtensions, ...lineExtensions].includes(extname(path).toLowerCase());
}

/** `name` is for messages. */
export async function readCaseFile(path: string, name: string): Promise<PlacedRow[]> {
  const isTable = tableExtensions.includes(extname(path).toLowerCase());
  const records = isTable ? await readTable(path) : await readLines(path);
  return records.map(({ line, cells }) => {
    const place = `${name}, line ${line}`;
    if (typeof cells !== 'object' || cells === null || Array.isArray(cells)) {
      throw new UserError(`${place}: it is not a JSON object.`);
    }
    const { data: row, error } = rowSchema.safeParse(filledFields(cells));
    if (error) throw new UserError(`${place}: ${describeIssues(error)}.`);
    return { row, place };
  });
}

function readTable(path: string): Promise<{ line: number; cells: unknown }[]> {
  return readCsvTable(path, [], contentColumns);
}

async function readLines(path: string): Promise<{ line: number; cells: unknown }[]> {
  const { text } = await readTextFile(path, maxFileBytes);
  return text
    .split(/\r\n?|\n/)
    .flatMap((row, index) => (row.trim() ? [{ line: index + 1, cells: parseJson(row) }] : []));
}

function filledFields(cells: object): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [column, value] of Object.entries(cells)) {
    if (value === null || (typeof value === 'string' && value.trim() === '')) continue;
    const field = otherNames.get(column);
    if (field === undefined) fields.set(column, value);
    else if (!fields.has(field)) fields.set(field, value);
  }
  return Object.fromEntries(fields);
}
