import type { Command } from 'commander';
import { formatNames } from '../../share/formats';
import { listOfChoices, UserError } from '../../support/errors';
import { findProjectRoot } from '../../workspace/project';
import { addExportFlags, wantsExport, writeExports, type ExportFlags } from '../export-flags';

export function define(command: Command): void {
  addExportFlags(command)
    .description('Export a trace, without its keys, token-like strings and home paths.')
    .argument('<trace>', 'the trace to export')
    .action(async (trace: string, flags: ExportFlags) => {
      if (!wantsExport(flags)) {
        const choices = listOfChoices(formatNames.map((name) => `--${name}`));
        throw new UserError(`Name a file to write, with ${choices}.`);
      }
      await writeExports(findProjectRoot(process.cwd()), trace, flags);
    });
}
