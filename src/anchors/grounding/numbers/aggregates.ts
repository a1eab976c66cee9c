import type { Field } from '../../../workspace/sources/source';
import type { Comparison } from '../comparison';
import { keyWords } from '../fields/keys';
import type { SourceIndex } from '../source-index';
import { indexBy, once } from '../text/collections';
import { spansWithin } from '../text/spans';
import { stemsOf } from '../text/words';
import type { Result } from './arithmetic';
import { tidy } from './digits';
import type { Quantity } from './find-quantities';

/** Counts, totals and means of the fields that share a key, filed by the words that name them. */
const aggregates = once(({ fields }: SourceIndex): Map<string, Result[]> => {
  const columns = indexBy(fields, ({ path }) => [path.join('.')]);
  const results = [...columns].flatMap(([name, column]) => aggregate(name, column));
  return indexBy(results, ({ stems }) => stems);
});

function aggregate(name: string, column: readonly Field[]): (Result & { stems: string[] })[] {
  const [evidence] = column;
  if (!evidence || column.length < 2) return [];
  const stems = evidence.path.flatMap((key) => stemsOf(keyWords(key).join(' ')));
  const count = { value: column.length, derivation: `count of ${name}`, evidence };
  const numbers = column.flatMap(({ value }) => (typeof value === 'number' ? value : []));
  if (numbers.length < 2) {
    const repeats = [...indexBy(column, ({ value }) => [String(value)])].filter(
      ([, alike]) => alike.length > 1,
    );
    const counts = repeats.map(([value, alike]) => ({
      value: alike.length,
      derivation: `count of ${name} "${value}"`,
      evidence: alike[0] ?? evidence,
      stems: value.length > 40 ? [] : stemsOf(value),
    }));
    const distinct = new Set(column.map(({ value }) => value)).size;
    return [
      { ...count, stems: [...stems, ...stemsOf('records rows entries')] },
      { value: distinct, derivation: `count of different ${name}`, evidence, stems },
      ...counts,
    ];
  }
  const total = tidy(numbers.reduce((sum, value) => sum + value, 0));
  return [
    { ...count, stems },
    { value: total, derivation: `total of ${name}`, evidence, stems: [...stems, 'total'] },
    {
      value: total / numbers.length,
      derivation: `mean of ${name}`,
      evidence,
      stems: [...stems, 'averag'],
    },
  ];
}

export function fromColumns({ text, index }: Comparison, quantity: Quantity): Result[] {
  if (index.fields.length === 0) return [];
  const terms = [
    ...spansWithin(text.terms, quantity),
    ...text.after(quantity, 3, text.terms),
    ...text.before(quantity, 4, text.terms),
  ];
  return terms.flatMap(({ stem }) => aggregates(index).get(stem)?.slice(0, 60) ?? []);
}
