import { execa } from 'execa';
import * as z from 'zod';
import { UserError } from '../../src/support/errors';
import { packageFile } from '../../src/support/package-file';
import { outcomeSchema, stopReasonSchema } from '../../src/trace/events';

export interface Example {
  name: string;
  folder: string;
  /** The file with the fault, within the folder. */
  target: string;
  /** Where a real model's run on it is kept, if there is one. */
  recording: string;
}

const targets = { 'buggy-typescript': 'src/median.ts', 'wrong-date': 'summary.md' };
export const exampleNames = Object.keys(targets);
/** A small model can repair it, and it has a recording. */
export const defaultExample = 'wrong-date';

export function exampleNamed(name: string): Example {
  const [, target] = Object.entries(targets).find(([known]) => known === name) ?? [];
  if (target === undefined) throw new UserError(`Choose an example: ${exampleNames.join(', ')}.`);
  const recording = packageFile('examples', 'recordings', `${name}.jsonl`);
  return { name, folder: packageFile('examples', name), target, recording };
}

const resultSchema = z.object({
  outcome: outcomeSchema,
  stopReason: stopReasonSchema,
  trace: z.string(),
});
export type RunResult = z.infer<typeof resultSchema> & { example: Example };

const cli = packageFile('dist', 'cli.js');

/** Runs `falsepass run` or `replay` in the example, showing its progress. Any outcome resolves. */
export async function runInExample(
  example: Example,
  args: readonly string[],
  env: Record<string, string> = {},
): Promise<RunResult> {
  const cwd = example.folder;
  const options = { cwd, env, stdin: 'ignore', stderr: 'inherit', reject: false } as const;
  const { stdout } = await execa(process.execPath, [cli, ...args, '--json'], options);
  const result = resultSchema.safeParse(JSON.parse(stdout || 'null'));
  if (!result.success) throw new UserError('The run did not start.');
  return { ...result.data, example };
}

export async function exportPage(trace: string, page: string): Promise<void> {
  await execa(process.execPath, [cli, 'report', trace, '--html', page]);
}
