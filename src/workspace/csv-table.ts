import Papa from 'papaparse';
import { UserError } from '../support/errors';
import { LineIndex, listOf } from '../support/text';
import { readTextFile } from './text-file';

export interface TableRow {
  /** Where the row starts in the file, for messages. */
  line: number;
  /** By column name, in lower case. */
  cells: Record<string, string>;
}

const delimiters = [',', ';', '\t', '|'];
const maxRowsAboveHeader = 30;
const maxTableBytes = 256 * 1024 * 1024;

/**
 * Reads a CSV file as spreadsheets save it: any usual delimiter, with title rows and blank rows.
 * The header is the first row that has all of the `required` columns.
 */
export async function readCsvTable(path: string, required: readonly string[]): Promise<TableRow[]> {
  const text = (await readTextFile(path, maxTableBytes)).text.replace(/\r\n?/g, '\n');
  const isHeader = (cells: readonly string[]): boolean =>
    required.every((name) => cells.map(columnName).includes(name));
  const delimiter = delimiters.find((candidate) => {
    const options = { delimiter: candidate, preview: maxRowsAboveHeader };
    return Papa.parse<string[]>(text, options).data.some(isHeader);
  });
  if (delimiter === undefined) {
    throw new UserError(`${path} needs a header row with the columns ${listOf(required)}.`);
  }

  const lines = new LineIndex(text);
  const rows: TableRow[] = [];
  let header: string[] | undefined;
  let rowStart = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    step({ data: cells, errors: [error], meta }) {
      const line = lines.lineAt(rowStart);
      rowStart = meta.cursor;
      if (isHeader(cells)) header = cells.map(columnName);
      else if (header && cells.some((cell) => cell.trim() !== '')) {
        const problem = error?.message ?? strayCells(header, cells);
        if (problem) throw new UserError(`${path}, line ${line}: ${problem}.`);
        const named = header.map((name, index) => [name, cells[index] ?? ''] as const);
        rows.push({ line, cells: Object.fromEntries(named.reverse()) });
      }
    },
  });
  return rows;
}

function columnName(cell: string): string {
  return cell.trim().toLowerCase();
}

function strayCells(header: readonly string[], cells: readonly string[]): string | undefined {
  const hasStrays = cells.slice(header.length).some((cell) => cell.trim() !== '');
  return hasStrays ? 'it has more cells than the header; a cell may need quotes' : undefined;
}
