import * as z from 'zod';
import { checkText } from '../../anchors/grounding/check-text';
import { indexSources } from '../../anchors/grounding/source-index';
import { describeIssues, UserError } from '../../support/errors';
import { jsonRowsOf, notJsonRow } from '../../support/json-lines';
import { plural } from '../../support/text';
import { combineResults, type AnchorVerdict } from '../../trace/findings';
import { sourceFromText } from '../../workspace/sources/from-text';
import { readTextFile } from '../../workspace/text-file';
import { exitStatus } from '../exit-status';
import { printJson } from '../output/print';

const maxBatchBytes = 400 * 2 ** 20;
const maxBadRowsShown = 20;

const rowSchema = z.object({
  id: z
    .union([z.string(), z.number()])
    .refine(
      (id) => typeof id === 'string' || Math.abs(id) <= Number.MAX_SAFE_INTEGER,
      'so long a number would come back rounded; put it in quotes',
    ),
  source: z.union([z.string(), z.looseObject({}), z.array(z.unknown())]),
  output: z.string(),
});

/** Prints a result for each row. A bad row is named, and does not keep the others from running. */
export async function checkBatch(path: string): Promise<number> {
  const rows = jsonRowsOf((await readTextFile(path, maxBatchBytes)).text);
  const verdicts = new Set<AnchorVerdict>();
  const badRows: string[] = [];
  let last = { text: '', source: sourceFromText('source', '') };
  for (const { place, fields } of rows) {
    const { data: row, error } = rowSchema.safeParse(fields);
    if (error) {
      badRows.push(`${path}, ${place}: ${fields ? describeIssues(error) : notJsonRow}.`);
      continue;
    }
    // Rows in a run often share their source, which is then indexed once.
    const text = typeof row.source === 'string' ? row.source : JSON.stringify(row.source);
    if (text !== last.text) last = { text, source: sourceFromText('source', text) };
    const { findings, results } = checkText(row.output, indexSources([last.source]));
    const verdict = combineResults(results);
    verdicts.add(verdict);
    printJson({ id: row.id, verdict, findings });
  }
  const unshown = badRows.splice(maxBadRowsShown).length;
  if (unshown > 0) badRows.push(`And ${plural(unshown, 'more bad row')}.`);
  if (badRows.length > 0) throw new UserError(badRows.join('\n'));
  if (verdicts.size === 0) throw new UserError(`${path} has no rows.`);
  return exitStatus[
    verdicts.has('fail') ? 'fail' : verdicts.has('unchecked') ? 'unchecked' : 'pass'
  ];
}
