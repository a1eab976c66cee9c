import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { detect as detectProof } from '../../../src/anchors/proof/proof-anchor';
import { openAnchors } from '../../support/anchors';
import { makeProject } from '../../support/project';
import { lacks } from '../../support/toolchain';
import { manifest, openTests } from './support';

/** Where `.ci/run` installs the runners that are too heavy for `devDependencies`. */
const folder = process.env.TEST_RUNNERS_FOLDER ?? 'TEST_RUNNERS_FOLDER';
const packages = join(folder, 'node_modules');

const add = (body) => ({ 'add.js': `export function add(a, b) {\n  ${body};\n}\n` });
const imports = "import { add } from '../add.js';\n";
const asModule = { type: 'module' };

const runners = [
  {
    name: 'ava',
    program: 'ava/entrypoints/cli.mjs',
    files: {
      'package.json': manifest('ava --fail-fast', asModule),
      'test/add.test.js': `import test from 'ava';\n${imports}test('adds #1', (t) => t.is(add(2, 3), 5));\ntest.skip('later', () => {});\n`,
      'test/deep/add.test.js': "import test from 'ava';\ntest('other', (t) => t.pass());\n",
    },
    title: 'adds #1',
    // It reports only the innermost frame.
    file: 'add.js',
    summary: '2 tests passed; 1 skipped.',
  },
  {
    name: 'tap',
    program: '.bin/tap',
    files: {
      'package.json': manifest('tap --bail --disable-coverage --allow-empty-coverage', asModule),
      'test/add.test.js': `import t from 'tap';\n${imports}t.test('adds', async (t) => { t.ok(add); t.equal(add(2, 3), 5); });\nt.skip('later', () => {});\n`,
    },
    title: 'adds',
  },
  {
    name: 'bun',
    program: `@oven/bun-linux-${process.arch === 'x64' ? 'x64' : 'aarch64'}/bin/bun`,
    files: {
      'test/add.test.js': `import { describe, expect, test } from 'bun:test';\n${imports}describe('a', () => describe('b', () => test('adds', () => expect(add(2, 3)).toBe(5))));\ntest.skip('later', () => {});\n`,
    },
    title: 'a > b > adds',
  },
  {
    name: 'deno',
    program: `@deno/linux-${process.arch}-glibc/deno`,
    files: {
      'deno.json': '{}',
      'test/add.test.js': `import assert from 'node:assert';\n${imports}Deno.test('adds', () => assert.equal(add(2, 3), 5));\nDeno.test.ignore('later', () => {});\n`,
    },
    title: 'adds',
  },
  ...[2, 3, 5].map((major) => ({
    name: `vitest-${major}`,
    program: `vitest-${major}/vitest.mjs`,
    files: {
      'package.json': manifest('vitest --globals', asModule),
      'test/add.test.js': `${imports}describe('a', () => test('adds', () => expect(add(2, 3)).toBe(5)));\ntest.skip('later', () => {});\n`,
    },
    title: 'a > adds',
  })),
];

describe.each(runners)('$name', ({ name, program, files, title, summary, file }) => {
  const isAbsent = lacks('test', ['-x', join(packages, program)]);

  function projectOf(body) {
    const root = makeProject({ ...files, ...add(body) });
    const command = name.replace(/-\d$/, '');
    mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
    symlinkSync(join(packages, program), join(root, 'node_modules/.bin', command));
    symlinkSync(join(packages, name), join(root, 'node_modules', command));
    return root;
  }

  test.skipIf(isAbsent)('is read by test name', async () => {
    const check = await openTests(projectOf('return a + b'), ['add.js']);
    expect((await check()).summary).toBe(summary ?? '1 test passed; 1 skipped.');
    expect((await check(add('return a.b.c'))).findings).toMatchObject([
      {
        category: 'type-error',
        file: file ?? 'test/add.test.js',
        message: expect.stringContaining(`“${title}” fails`),
      },
    ]);
    const broken = await check({ 'add.js': 'throw new RangeError("on load");\nexport let add;' });
    expect(broken.findings).toMatchObject([{ category: 'range-error' }]);
  });

  test.skipIf(isAbsent)('gives proof', async () => {
    const { check } = await openAnchors(detectProof, projectOf('return 5'), {
      targets: ['add.js'],
    });
    const [{ proof }] = await check(
      add('return a + b;\n}\nexport function unused() {\n  return 1'),
    );
    expect(proof).toMatchObject({ lines: 2, ran: 1, survived: 0 });
    expect(proof.mutants).toBeGreaterThan(0);
  });
});

const oldPackages = join(folder, 'old/node_modules');

test.skipIf(lacks('test', ['-x', join(oldPackages, '.bin/vitest')]))(
  'a Vitest too old for our options is judged by its exit status',
  async () => {
    const root = makeProject({
      'package.json': manifest('vitest --globals', asModule),
      'test/add.test.js': `${imports}test('adds', () => expect(add(2, 3)).toBe(5));\n`,
      ...add('return a + b'),
    });
    symlinkSync(oldPackages, join(root, 'node_modules'));
    const check = await openTests(root, ['add.js']);
    expect(await check()).toMatchObject({ status: 'pass', summary: '`vitest --globals` passed.' });
    expect(await check(add('return a - b'))).toMatchObject({ status: 'fail' });
  },
);
