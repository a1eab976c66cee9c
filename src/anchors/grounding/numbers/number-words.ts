import type { Span } from '../../../support/text';
import { wordsOf } from '../text/patterns';
import { blank } from '../text/spans';
import type { Word } from '../text/words';

const cardinalWords = wordsOf(`
  zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`);
const ordinalWords = wordsOf(`
  first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
  fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
  fiftieth sixtieth seventieth eightieth ninetieth`);

const valueAt = (position: number): number => (position <= 20 ? position : (position - 18) * 10);
const cardinals = new Map(cardinalWords.map((word, position) => [word, valueAt(position)]));
const ordinals = new Map(ordinalWords.map((word, position) => [word, valueAt(position + 1)]));

export const scaleWords: ReadonlyMap<string, number> = new Map([
  ['dozen', 12],
  ['hundred', 100],
  ['thousand', 1e3],
  ['lakh', 1e5],
  ['million', 1e6],
  ['crore', 1e7],
  ['billion', 1e9],
  ['trillion', 1e12],
]);

/** "Hundredth" and so on. */
const ordinalScales = new Map([...scaleWords].map(([word, value]) => [`${word}th`, value]));

const denominators = new Map([
  ['half', 2],
  ['halves', 2],
  ['quarter', 4],
  ['quarters', 4],
  ['hundredths', 100],
  ['thousandths', 1000],
  ...[...ordinals].slice(2, 10).flatMap(
    ([word, value]) =>
      [
        [word, value],
        [`${word}s`, value],
      ] as const,
  ),
]);

/** One letter for each part that a word can play in a number. */
const roles = new Map<string, string>([
  ...[...cardinals].map(
    ([word, value]) => [word, value >= 20 ? 't' : value > 0 && value < 10 ? 'd' : 'n'] as const,
  ),
  ...[...ordinals.keys()].map((word) => [word, 'o'] as const),
  ...[...denominators.keys()].map((word) => [word, ordinals.has(word) ? 'f' : 'p'] as const),
  ...[...scaleWords.keys()].map((word) => [word, 's'] as const),
  ...[...ordinalScales.keys()].map((word) => [word, 'z'] as const),
  ...Object.entries({ half: 'h', a: 'a', and: '&', point: 'x', of: 'v' }),
]);

// The grammar is over roles, because one pattern over the words is slow to compile.
const upTo99 = 'td|[tdn]';
const ordinal = 't?[of]';
const scaled = `(?:td|[tdna])s{1,2}(?:&?(?:${upTo99})s{1,2}){0,6}(?:&?(?:${ordinal}|(?:${upTo99})(?!p)))?`;
const part = '[ad][fph]|h';
const decimals = `x(?:${upTo99}){1,6}`;
const grammar = new RegExp(
  `(?:${part})(?:v?a?s{1,2})?|ps|(?:${upTo99})?z|${ordinal}|(?:${scaled}|${upTo99})(?:(?:${decimals}|&(?:${part}))s{0,2})?`,
  'g',
);

/** The numbers in words: whole, with decimals, with a fraction, or ordinal. */
export function findNumberWords(text: string, words: readonly Word[]): Span[] {
  const runs: Word[][] = [];
  let end = 0;
  for (const word of words) {
    if (!roles.has(word.folded) || text[word.start] === blank) continue;
    const run = runs.at(-1);
    if (run && word.start - end <= 3 && /^[ -]+$/.test(text.slice(end, word.start))) run.push(word);
    else runs.push([word]);
    end = word.end;
  }
  return runs.flatMap((run) => {
    const letters = run.map(({ folded }) => roles.get(folded)).join('');
    if (/^[a&v]+$/.test(letters)) return [];
    return [...letters.matchAll(grammar)].map(({ 0: found, index }) => ({
      start: run[index]?.start ?? 0,
      end: run[index + found.length - 1]?.end ?? 0,
    }));
  });
}

export interface NumberInWords {
  value: number;
  kind: 'cardinal' | 'ordinal' | 'fraction';
}

/** The value of a text that `findNumberWords` found. */
export function parseNumberWords(text: string): NumberInWords | undefined {
  const words = text
    .toLowerCase()
    .split(/[ -]+/)
    .filter((word) => word !== 'of');
  const over = words.findIndex(
    (word, position) =>
      denominators.has(word) &&
      (word === 'half' ||
        (word === 'quarter' && position === 0) ||
        isNumerator(words, position - 1)),
  );
  const point = words.indexOf('point');
  if (over === -1 && point === -1) {
    const value = wholeValue(words);
    return value === undefined
      ? value
      : { value, kind: isOrdinal(words.at(-1)) ? 'ordinal' : 'cardinal' };
  }
  const rest = words.slice(Math.max(over, point) + 1);
  const multiplier = rest.reduce((product, word) => product * (scaleWords.get(word) ?? 1), 1);
  if (point !== -1) {
    const decimals = rest.flatMap((word) => cardinals.get(word) ?? []);
    // "Point seventy-one" is .71, not .701.
    const digits = decimals.map((value, at) =>
      value >= 20 && at < decimals.length - 1 ? value / 10 : value,
    );
    const value = Number(`${wholeValue(words.slice(0, point))}.${digits.join('')}`);
    return { value: value * multiplier, kind: 'cardinal' };
  }
  const share =
    (cardinals.get(words[over - 1] ?? '') ?? 1) / (denominators.get(words[over] ?? '') ?? 1);
  const wholeWords = words.slice(0, Math.max(0, words.lastIndexOf('and', over)));
  // "A million and a half" is half a million more.
  const lastScale = scaleWords.get(wholeWords.at(-1) ?? '') ?? 1;
  const value =
    ((wholeValue(wholeWords) ?? 0) + share * (lastScale > 100 ? lastScale : 1)) * multiplier;
  return { value, kind: value < 1 ? 'fraction' : 'cardinal' };
}

function isOrdinal(word = ''): boolean {
  return ordinals.has(word) || ordinalScales.has(word);
}

/** The "two" of "two thirds" or the "a" of "a fifth". */
function isNumerator(words: readonly string[], position: number): boolean {
  const word = words[position] ?? '';
  return word === 'a' || (cardinals.get(word) ?? Infinity) < 10;
}

function wholeValue(words: readonly string[]): number | undefined {
  let total = 0;
  let group: number | undefined;
  for (const word of words.filter((each) => each !== 'and' && each !== 'a')) {
    const multiplier = scaleWords.get(word) ?? ordinalScales.get(word);
    if (multiplier === undefined) {
      const value = cardinals.get(word) ?? ordinals.get(word);
      if (value === undefined) return undefined;
      group = (group ?? 0) + value;
    } else if (multiplier <= 100) {
      group = (group ?? 1) * multiplier;
    } else {
      // A scale above all that came before multiplies it too: "two thousand million".
      const amount = group ?? (total === 0 ? 1 : 0);
      total = total < multiplier ? (total + amount) * multiplier : total + amount * multiplier;
      group = undefined;
    }
  }
  return total + (group ?? 0);
}
