import { anyOf, wordsOf } from '../text/patterns';

const cardinalWords = wordsOf(`
  zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`);
export const ordinalWords = wordsOf(`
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

const denominators = new Map([
  ['half', 2],
  ['halves', 2],
  ['quarter', 4],
  ['quarters', 4],
  ...[...ordinals].slice(2, 10).flatMap(
    ([word, value]) =>
      [
        [word, value],
        [`${word}s`, value],
      ] as const,
  ),
]);

const link = '[ -]{1,3}';
const digit = anyOf(cardinalWords.slice(1, 10));
const tens = anyOf(cardinalWords.slice(20));
const scale = anyOf(scaleWords.keys());
const upTo99 = `(?:${tens}${link}${digit}|${anyOf(cardinalWords)})`;
const ordinal = `(?:(?:${tens}${link})?${anyOf(ordinalWords)})`;
const scales = String.raw`(?:${link}${scale}\b){1,2}`;
const whole = String.raw`(?:(?:${upTo99}|a)${scales}(?:(?: and)?${link}${upTo99}${scales}){0,6}(?:(?: and)?${link}(?:${ordinal}|${upTo99})\b)?|${upTo99}\b)`;
const part = String.raw`(?:(?:a|${digit})${link}${anyOf(denominators.keys())}|half)\b`;

/** A number in words: whole, with decimals, with a fraction, or an ordinal. */
export const numberInWords = String.raw`(?:${part}(?:(?: of)?(?: a)?${scales})?|${ordinal}\b|${whole}(?:(?: point(?: ${upTo99}\b){1,6}|${link}and${link}${part})(?:${scales})?)?)`;

export interface NumberInWords {
  value: number;
  kind: 'cardinal' | 'ordinal' | 'fraction';
}

/** The value of a text that `numberInWords` matches. */
export function parseNumberWords(text: string): NumberInWords | undefined {
  const words = text
    .toLowerCase()
    .split(/[ -]+/)
    .filter((word) => word !== 'of');
  const over = words.findIndex(
    (word, position) =>
      denominators.has(word) && (word === 'half' || isNumerator(words, position - 1)),
  );
  const point = words.indexOf('point');
  if (over === -1 && point === -1) {
    const value = wholeValue(words);
    return value === undefined
      ? value
      : { value, kind: ordinals.has(words.at(-1) ?? '') ? 'ordinal' : 'cardinal' };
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

/** The "two" of "two thirds" or the "a" of "a fifth". */
function isNumerator(words: readonly string[], position: number): boolean {
  const word = words[position] ?? '';
  return word === 'a' || (cardinals.get(word) ?? Infinity) < 10;
}

function wholeValue(words: readonly string[]): number | undefined {
  let total = 0;
  let group: number | undefined;
  for (const word of words.filter((each) => each !== 'and' && each !== 'a')) {
    const multiplier = scaleWords.get(word);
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
