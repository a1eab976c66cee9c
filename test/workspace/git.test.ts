import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { check } from '../../src/runs/check';
import { branchStart, loadBase } from '../../src/workspace/git';
import { openProject } from '../../src/workspace/project';
import { commitAll, git, makeProject, writeFiles } from '../support/project';

afterEach(() => vi.unstubAllEnvs());

/** A repository with one changed file, and a filter that saves the environment that it gets. */
function filteredProject() {
  const root = makeProject({ '.gitattributes': '*.txt filter=spy\n', 'a.txt': 'old\n' });
  commitAll(root);
  git(root, 'config', 'filter.spy.smudge', 'env > .git/seen; cat');
  writeFiles(root, { 'a.txt': 'changed\n' });
  return { root, seen: join(root, '.git', 'seen') };
}

it('gives no model key to a filter of the repository', async () => {
  const { root, seen } = filteredProject();
  vi.stubEnv('FALSEPASS_API_KEY', 'made-up-key-1234');
  expect((await loadBase(root, 'HEAD')).files.get('a.txt')).toBe('old\n');
  expect(readFileSync(seen, 'utf8').includes('made-up-key-1234')).toBe(false);
});

it('runs no filter of a workspace that is not trusted', async () => {
  const { root, seen } = filteredProject();
  const request = { project: await openProject(root), files: [], base: 'HEAD', trusted: false };
  await expect(check(request, new AbortController().signal)).rejects.toThrow(/not trusted/);
  expect(existsSync(seen)).toBe(false);
});

it('finds where the branch began, by the remote trunk before the local one', async () => {
  const root = makeProject();
  const [pushed, local, last] = ['a', 'b', 'c'].map((text) => {
    writeFiles(root, { 'a.txt': text });
    return commitAll(root);
  });
  git(root, 'branch', '--move', '--force', 'feature');
  expect(await branchStart(root)).toBe(last);
  git(root, 'branch', 'master', local);
  expect(await branchStart(root)).toBe(local);
  git(root, 'update-ref', 'refs/remotes/origin/trunk', pushed);
  git(root, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk');
  expect(await branchStart(root)).toBe(pushed);
});
