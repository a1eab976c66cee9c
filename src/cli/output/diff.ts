import { structuredPatch } from 'diff';
import { withLf } from '../../support/text';
import { styled, type Line } from './print';

export function diffLines(before: string, after: string): Line[] {
  const limits = { context: 2, maxEditLength: 2000 };
  const patch = structuredPatch('', '', withLf(before), withLf(after), '', '', limits);
  if (!patch) return [styled('dim', 'The change is too large to show.'), ''];
  return patch.hunks.flatMap(({ newStart, lines }) => [
    styled('dim', `@@ line ${newStart}`),
    ...lines.map(diffLine),
    '',
  ]);
}

export function diffLine(line: string): Line {
  return styled(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line);
}
