import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { readOutcomes } from '../src/lab/outcomes-file';
import { contrastsOf, type Contrast } from '../src/stats/contrasts';
import type { Benchmark, Figure } from './measure';

const row = z.object({ model: z.string(), strategy: z.string() });
const expectedSchema = z.object({
  published: z.object({
    rows: z.array(
      row.extend({ strategy_correct: z.number(), mcnemar_chi2: z.number(), p_value: z.number() }),
    ),
  }),
  derived_not_published: z.object({
    rows: z.array(row.extend({ exact_p: z.number(), holm_p: z.number() })),
  }),
});

function isClose(got: number, expected: number, tolerance = 1e-8): boolean {
  return Math.abs(got - expected) <= tolerance * Math.abs(expected);
}

function agreement<Row extends z.infer<typeof row>>(
  name: string,
  rows: readonly Row[],
  contrasts: readonly Contrast[],
  agrees: (expected: Row, got: Contrast) => boolean,
): Figure {
  const { length } = rows.filter((expected) =>
    contrasts.some(
      (got) =>
        got.model === expected.model && got.strategy === expected.strategy && agrees(expected, got),
    ),
  );
  return { name, value: `${length} of ${rows.length}`, target: 'all', met: length === rows.length };
}

export const benchmark: Benchmark = async ({ dataFolder }) => {
  if (dataFolder === undefined) return [];
  const folder = join(dataFolder, 'reflection');
  const { trials } = await readOutcomes(join(folder, 'strategy-outcomes.csv'));
  const expected = expectedSchema.parse(
    JSON.parse(await readFile(join(folder, 'expected.json'), 'utf8')),
  );
  const retried = trials.filter(({ strategy }) => strategy !== 'baseline');
  return [
    agreement(
      'Published rows reproduced (count, chi-square, p)',
      expected.published.rows,
      contrastsOf(trials, 'baseline'),
      (want, got) =>
        got.passed === want.strategy_correct &&
        isClose(got.chiSquare, want.mcnemar_chi2) &&
        // The published p has four significant digits.
        isClose(got.pChiSquare, want.p_value, 5e-4),
    ),
    agreement(
      'Contrasts with plain retry that match statsmodels (exact p, Holm)',
      expected.derived_not_published.rows,
      contrastsOf(retried, 'retry'),
      (want, got) => isClose(got.pExact, want.exact_p) && isClose(got.pHolm, want.holm_p),
    ),
  ];
};
