import type { Command } from 'commander';
import { applyPassed } from '../../runs/apply';
import { openProject } from '../../workspace/project';
import { openNamedRun, runArgument } from '../named-run';
import { print } from '../output/print';

export function define(command: Command): void {
  command
    .description('Write the attempt that passed in an earlier run, unless the file has changed.')
    .argument('<run>', runArgument)
    .action(async (name: string) => {
      const { root } = await openProject(process.cwd());
      const { run, trace } = await openNamedRun(root, name);
      await applyPassed(root, { run, trace });
      print(`${run.header.target?.path ?? ''} now holds attempt ${run.end?.best ?? 0}.`);
    });
}
