/** The space between two words. Emphasis marks and wrapped lines leave more than one. */
export const gap = ' {1,8}';
export const optionalGap = ' {0,3}';

export function wordsOf(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** A pattern for any of the literal texts, which prefers the longest. */
export function anyOf(texts: Iterable<string>): string {
  const escaped = [...texts]
    .sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(' ', '[ -]{1,3}'));
  return `(?:${escaped.join('|')})`;
}

export type Probe = (text: string, offset: number) => RegExpExecArray | null;

/** Tests what starts at an offset, whatever its case. */
export function startingWith(pattern: string): Probe {
  const sticky = new RegExp(pattern, 'iy');
  return (text, offset) => {
    sticky.lastIndex = offset;
    return sticky.exec(text);
  };
}

/** Tests what ends at an offset, whatever its case. Group 1 is all that matched. */
export function endingWith(pattern: string): Probe {
  return startingWith(`(?<=(${pattern}))`);
}
