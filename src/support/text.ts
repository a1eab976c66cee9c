/** UTF-16 offsets into a text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** How many items pass the test, in a list that has all such items first. It halves the list. */
export function countLeading<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Converts between offsets and 1-based lines, in logarithmic time after one pass. */
export class LineIndex {
  private readonly starts: number[] = [0];

  constructor(private readonly text: string) {
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) {
      this.starts.push(at + 1);
    }
  }

  get count(): number {
    return this.starts.length;
  }

  lineAt(offset: number): number {
    const linesBegun = countLeading(this.starts, (start) => start <= offset);
    return Math.max(linesBegun, 1);
  }

  /** Where the line begins; the end of the text for a line past the last. */
  startOf(line: number): number {
    return this.starts[Math.max(line, 1) - 1] ?? this.text.length;
  }

  /** The line without its line ending. */
  spanOf(line: number): Span {
    const start = this.startOf(line);
    let end = this.startOf(line + 1);
    if (end > start && this.text[end - 1] === '\n') end--;
    if (end > start && this.text[end - 1] === '\r') end--;
    return { start, end };
  }
}

/** "1 test", "2 tests". */
export function plural(count: number, one: string, many = `${one}s`): string {
  const digits = count < 1000 ? count : count.toLocaleString('en');
  return `${digits} ${count === 1 ? one : many}`;
}

/** "a", "a and b", "a, b and c". */
export function listOf(items: readonly string[], conjunction = 'and'): string {
  const last = items.at(-1) ?? '';
  return items.length < 2 ? last : `${items.slice(0, -1).join(', ')} ${conjunction} ${last}`;
}

/** Shortens from the middle, because tools put the cause first and the summary last. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.ceil(limit * 0.7);
  const tail = text.slice(text.length - (limit - head));
  return `${text.slice(0, head)}\n[${plural(text.length - limit, 'character')} cut]\n${tail}`;
}

/** Each run of white space as one space. `\s+` can overflow the stack on a huge run. */
export function singleSpaced(text: string): string {
  return text.replace(/\s\s*/g, ' ');
}

/** The text on one line, cut at the end if it is too long. */
export function oneLine(text: string, limit: number): string {
  const line = singleSpaced(text).trim();
  return line.length <= limit ? line : `${line.slice(0, limit - 1)}…`;
}

export function withLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** "wrong-value" as a person reads it: "Wrong value". */
export function labelOf(id: string): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll('-', ' ');
}

/** Each line with its own ending, so that joining them gives the text back. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}

const maxNamed = 3;

/** A few files by name, and more by their number. */
export function nameSome(names: readonly string[], noun = 'file'): string {
  return names.length > maxNamed ? plural(names.length, noun) : listOf(names);
}
