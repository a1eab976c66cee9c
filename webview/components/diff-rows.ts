import { diffArrays, structuredPatch } from 'diff';
import { withLf } from '../../src/support/text';

type Change = 'same' | 'removed' | 'added';

export interface Piece {
  change: Change;
  text: string;
}

export interface DiffRow {
  /** `edited`: prose with its old and new words in one passage. `gap`: lines left out. */
  kind: Change | 'edited' | 'gap';
  /** In the new text; in the old one for a removed row. */
  line?: number;
  pieces: Piece[];
}

export interface TextDiff {
  rows: DiffRow[];
  added: number;
  removed: number;
}

/** Diffing is quadratic at worst, so it gives up beyond this many changed lines or words. */
const maxLineEdits = 2000;
const maxWordEdits = 400;

/** Code is compared by line and prose by word. Undefined if the texts have too little in common. */
export function diffTexts(before: string, after: string, prose: boolean): TextDiff | undefined {
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', {
    context: prose ? 0 : 2,
    maxEditLength: before === '' ? Infinity : maxLineEdits,
  });
  if (!patch) return undefined;
  const rows = patch.hunks.flatMap((hunk, index): DiffRow[] => [
    ...(index > 0 ? [{ kind: 'gap' as const, pieces: [] }] : []),
    ...blocksOf(hunk).flatMap((block) => (prose ? proseRows(block) : codeRows(block))),
  ]);
  const signs = patch.hunks.flatMap(({ lines }) => lines.map((line) => line[0]));
  return {
    rows,
    added: signs.filter((sign) => sign === '+').length,
    removed: signs.filter((sign) => sign === '-').length,
  };
}

function ended(text: string): string {
  return withLf(text === '' || text.endsWith('\n') ? text : `${text}\n`);
}

/** Lines that were replaced, and the unchanged lines after them. */
interface Block {
  oldStart: number;
  newStart: number;
  removed: string[];
  added: string[];
  same: string[];
}

function blocksOf(hunk: { oldStart: number; newStart: number; lines: string[] }): Block[] {
  const blocks: Block[] = [];
  let { oldStart, newStart } = hunk;
  for (const line of hunk.lines) {
    const change = line[0] === '+' ? 'added' : line[0] === '-' ? 'removed' : 'same';
    let block = blocks.at(-1);
    if (!block || (change !== 'same' && block.same.length > 0)) {
      block = { oldStart, newStart, removed: [], added: [], same: [] };
      blocks.push(block);
    }
    block[change].push(line.slice(1));
    if (change !== 'added') oldStart++;
    if (change !== 'removed') newStart++;
  }
  return blocks;
}

function codeRows({ oldStart, newStart, removed, added, same }: Block): DiffRow[] {
  // Words are marked only where each old line plainly became one new line.
  const paired = removed.length === added.length ? removed : [];
  const words = paired.map((line, index) => similarWords(line, added[index] ?? ''));
  const row = (kind: Change, line: number, text: string, pieces?: Piece[]): DiffRow => ({
    kind,
    line,
    pieces: pieces?.filter(({ change }) => change === 'same' || change === kind) ?? [
      { change: 'same', text },
    ],
  });
  return [
    ...removed.map((text, index) => row('removed', oldStart + index, text, words[index])),
    ...added.map((text, index) => row('added', newStart + index, text, words[index])),
    ...same.map((text, index) => row('same', newStart + added.length + index, text)),
  ];
}

function proseRows(block: Block): DiffRow[] {
  const pieces = similarWords(block.removed.join('\n'), block.added.join('\n'));
  return pieces ? [{ kind: 'edited', line: block.newStart, pieces }] : codeRows(block);
}

/** A figure such as 1.2 is one word, or its change would show as loose digits. */
function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+(?:[.,]\d+)*|\s+|./gsu) ?? [];
}

/** The change word by word, unless so little survives that it would read as confetti. */
function similarWords(before: string, after: string): Piece[] | undefined {
  if (before === '' || after === '') return undefined;
  const pieces = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: maxWordEdits })?.map(
    ({ added, removed, value }): Piece => ({
      change: added ? 'added' : removed ? 'removed' : 'same',
      text: value.join(''),
    }),
  );
  const kept = pieces?.reduce(
    (sum, { change, text }) => sum + (change === 'same' ? text.length : 0),
    0,
  );
  return (kept ?? 0) * 2 >= Math.min(before.length, after.length) ? pieces : undefined;
}
