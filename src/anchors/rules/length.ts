import { LineIndex, plural, withLf } from '../../support/text';
import type { RuleSet } from '../../workspace/config/rules';
import type { Breach } from './breach';

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

const measures = [
  { setting: 'words', unit: 'word', count: countWords },
  { setting: 'characters', unit: 'character', count: (text: string) => Array.from(text).length },
  {
    setting: 'lines',
    unit: 'line',
    count: (text: string) => (text ? new LineIndex(text).count : 0),
  },
] as const;

/** As a word processor counts: between spaces, and one to a character in Chinese and Japanese. */
function countWords(text: string): number {
  const pieces = text.replace(unspaced, ' $& ').split(/\s+/);
  return pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece)).length;
}

export function checkLength(text: string, bounds: NonNullable<RuleSet['length']>): Breach[] {
  return measures.flatMap(({ setting, unit, count }): Breach[] => {
    if (!bounds[setting]) return [];
    const { min = 0, max = Infinity } = bounds[setting];
    const length = count(withLf(text).trim());
    if (length >= min && length <= max) return [];
    const limit = length < min ? `it needs at least ${min}` : `it may have at most ${max}`;
    const category = length < min ? 'too-short' : 'too-long';
    const message = `The text has ${plural(length, unit)}, and ${limit}.`;
    // The count is part of it, so that a retry that comes closer is not "no progress".
    return [{ category, message, identity: `${setting} ${length}` }];
  });
}
