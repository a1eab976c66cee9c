import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/support/package-file';
import { serve, sumProject, sumWith } from '../support/cycle';
import { fenced } from '../support/model-server';
import { commitAll, makeProject } from '../support/project';

it('runs its main job from the tarball, far from the checkout and its node_modules', async () => {
  const prefix = makeProject({ 'package.json': '{}' });
  await execa('npm', ['pack', '--ignore-scripts', '--pack-destination', prefix], {
    cwd: packageFile(),
  });
  const tarball = readdirSync(prefix).find((name) => name.endsWith('.tgz')) ?? '';
  await execa('tar', ['-xzf', tarball], { cwd: prefix });

  const root = makeProject(sumProject);
  commitAll(root);
  const { env } = await serve({ generator: [fenced(sumWith('a + b'))] });
  const installed = (...args: string[]) =>
    execa('node', [join(prefix, 'package/dist/cli.js'), ...args], { cwd: root, env });
  const { outcome, trace } = JSON.parse((await installed('run', 'sum.js', '--json')).stdout);
  expect(outcome).toBe('passed');
  expect((await installed('report', trace, '--html', 'run.html')).exitCode).toBe(0);
});
