import * as z from 'zod';
import { checkText } from '../../anchors/grounding/check-text';
import { indexSources } from '../../anchors/grounding/source-index';
import { combineResults } from '../../trace/findings';
import { readTextFile } from '../../workspace/text-file';

const rowSchema = z.object({
  id: z.union([z.string(), z.number()]),
  source: z.string(),
  output: z.string(),
});

export async function checkBatch(path: string): Promise<number> {
  let status = 0;
  for (const line of (await readTextFile(path)).text.split('\n').filter((each) => each.trim())) {
    const { id, source, output } = rowSchema.parse(JSON.parse(line));
    const { findings, results } = checkText(
      output,
      indexSources([{ name: 'source', text: source }]),
    );
    const verdict = combineResults(results);
    if (verdict === 'fail') status = 1;
    process.stdout.write(`${JSON.stringify({ id, verdict, findings })}\n`);
  }
  return status;
}
