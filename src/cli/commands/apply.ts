import type { Command } from 'commander';
import { applyPassed } from '../../runs/apply';
import { foldRun } from '../../trace/fold';
import { openProject } from '../../workspace/project';
import { readTrace } from '../../workspace/trace-store';
import { print } from '../output/print';

export function define(command: Command): void {
  command
    .description('Write the attempt that passed in an earlier run, unless the file has changed.')
    .argument('<trace>', 'the trace of that run')
    .action(async (trace: string) => {
      const run = foldRun((await readTrace(trace)).events);
      const { root } = await openProject(process.cwd());
      await applyPassed(root, { run, trace });
      print(`${run.header.target?.path ?? ''} now holds attempt ${run.end?.best ?? 0}.`);
    });
}
