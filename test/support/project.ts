import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { packageFile } from '../../src/support/package-file';

export type Files = Record<string, string | Uint8Array>;

/** A throwaway project, removed when the test ends. Its path has a space and an accent. */
export function makeProject(files: Files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'falsepass tést-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(root, files);
  return root;
}

export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/** Gives the project one of this repository's packages, such as `typescript-5` as `typescript`. */
export function linkPackage(root: string, name: string, installedAs = name) {
  const link = join(root, 'node_modules', installedAs);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(realpathSync(packageFile('node_modules', name)), link, 'junction');
}

export function git(root: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execaSync('git', [...identity, ...args], { cwd: root }).stdout;
}

/** Commits everything, starting a repository if need be, and returns the revision. */
export function commitAll(root: string, message = 'Commit') {
  git(root, 'init', '--quiet', '--initial-branch=main');
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--allow-empty', '--message', message);
  return git(root, 'rev-parse', 'HEAD');
}
