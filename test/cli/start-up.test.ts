import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/support/package-file';
import { falsepass } from '../support/cli';
import { noteProject } from '../support/cycle';
import { makeProject } from '../support/project';

const args = ['check', 'note.md', '--source', 'source.txt'];

it('checks prose with no chunk, keeps its compiled code, and replaces a damaged copy', async () => {
  const installed = makeProject({ 'package.json': '{"type": "module"}' });
  for (const name of ['cli.js', 'check.cjs']) {
    cpSync(packageFile('dist', name), join(installed, 'dist', name));
  }
  const cwd = makeProject(noteProject);
  const cli = (...rest: string[]) =>
    execa('node', [join(installed, 'dist/cli.js'), ...rest], { cwd, reject: false });
  const folder = join(installed, 'node_modules/.cache/falsepass');

  await cli('check', '--help');
  expect(existsSync(folder)).toBe(false);
  const { stdout } = await cli(...args);
  expect(stdout).toContain('unsupported-date');
  const cache = join(folder, readdirSync(folder).join());
  const saved = readFileSync(cache);
  expect((await cli(...args)).stdout).toBe(stdout);
  expect(readFileSync(cache).equals(saved)).toBe(true);

  writeFileSync(cache, 'from another Node');
  expect((await cli(...args)).stdout).toBe(stdout);
  expect(readFileSync(cache).length).toBeGreaterThan(saved.length / 2);
});

it('shows a problem that a chunk finds as a message, with no stack', async () => {
  const root = makeProject({ 'rows.jsonl': '' });
  const { stderr } = await falsepass(root, ['check', '--batch', 'rows.jsonl']);
  expect(stderr).toBe('falsepass: rows.jsonl has no rows.');
});

it('loads the libraries that a check needs only now and then', async () => {
  const root = makeProject({
    ...noteProject,
    'falsepass.json': '{"sources": {"*.md": "*.txt"}}',
    'note.md': Buffer.from(`\uFEFF${noteProject['note.md']}`, 'utf16le'),
  });
  const { json } = await falsepass(root, ['check', 'note.md', '--json']);
  expect(json.findings).toMatchObject([{ category: 'unsupported-date' }]);
});
