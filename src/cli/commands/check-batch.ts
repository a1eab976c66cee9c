import * as z from 'zod';
import { checkText } from '../../anchors/grounding/check-text';
import { indexSources } from '../../anchors/grounding/source-index';
import { describeIssues, messageOf, UserError } from '../../support/errors';
import { combineResults, type AnchorVerdict } from '../../trace/findings';
import { sourceFromText } from '../../workspace/sources/from-text';
import { readTextFile } from '../../workspace/text-file';
import { exitStatus } from '../exit-status';

const maxBatchBytes = 400 * 2 ** 20;

const rowSchema = z.object({
  id: z.union([z.string(), z.number()]),
  source: z.union([z.string(), z.looseObject({}), z.array(z.unknown())]),
  output: z.string(),
});

/** Prints a result for each row. A bad row is named, and does not keep the others from running. */
export async function checkBatch(path: string): Promise<number> {
  const lines = (await readTextFile(path, maxBatchBytes)).text.split('\n');
  const verdicts = new Set<AnchorVerdict>();
  const badRows: string[] = [];
  let last = { text: '', source: sourceFromText('source', '') };
  for (const [position, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const row = parseRow(line);
    if (typeof row === 'string') {
      badRows.push(`${path}, line ${position + 1}: ${row}.`);
      continue;
    }
    // Rows in a run often share their source, which is then indexed once.
    const text = typeof row.source === 'string' ? row.source : JSON.stringify(row.source);
    if (text !== last.text) last = { text, source: sourceFromText('source', text) };
    const { findings, results } = checkText(row.output, indexSources([last.source]));
    const verdict = combineResults(results);
    verdicts.add(verdict);
    process.stdout.write(`${JSON.stringify({ id: row.id, verdict, findings })}\n`);
  }
  if (badRows.length > 0) throw new UserError(badRows.slice(0, 20).join('\n'));
  if (verdicts.size === 0) throw new UserError(`${path} has no rows.`);
  return exitStatus[
    verdicts.has('fail') ? 'fail' : verdicts.has('unchecked') ? 'unchecked' : 'pass'
  ];
}

/** The row, or what is wrong with it. */
function parseRow(line: string): z.infer<typeof rowSchema> | string {
  try {
    return rowSchema.parse(JSON.parse(line));
  } catch (error) {
    return error instanceof z.ZodError
      ? describeIssues(error)
      : `not valid JSON (${messageOf(error)})`;
  }
}
