import { wordsOf } from '../text/patterns';
import type { Reading } from '../text/reading';
import { spanOfMatch } from '../text/spans';
import type { Word } from '../text/words';
import { parseDigits } from './digits';
import type { Amount, Quantity } from './find-quantities';
import { unitAt, unitsSpelled } from './units';

type Implication = [value: number, unit?: string];

const each = (words: string, ...implications: Implication[]): [string, Implication[]][] =>
  wordsOf(words).map((word) => [word, implications]);
const counting = (words: string, first: number, step: number): [string, Implication[]][] =>
  wordsOf(words).map((word, position) => [word, [[first + position * step]]]);

const implications = new Map([
  ...each('nil nought naught', [0]),
  ...each('flat unchanged breakeven', [0], [0, '%'], [0, '$']),
  ...each('both pair couple duo twice twins', [2]),
  ...each('trio thrice triplets', [3]),
  ...each('double doubled doubling', [2], [100, '%']),
  ...each('triple tripled tripling', [3], [200, '%']),
  ...each('halved', [50, '%']),
  ...each('fortnight', [2, 'week']),
  ...counting('ii iii iv', 2, 1),
  ...counting('twenties thirties forties fifties sixties seventies eighties nineties', 20, 10),
]);

/** Figures that a text gives without writing them. They can support a claim, but are none. */
export function findImpliedQuantities(reading: Reading): Quantity[] {
  const found: Quantity[] = [];
  for (const word of reading.words) {
    const quantity = fromWord(word) ?? fromArticle(reading, word);
    if (quantity) found.push(quantity);
  }
  return [...found, ...fromCompounds(reading)];
}

function implied(start: number, end: number, readings: Amount[]): Quantity {
  return { start, end, readings, figures: [], kind: 'cardinal', isSpelled: true, isImplied: true };
}

function fromWord({ start, end, folded }: Word): Quantity | undefined {
  const readings = implications
    .get(folded)
    ?.map(([value, unit = '']) => ({ value, step: 1, unit: unitsSpelled(unit)[0] }));
  return readings && implied(start, end, readings);
}

/** "An hour", and "a mile and a half". */
function fromArticle({ plain }: Reading, { start, end, folded }: Word): Quantity | undefined {
  const found = folded === 'a' || folded === 'an' ? unitAt(plain, end) : undefined;
  if (!found || found.spelling.length < 3) return undefined;
  const half = ' and a half';
  const hasHalf = plain.startsWith(half, found.end);
  const readings = unitsSpelled(found.spelling).map((unit) => ({
    value: hasHalf ? 1.5 : 1,
    step: 1,
    unit,
  }));
  return implied(start, found.end + (hasHalf ? half.length : 0), readings);
}

/** The items of "1,3,800", and the "4" and "4.4" of version "4.4.2". */
function fromCompounds({ plain, isEnglish }: Reading): Quantity[] {
  return [...plain.matchAll(/(?<![\d.,])\d{1,9}([.,])\d{1,9}(?:\1\d{1,9}){1,40}/g)].flatMap(
    (match) => {
      const [written, mark = ''] = match;
      if (parseDigits(written, isEnglish).length > 0) return [];
      const parts = written.split(mark);
      const values = mark === ',' ? parts : [parts[0], parts.slice(0, 2).join('.')];
      const { start, end } = spanOfMatch(match);
      return values.map((value) => implied(start, end, [{ value: Number(value), step: 1 }]));
    },
  );
}
