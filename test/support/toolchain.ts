import { execaSync } from 'execa';

/** For `skipIf`. A missing program skips loudly on a user's machine and fails in CI. */
export function lacks(program: string, args = ['--version']) {
  if (execaSync(program, args, { reject: false }).exitCode === 0) return false;
  const missing = `\`${program} ${args.join(' ')}\` does not run here`;
  if (process.env.CI) throw new Error(`${missing}, and CI must test against it.`);
  console.warn(`SKIPPED: ${missing}, so the tests that need it did not run.`);
  return true;
}

export function locate(name: string) {
  const finder = process.platform === 'win32' ? 'where' : 'which';
  const { exitCode, stdout } = execaSync(finder, [name], { reject: false });
  return exitCode === 0 ? stdout.split(/\r?\n/)[0] : undefined;
}
