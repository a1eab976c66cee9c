import { execa } from 'execa';
import { packageFile } from '../../src/support/package-file';

/** Runs the built command line as a user would. `json` parses standard output when read. */
export async function falsepass(
  cwd: string,
  args: string[],
  { env = {}, input = '', nodeFlags = [] as string[] } = {},
) {
  const { stdout, stderr, exitCode } = await execa(
    process.execPath,
    [...nodeFlags, packageFile('dist', 'cli.js'), ...args],
    { cwd, input, reject: false, env: { NO_COLOR: '1', ...env } },
  );
  return {
    stdout,
    stderr,
    exitCode,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
