import { oneLine } from '../../support/text';
import { styled, type Line } from './print';

/** Columns lined up under a bold header. */
export function tableLines(
  header: readonly string[],
  rows: readonly (readonly string[])[],
): Line[] {
  const cells = [header, ...rows].map((row) => row.map((cell) => oneLine(cell, 80)));
  const widths = header.map((_name, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells.map((row, index) => {
    const padded = row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
    const text = padded.join('  ').trimEnd();
    return index === 0 ? styled('bold', text) : text;
  });
}
