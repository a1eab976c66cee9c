import { linesOf, oneLine } from '../../support/text';

export interface Edit {
  search: string;
  replace: string;
}

export const editFormat = [
  '<<<<<<< SEARCH',
  'lines copied exactly from the text, enough to match in one place only',
  '=======',
  'the lines to put there',
  '>>>>>>> REPLACE',
].join('\n');

export const maxEdits = 200;

/** The search and replace blocks of a reply. `isOpen` means that the last one never ended. */
export function readEdits(reply: string): { edits: Edit[]; isOpen: boolean } {
  const edits: Edit[] = [];
  let edit: Edit = { search: '', replace: '' };
  let side: keyof Edit | undefined;
  for (const line of linesOf(reply)) {
    const marker = line.trim();
    if (side === undefined) {
      if (/^<{5,9} ?SEARCH$/.test(marker)) side = 'search';
    } else if (side === 'search' && marker === '=======') {
      side = 'replace';
    } else if (side === 'replace' && /^>{5,9} ?REPLACE$/.test(marker)) {
      edits.push(edit);
      edit = { search: '', replace: '' };
      side = undefined;
    } else {
      edit[side] += line;
    }
  }
  return { edits, isOpen: side !== undefined };
}

export function mentionsEdits(text: string): boolean {
  const { edits, isOpen } = readEdits(text);
  return isOpen || edits.length > 0;
}

/** Applies every edit or none. An edit that could mean two places is refused, never guessed at. */
export function applyEdits(
  text: string,
  edits: readonly Edit[],
): { text: string } | { why: string } {
  if (edits.length > maxEdits) return { why: `The reply has more than ${maxEdits} edits.` };
  let edited = text.endsWith('\n') || text === '' ? text : `${text}\n`;
  for (const { search, replace } of edits) {
    const places = placesOf(edited, search);
    const [place] = places;
    if (!place || places.length > 1) {
      const trouble = place ? 'matches more than one place' : 'is not in the text';
      return { why: `The SEARCH part "${oneLine(search, 80)}" ${trouble}.` };
    }
    const replacement = place.isWholeLines ? replace : replace.slice(0, -1);
    edited = edited.slice(0, place.start) + replacement + edited.slice(place.end);
  }
  return { text: edited };
}

interface Place {
  start: number;
  end: number;
  isWholeLines: boolean;
}

/** Whole lines first, then a part of a line. Two places are enough to know that it is ambiguous. */
function placesOf(text: string, search: string): Place[] {
  if (search.trim() === '') {
    return text.trim() === '' ? [{ start: 0, end: text.length, isWholeLines: true }] : [];
  }
  const wholeLines = firstTwo(`\n${text}`, `\n${search}`);
  const isWholeLines = wholeLines.length > 0;
  const needle = isWholeLines ? search : search.slice(0, -1);
  const starts = isWholeLines ? wholeLines : firstTwo(text, needle);
  return starts.map((start) => ({ start, end: start + needle.length, isWholeLines }));
}

function firstTwo(text: string, needle: string): number[] {
  const first = text.indexOf(needle);
  return first === -1 ? [] : [first, text.indexOf(needle, first + 1)].filter((at) => at !== -1);
}
