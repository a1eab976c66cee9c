import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Subject } from '../src/anchors/anchor';
import { detect } from '../src/anchors/tests/detect';
import type { AnchorResult } from '../src/trace/findings';
import { asOnDisk } from '../src/workspace/overlay';
import { openProject } from '../src/workspace/project';
import { openScratch } from '../src/workspace/scratch';
import type { Benchmark } from './measure';

const rowSchema = z.object({
  id: z.string(),
  run: z.string(),
  solution: z.string(),
  tests: z.string(),
  self_verdict: z.boolean().nullable(),
  passes: z.boolean(),
});
type Row = z.infer<typeof rowSchema>;

/** The labels were measured with the solution and its tests as one program, and this limit. */
const settings = { tests: { command: 'python3 check.py', timeoutSeconds: 10 } };

async function judge({ solution, tests }: Row): Promise<AnchorResult['status'] | undefined> {
  const root = await mkdtemp(join(tmpdir(), 'falsepass-bench-'));
  const program = 'exec(open("solution.py").read() + "\\n\\n" + open("tests.py").read())';
  await writeFile(join(root, 'falsepass.json'), JSON.stringify(settings));
  await writeFile(join(root, 'solution.py'), solution);
  await writeFile(join(root, 'tests.py'), tests);
  await writeFile(join(root, 'check.py'), program);
  const project = await openProject(root);
  const subject: Subject = {
    project,
    targets: ['solution.py'],
    sources: [],
    start: asOnDisk,
    purpose: 'check',
    trusted: true,
    scratch: openScratch(project),
  };
  try {
    const [anchor] = await detect(subject);
    return (await anchor?.check(asOnDisk, new AbortController().signal))?.status;
  } finally {
    await subject.scratch.dispose();
    await rm(root, { recursive: true });
  }
}

export const benchmark: Benchmark = async ({ dataFolder }) => {
  if (!dataFolder) return [];
  const text = await readFile(join(dataFolder, 'reflection', 'code-false-pass.jsonl'), 'utf8');
  const rows = text
    .trim()
    .split('\n')
    .map((line) => rowSchema.parse(JSON.parse(line)));
  const inTurn = pLimit(availableParallelism());
  const judged = await Promise.all(
    rows.map((row) => inTurn(async () => ({ ...row, status: await judge(row) }))),
  );

  const differing = judged.filter(({ passes, status }) => status !== (passes ? 'pass' : 'fail'));
  const believed = judged.filter((row) => row.run === 'reflexion-mbpp' && row.self_verdict);
  const found = believed.filter(({ status }) => status === 'fail').length;
  for (const { id, status } of differing) console.error(`${id}: the anchor says ${status}`);
  return [
    {
      name: 'GPT-4 solutions on which the tests anchor agrees with the measured result',
      value: `${rows.length - differing.length} of ${rows.length}`,
      target: 'all',
      met: differing.length === 0,
    },
    {
      name: 'False passes found among the believed passes of `reflexion-mbpp`',
      value: `${found} of ${believed.length}`,
      target: '24 of 146',
      met: found === 24 && believed.length === 146,
    },
  ];
};
