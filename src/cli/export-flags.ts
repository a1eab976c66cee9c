import type { Command } from 'commander';
import { formatNames, formats, type FormatName } from '../share/formats';
import { printProgress } from './output/print';

export type ExportFlags = Partial<Record<FormatName, string>> & { redact: boolean };

export function addExportFlags(command: Command): Command {
  for (const name of formatNames) {
    command.option(`--${name} <file>`, `write ${formats[name].purpose}`);
  }
  return command.option('--no-redact', 'keep keys, token-like strings and home paths in exports');
}

export function wantsExport(flags: ExportFlags): boolean {
  return formatNames.some((name) => flags[name] !== undefined);
}

export async function writeExports(root: string, trace: string, flags: ExportFlags): Promise<void> {
  const outputs = formatNames.flatMap((format) => {
    const path = flags[format];
    return path === undefined ? [] : [{ format, path }];
  });
  const { exportTrace } = await import('../share/export-trace');
  await exportTrace({ trace, root, outputs, unredacted: !flags.redact });
  printProgress(...outputs.map(({ path }) => `Wrote ${path}.`));
}
