import type { Command } from 'commander';
import { formatNames } from '../../share/formats';
import { listOfChoices, UserError } from '../../support/errors';
import { findProjectRoot } from '../../workspace/project';
import { addExportFlags, wantsExport, writeExports, type ExportFlags } from '../export-flags';
import { openNamedRun, runArgument } from '../named-run';

export function define(command: Command): void {
  addExportFlags(command)
    .description('Export a trace, without its keys, token-like strings and home paths.')
    .argument('<run>', runArgument)
    .action(async (name: string, flags: ExportFlags) => {
      if (!wantsExport(flags)) {
        const choices = listOfChoices(formatNames.map((name) => `--${name}`));
        throw new UserError(`Name a file to write, with ${choices}.`);
      }
      const root = findProjectRoot(process.cwd());
      await writeExports(root, (await openNamedRun(root, name)).trace, flags);
    });
}
