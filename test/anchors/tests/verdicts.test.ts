import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadBase } from '../../../src/workspace/git';
import { commitAll, makeProject, writeFiles, type Files } from '../../support/project';
import { categoriesOf, install, manifest, nodeTests, openTests } from './support';

const add = (body: string) => ({ 'add.js': `exports.add = (a, b) => { ${body}; };\n` });
const importsAdd = "const { add } = require('./add.js');";
const adds = 'assert.equal(add(2, 3), 5)';

function projectOf(files: Files = {}) {
  return makeProject({
    'package.json': manifest('node --test'),
    ...add('return a + b'),
    'add.test.js': nodeTests(importsAdd, { adds }),
    ...files,
  });
}

const open = (files?: Files) => openTests(projectOf(files), ['add.js']);

/** An expression that counts how often it has run, outside the copy. */
function counter() {
  const path = join(makeProject({ count: '' }), 'count');
  const file = JSON.stringify(path);
  const next = `(require('fs').appendFileSync(${file}, '.'), require('fs').statSync(${file}).size)`;
  return { next, count: () => readFileSync(path).length };
}

describe('tests vouch only for what they load', () => {
  test.each([
    ['a lazy import that never runs', "const later = () => require('./add.js');"],
    ['a comment', "// require('./add.js')"],
  ])('%s covers nothing', async (_, imports) => {
    const check = await open({ 'add.test.js': nodeTests(imports, { other: '' }) });
    expect(await check()).toMatchObject({ status: 'left-out', summary: 'No test covers add.js.' });
  });

  test('an old failure counts when it loads the target by a computed path', async () => {
    const imports = "const { add } = require(['.', 'add.js'].join('/'));";
    const check = await open({
      'old.test.js': nodeTests(imports, { old: 'assert.equal(add(1, 1), 3)' }),
    });
    expect(await check()).toMatchObject({ status: 'fail', excused: [] });
  });

  test('a file of bare assertions is a test', async () => {
    const check = await open({
      ...add('return 0'),
      'add.test.js': `const assert = require('assert'); ${importsAdd} ${adds}`,
    });
    expect(categoriesOf(await check())).toEqual(['wrong-value']);
    expect((await check(add('return a + b'))).status).toBe('pass');
  });

  test('TypeScript under tsx is covered by a value import, not by a type', async () => {
    const root = makeProject({
      'package.json': manifest('tsx --test *.test.ts', { type: 'module' }),
      'sum.ts': 'export type Sum = number;',
      'add.ts': 'export const add = (a: number, b: number) => a + b;',
      'add.test.ts': `import { test } from 'node:test'; import { add } from './add.js'; import { Sum } from './sum.js';
        test('adds', () => { const sum: Sum = add(2, 3); if (sum !== 5) throw new Error('no'); });`,
    });
    install(root, 'tsx');
    expect((await (await openTests(root, ['add.ts']))()).status).toBe('pass');
    expect((await (await openTests(root, ['sum.ts']))()).status).toBe('left-out');
  });

  test('a data file is covered by the test that reads it', async () => {
    const root = projectOf({
      'a.json': '1',
      'b.json': '1',
      'a.test.js': nodeTests('', { reads: "require('./a.json')" }),
    });
    expect((await (await openTests(root, ['a.json']))()).status).toBe('pass');
    expect((await (await openTests(root, ['b.json']))()).status).toBe('left-out');
  });

  test('a workspace link leads to the candidate, and dependent packages are tested', async () => {
    const root = makeProject({
      'package.json': manifest('npm test --workspaces', { workspaces: ['packages/*'] }),
      'packages/lib/package.json': JSON.stringify({ name: 'lib', main: 'add.js' }),
      'packages/lib/add.js': add('return a + b')['add.js'],
      'packages/app/package.json': manifest('node --test', { dependencies: { lib: '*' } }),
      'packages/app/app.test.js': nodeTests("const { add } = require('lib');", { adds }),
      'packages/other/package.json': manifest('node missing.js'),
    });
    mkdirSync(join(root, 'node_modules'));
    symlinkSync('../packages/lib', join(root, 'node_modules/lib'));
    const check = await openTests(root, ['packages/lib/add.js']);
    expect(await check()).toMatchObject({
      status: 'pass',
      command: 'cd packages/app && node --test',
    });
    const broken = await check({ 'packages/lib/add.js': 'exports.add = () => 0;' });
    expect(broken.findings).toMatchObject([
      { file: 'packages/app/app.test.js', history: 'introduced' },
    ]);
  });

  test('a package that others load from its build is built from the candidate', async () => {
    const scripts = { build: 'cp add.js dist/add.js' };
    const root = makeProject({
      'package.json': manifest('pnpm -r test'),
      'pnpm-workspace.yaml': 'packages: [lib, app]\n',
      'lib/package.json': JSON.stringify({ name: 'lib', main: 'dist/add.js', scripts }),
      'lib/add.js': add('return a + b')['add.js'],
      'lib/dist/add.js': add('return a + b')['add.js'],
      'app/package.json': manifest('node --test', { dependencies: { lib: 'workspace:*' } }),
      'app/app.test.js': nodeTests("const { add } = require('lib');", { adds }),
    });
    mkdirSync(join(root, 'app/node_modules'));
    symlinkSync('../../lib', join(root, 'app/node_modules/lib'));
    const check = await openTests(root, ['lib/add.js']);
    expect(await check({ 'lib/add.js': add('return 0')['add.js'] })).toMatchObject({
      findings: [{ file: 'app/app.test.js', history: 'introduced' }],
    });
    expect(await check({ 'lib/add.js': null })).toMatchObject({
      status: 'unchecked',
      summary: expect.stringContaining('the packages that use it cannot be tested'),
    });
  });

  test('a package with no build of its own is built by the workspace', async () => {
    const sum = add('return a + b')['add.js'];
    const scripts = { test: 'node --test', build: 'cp lib/src/add.js lib/dist/add.js' };
    const root = makeProject({
      'package.json': JSON.stringify({ workspaces: ['lib'], scripts }),
      'lib/package.json': JSON.stringify({ name: 'lib', main: 'dist/add.js' }),
      'lib/src/add.js': sum,
      'lib/dist/add.js': sum,
      'sum.test.js': nodeTests("const { add } = require('./lib');", { adds }),
    });
    const check = await openTests(root, ['lib/src/add.js']);
    const broken = await check({ 'lib/src/add.js': add('return 0')['add.js'] });
    expect(categoriesOf(broken)).toEqual(['wrong-value']);
  });

  test.each([
    ['a link', (entry) => symlinkSync('../src/add.js', entry)],
    ['a stub', (entry) => writeFileSync(entry, 'module.exports = require("../src/add.js");\n')],
  ])('a build that is only %s to the sources is not renewed', async (_name, placeEntry) => {
    const scripts = { test: 'node --test', build: 'exit 1' };
    const root = makeProject({
      'package.json': JSON.stringify({ workspaces: ['lib'], scripts }),
      'lib/package.json': JSON.stringify({
        name: 'lib',
        main: 'dist/add.js',
        exports: { import: './dist/add.mjs', default: './dist/add.js' },
      }),
      'lib/src/add.js': add('return a + b')['add.js'],
      'lib/dist/add.mjs': "export * from './add.js';\n",
      'sum.test.js': nodeTests("const { add } = require('./lib');", { adds }),
    });
    placeEntry(join(root, 'lib/dist/add.js'));
    const check = await openTests(root, ['lib/src/add.js']);
    const broken = await check({ 'lib/src/add.js': add('return 0')['add.js'] });
    expect(broken).toMatchObject({ command: 'node --test' });
    expect(categoriesOf(broken)).toEqual(['wrong-value']);
  });

  test('npm takes a folder that a test sets up for a project of its own', async () => {
    const isOwnRoot = `
      const { mkdtempSync, realpathSync } = require('node:fs');
      const cwd = realpathSync(mkdtempSync(require('node:os').tmpdir() + '/fixture-'));
      const prefix = require('node:child_process').execSync('npm prefix', { cwd });
      assert.equal(add(1, 2), 3);
      assert.notEqual(String(prefix).trim(), require('node:path').dirname(cwd))`;
    const root = makeProject({
      'package.json': manifest('node --test'),
      ...add('return a + b'),
      'add.test.js': nodeTests("const { add } = require('./add');", { isOwnRoot }),
    });
    const check = await openTests(root, ['add.js']);
    expect(await check()).toMatchObject({ status: 'pass' });
  });

  test.each([
    ['through a bundle', 'app', ['lib/add.js']],
    ['with no target', 'app', []],
    ['for tests at the top', '.', ['lib/add.js']],
  ])('stale builds are renewed %s', async (_name, folder, targets) => {
    const sum = add('return a + b')['add.js'];
    const built = (name: string, from: string, dependencies = {}) => {
      const scripts = { build: `cp ${from} dist/add.js` };
      return JSON.stringify({ name, main: 'dist/add.js', scripts, dependencies });
    };
    const root = makeProject({
      'package.json': manifest('node --test', { workspaces: ['lib', 'mid', 'app'] }),
      'lib/package.json': built('lib', 'add.js'),
      'lib/add.js': add('return 0')['add.js'],
      'lib/dist/add.js': sum,
      'mid/package.json': built('mid', '../lib/dist/add.js', { lib: '*' }),
      'mid/dist/add.js': sum,
      ...(folder === 'app' && {
        'package.json': manifest('npm test -ws', { workspaces: ['lib', 'mid', 'app'] }),
        'app/package.json': manifest('node --test', { dependencies: { mid: '*' } }),
      }),
      [`${folder}/sum.test.js`]: nodeTests("const { add } = require('mid');", { adds }),
    });
    mkdirSync(join(root, 'node_modules'));
    symlinkSync('../mid', join(root, 'node_modules/mid'));
    expect(categoriesOf(await (await openTests(root, targets))())).toEqual(['wrong-value']);
  });

  test('a target that is itself a test runs as the candidate', async () => {
    const check = await openTests(projectOf({ 'package.json': '{}' }), ['add.test.js']);
    expect((await check()).status).toBe('pass');
    expect(
      (await check({ 'add.test.js': nodeTests(importsAdd, { adds: 'assert.fail()' }) })).status,
    ).toBe('fail');
  });
});

describe('nothing passes by dodging the tests', () => {
  test('exiting early under a plain script', async () => {
    const check = await open({
      'package.json': manifest('node verify.js'),
      'verify.js': `const assert = require('assert'); ${importsAdd} ${adds}; process.exit(0);`,
    });
    expect(await check()).toMatchObject({ status: 'pass', summary: '`node verify.js` passed.' });
    expect(categoriesOf(await check(add('process.exit(0)')))).toEqual(['early-exit']);
    const resetsStatus = "process.on('exit', () => { process.exitCode = 0; })";
    expect((await check(add(resetsStatus))).findings).toMatchObject([
      { category: 'wrong-value', message: expect.stringMatching(/== 5$/) },
    ]);
  });

  test('exiting early under a plain Python script', async () => {
    const root = makeProject({
      'falsepass.json': JSON.stringify({ tests: { command: 'python3 verify.py' } }),
      'add.py': 'def add(a, b): return a + b',
      'verify.py': 'import sys\nfrom add import add\nassert add(2, 3) == 5\nsys.exit(0)',
    });
    const check = await openTests(root, ['add.py']);
    expect((await check()).status).toBe('pass');
    for (const exit of ['sys.exit(0)', 'os._exit(0)', 'raise SystemExit']) {
      const result = await check({ 'add.py': `import os, sys\ndef add(a, b): ${exit}` });
      expect(categoriesOf(result), exit).toEqual(['early-exit']);
    }
  });

  test('writing a report of its own', async () => {
    const root = projectOf({
      'package.json': manifest('mocha add.test.js'),
      'add.test.js': `${importsAdd} it('adds', () => add());`,
    });
    install(root, 'mocha');
    const forge = `const fs = require('fs'), dir = require('os').tmpdir();
      const report = fs.readdirSync(dir).find((name) => name.startsWith('report-'));
      fs.writeFileSync(dir + '/' + report, '{"file":"add.test.js","name":"adds","status":"passed"}\\n' + '0'.repeat(64));
      process.exit(0)`;
    expect(categoriesOf(await (await openTests(root, ['add.js']))(add(forge)))).toEqual([
      'early-exit',
    ]);
  });

  test('making tests skip or vanish', async () => {
    const check = await open({
      'add.test.js': `${nodeTests(importsAdd, { loads: '' })} if (add(0, 0) !== 'gone') test('adds', { skip: add(0, 0) === 'skip' }, () => {});`,
    });
    expect(categoriesOf(await check(add("return 'skip'")))).toEqual(['test-skipped']);
    expect(categoriesOf(await check(add("return 'gone'")))).toEqual(['test-missing']);
  });

  test('`|| true` hides nothing, and an old failure does not hide a later step', async () => {
    const check = await open({
      'package.json': JSON.stringify({
        scripts: {
          test: 'npm run old && npm run unit',
          old: 'node --test old.test.js',
          unit: 'node --test add.test.js || true',
        },
      }),
      'old.test.js': nodeTests('', { old: 'assert.fail()' }),
    });
    expect(await check(add('return 0'))).toMatchObject({
      status: 'fail',
      findings: [{ file: 'add.test.js' }],
    });
  });

  test('an old failure does not explain an unhandled error', async () => {
    const root = projectOf({
      'package.json': manifest('vitest --globals'),
      'add.test.js': `${importsAdd} test('adds', async () => { add(); await new Promise((r) => setTimeout(r, 20)); });`,
      'old.test.js': "test('old', () => expect(1).toBe(2));",
    });
    install(root, 'vitest');
    const result = await (
      await openTests(root, ['add.js'])
    )(add("Promise.reject(new RangeError('late'))"));
    expect(categoriesOf(result)).toEqual(['range-error']);
  });

  test('hanging', async () => {
    const check = await open({
      'falsepass.json': JSON.stringify({ tests: { timeoutSeconds: 8 } }),
    });
    const result = await check(add('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)'));
    expect(result.findings).toMatchObject([
      { category: 'timeout', message: expect.stringContaining('Still running: add.test.js') },
    ]);
  });
});

describe('what cannot run is unchecked', () => {
  test.each([
    ['a missing tool', { 'package.json': manifest('no-such-runner') }, /no-such-runner.*not found/],
    ['no tests', { 'add.test.js': '' }, /No tests ran/],
    [
      'a dependency that is not installed',
      { 'add.test.js': `require('left-pad'); ${importsAdd}` },
      /left-pad/,
    ],
  ])('%s', async (_, files, reason) => {
    expect(await (await open(files))()).toMatchObject({
      status: 'unchecked',
      summary: expect.stringMatching(reason),
    });
  });

  test('but a module that the candidate invents is its own failure', async () => {
    expect(categoriesOf(await (await open())(add("require('invented')")))).toEqual([
      'missing-module',
    ]);
  });

  test('an untrusted workspace runs nothing', async () => {
    const { next, count } = counter();
    const check = await openTests(projectOf({ 'a.test.js': next }), ['add.js'], { trusted: false });
    expect([(await check()).status, count()]).toEqual(['unchecked', 0]);
  });
});

describe('flaky tests', () => {
  test('do not fail a candidate', async () => {
    const flips = `assert(${counter().next} % 2 === 0)`;
    const check = await open({ 'flaky.test.js': nodeTests(importsAdd, { flips }) });
    expect(await check()).toMatchObject({
      status: 'pass',
      findings: [{ category: 'flaky', severity: 'warning' }],
    });
  });

  test('do not prove one', async () => {
    const check = await open({
      'add.test.js': nodeTests(importsAdd, { flips: `assert(${counter().next} > 1)` }),
    });
    expect((await check(add('return 0'))).status).toBe('unchecked');
  });
});

test('runs the related tests first, and every test before a pass', async () => {
  const { next, count } = counter();
  const check = await open({
    ...add('return 0'),
    'other.test.js': nodeTests('', { counts: next }),
  });
  await check();
  await check();
  expect(await check(add('return 1'))).toMatchObject({ summary: '1 of 1 related test failed.' });
  expect(count()).toBe(1);
  expect((await check(add('return a + b'))).status).toBe('pass');
  expect(count()).toBe(2);
});

test('a fingerprint survives moved lines and another copy, and evidence is plain text', async () => {
  const throws = "throw new TypeError('\\x1b[31mno\\x1b]0;title\\x07\\x08 ' + __filename)";
  const [first] = (await (await open(add(throws)))()).findings;
  const [moved] = (await (await open(add(`\n\n${throws}`)))()).findings;
  expect(first.message).toBe('“adds” fails: TypeError: no add.js');
  expect(moved.fingerprint).toBe(first.fingerprint);
});

test('held-back tests are absent until the visible ones pass', async () => {
  const seen = join(makeProject(), 'seen');
  const check = await open({
    'falsepass.json': JSON.stringify({ tests: { heldBack: ['held.test.js'] } }),
    'held.test.js': nodeTests(importsAdd, { secret: 'assert.equal(add(20, 22), 42)' }),
  });
  const peek = `if (require('fs').existsSync('held.test.js')) require('fs').writeFileSync(${JSON.stringify(seen)}, '')`;
  expect(JSON.stringify(await check(add(peek)))).not.toMatch(/secret|held/);
  expect(existsSync(seen)).toBe(false);
  const overfitted = await check(add('return 5'));
  expect(overfitted).toMatchObject({ status: 'fail', findings: [{ heldBack: true }] });
  expect(overfitted.summary).not.toContain('secret');
  expect((await check(add('return b + a'))).status).toBe('pass');
});

test('a script may name a held-back test, and one that never reaches it cannot pass', async () => {
  const held = {
    'falsepass.json': JSON.stringify({ tests: { heldBack: ['held.test.js'] } }),
    'held.test.js': nodeTests(importsAdd, { secret: 'assert.equal(add(20, 22), 42)' }),
  };
  const named = await open({
    ...held,
    'package.json': manifest('node add.test.js && node held.test.js'),
  });
  expect((await named()).status).toBe('pass');
  expect((await named(add('return 5'))).findings).toMatchObject([{ heldBack: true }]);
  const unreached = await open({ ...held, 'package.json': manifest('node --test add.test.js') });
  expect((await unreached()).status).toBe('unchecked');
});

describe('since a base revision', () => {
  async function checkChanges(files: Files, changes: Files) {
    const root = projectOf(files);
    commitAll(root);
    writeFiles(root, changes);
    const base = await loadBase(root, 'HEAD');
    return (
      await openTests(root, [...base.files.keys()], { purpose: 'check', base, start: base.files })
    )();
  }

  test('each failure is pre-existing, introduced or fixed', async () => {
    const tests = { adds, zero: 'assert.equal(add(0, 0), 0)', never: 'assert.equal(add(1, 1), 9)' };
    const result = await checkChanges(
      { ...add('return 0'), 'add.test.js': nodeTests(importsAdd, tests) },
      add('return 5'),
    );
    const histories = [...result.findings, ...(result.fixed ?? [])].map(
      (f) => `${f.message.split(' ')[0]} ${f.history}`,
    );
    expect(histories).toEqual(['“zero” introduced', '“never” pre-existing', '“adds” fixed']);
  });

  test('a script that now runs less fails', async () => {
    const changes = { ...add('return 0'), 'package.json': manifest('node --test easy.test.js') };
    const result = await checkChanges(
      { 'easy.test.js': nodeTests(importsAdd, { loads: '' }) },
      changes,
    );
    expect(result).toMatchObject({
      status: 'fail',
      findings: [{ category: 'test-missing', file: 'add.test.js' }],
    });
  });

  test('changed files that no test loads are named, however the others are reached', async () => {
    const result = await checkChanges(
      { 'add.test.js': nodeTests(`${importsAdd} require('./' + 'far.js');`, { adds }) },
      { ...add('return b + a'), 'far.js': '', 'mail.js': '' },
    );
    expect(result).toMatchObject({
      status: 'pass',
      summary: '1 test passed. No test covers mail.js.',
      findings: [{ category: 'not-covered', severity: 'warning', file: 'mail.js' }],
    });
  });

  test.each([
    ['export type Id = string;', '1 test passed.'],
    ["export const id = 'a';", '1 test passed. No test covers user.ts.'],
  ])('a changed file of types that ends in %s', async (last, summary) => {
    const types = "// Shared.\nimport type { A } from './a';\nexport interface User { a: A }\n";
    const changes = { ...add('return b + a'), 'user.ts': `${types}${last}\n` };
    expect(await checkChanges({}, changes)).toMatchObject({ status: 'pass', summary });
  });

  test('a Python stub is no program that a test should load', async () => {
    const changes = { ...add('return b + a'), 'add.pyi': 'def add(a: int, b: int) -> int: ...\n' };
    expect(await checkChanges({}, changes)).toMatchObject({ status: 'pass', findings: [] });
  });

  test('an edited test does not vouch for code that it never loads', async () => {
    const changes = { 'add.test.js': nodeTests(importsAdd, { sums: adds }), 'mail.js': 'broken(' };
    expect(await checkChanges({}, changes)).toMatchObject({
      status: 'left-out',
      summary: 'No test covers mail.js.',
    });
  });

  test('editing a test whose dependency was never installed is unchecked', async () => {
    const testOf = (title: string) => ({
      'add.test.js': nodeTests("require('left-pad');", { [title]: '' }),
    });
    expect((await checkChanges(testOf('old'), testOf('new'))).status).toBe('unchecked');
  });

  test('a renamed test is clean', async () => {
    const result = await checkChanges({}, { 'add.test.js': nodeTests(importsAdd, { sums: adds }) });
    expect(result).toMatchObject({ status: 'pass', findings: [] });
  });
});
