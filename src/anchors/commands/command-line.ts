import { quote } from 'shell-quote';
import { UserError } from '../../support/errors';
import type { Command } from '../../workspace/process';

const placeholder = '{files}';

export function takesFiles(run: Command['run']): boolean {
  return run.includes(placeholder);
}

/** Puts the files in place of `{files}`. Neither a shell nor the tool may read a name as more. */
export function withFiles(
  run: Command['run'],
  files: readonly string[],
  platform = process.platform,
): Command['run'] {
  const paths = files.map((file) => (/^[-@]/.test(file) ? `./${file}` : file));
  if (typeof run !== 'string') {
    const [program, ...args] = run;
    return [program, ...args.flatMap((arg) => (arg === placeholder ? paths : [arg]))];
  }
  // Quotes that the user has put round the placeholder would undo ours.
  return run.replace(/(["']?)\{files\}\1/g, () =>
    platform === 'win32' ? paths.map(quoteForCmd).join(' ') : quote(paths),
  );
}

function quoteForCmd(path: string): string {
  if (!/["%!\r\n]/.test(path)) return `"${path}"`;
  throw new UserError(`cmd.exe cannot be given the name ${path}; write "run" as a list.`);
}
