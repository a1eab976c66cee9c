import * as z from 'zod';
import type { Trial } from '../stats/contrasts';
import { describeIssues, UserError } from '../support/errors';
import { readCsvTable } from '../workspace/csv-table';
import { flagSchema, hasNoValue } from './cells';

const nameSchema = z.string().trim().normalize().min(1, 'it is empty');

const trialSchema = z.object({
  model: nameSchema,
  strategy: nameSchema,
  problem: nameSchema,
  correct: flagSchema('1 nor 0 (nor true, false, pass or fail)'),
});

/** `unscored` counts the rows without a result, which are neither right nor wrong. */
export async function readOutcomes(path: string): Promise<{ trials: Trial[]; unscored: number }> {
  const rows = await readCsvTable(path, Object.keys(trialSchema.shape));
  const scored = rows.filter(({ cells }) => !hasNoValue(cells.correct ?? ''));
  const firstLines = new Map<string, number>();
  const trials = scored.map(({ line, cells }) => {
    const { data: trial, error } = trialSchema.safeParse(cells);
    if (error) throw new UserError(`${path}, line ${line}: ${describeIssues(error)}.`);
    const key = JSON.stringify([trial.model, trial.strategy, trial.problem]);
    const firstLine = firstLines.get(key);
    if (firstLine !== undefined) {
      throw new UserError(
        `${path}, line ${line}: line ${firstLine} has the same model, strategy and problem. ` +
          'Give each repeated sample a problem name of its own.',
      );
    }
    firstLines.set(key, line);
    return trial;
  });
  return { trials, unscored: rows.length - scored.length };
}
