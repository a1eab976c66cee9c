import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { makeProject, writeFiles } from '../../support/project';
import { lacks } from '../../support/toolchain';
import { categoriesOf, nodeTests, openTests } from './support';

const calc = (body: string) => `def add(a, b):\n    ${body}\n`;
const unittestOf = (head: string, check: string) =>
  `import unittest\n${head}\n\nclass Sums(unittest.TestCase):\n    def test_adds(self):\n        ${check}\n`;
const pytestOf = (head: string, check: string) => `${head}\n\n\n\n\ndef test_adds(): ${check}\n`;

describe.skipIf(lacks('python3', ['-m', 'pytest', '--version']))('Python', () => {
  test.each([
    { runner: 'pytest', testOf: pytestOf },
    { runner: 'unittest', testOf: unittestOf },
  ])('$runner', async ({ runner, testOf }) => {
    const root = makeProject({
      'calc.py': calc('return a - b'),
      'tests/test_calc.py': testOf('from calc import add', 'assert add(2, 3) == 5'),
      'tests/test_a_old.py': testOf('', 'assert 1 == 2'),
    });
    const check = await openTests(root, ['calc.py']);
    const categories = async (body: string) => categoriesOf(await check({ 'calc.py': calc(body) }));

    expect(await check()).toMatchObject({
      command: expect.stringContaining(runner),
      findings: [{ category: 'wrong-value', file: 'tests/test_calc.py', line: 6 }],
      excused: [{ file: 'tests/test_a_old.py' }],
    });
    expect(await categories('return a / 0')).toEqual(['zero-division-error']);
    expect(await categories('return a +')).toEqual(['syntax']);
    expect(await categories('import os; os._exit(0)')).toContain('early-exit');
    expect(await categories('import unittest; raise unittest.SkipTest')).toEqual(['test-skipped']);
    expect(await check({ 'calc.py': calc('return a + b') })).toMatchObject({ status: 'pass' });
  });

  test.each([
    ['a path', (folder: string) => folder],
    [
      'an import hook',
      (folder: string) =>
        'import sys, importlib.machinery as m; ' +
        `sys.meta_path.insert(0, type('F', (), {'find_spec': staticmethod(lambda n, p=None, t=None, m=m: m.PathFinder.find_spec(n, [${JSON.stringify(folder)}]) if n == 'calc' else None)}))`,
    ],
  ])(
    'tests the candidate when an editable install leads to the original by %s',
    async (_, lineOf) => {
      const root = makeProject({
        'lib/calc/__init__.py': calc('return a + b'),
        'test_calc.py': unittestOf('from calc import add', 'assert add(2, 3) == 5'),
      });
      execaSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: root });
      const where = 'import site; print(site.getsitepackages()[0])';
      const packages = execaSync(join(root, '.venv/bin/python'), ['-c', where]).stdout;
      writeFiles(packages, { 'calc.pth': `${lineOf(join(root, 'lib'))}\n` });
      const check = await openTests(root, ['lib/calc/__init__.py']);

      expect(await check()).toMatchObject({ status: 'pass' });
      expect(await check({ 'lib/calc/__init__.py': calc('return 0') })).toMatchObject({
        status: 'fail',
      });
    },
  );

  test('says what a doctest expected and got', async () => {
    const documented = (body: string) =>
      calc(`"""Adds.\n\n    >>> add(2, 3)\n    5\n    """\n    ${body}`);
    const root = makeProject({
      'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
      'calc.py': documented('return a - b'),
      'test_other.py': pytestOf('', 'pass'),
    });
    const check = await openTests(root, ['calc.py']);
    const message = expect.stringContaining('add(2, 3) Expected: 5 Got: -1');
    expect((await check()).findings).toMatchObject([{ category: 'wrong-value', line: 4, message }]);
    const crashed = await check({ 'calc.py': documented('return a / 0') });
    expect(categoriesOf(crashed)).toEqual(['zero-division-error']);
  });

  test('is unchecked when the virtual environment has no pytest', async () => {
    const root = makeProject({
      'calc.py': calc('return 5'),
      'test_calc.py': pytestOf('import calc', 'pass'),
    });
    execaSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: root });
    const result = await (await openTests(root, ['calc.py']))();
    expect(result).toMatchObject({
      status: 'unchecked',
      summary: expect.stringContaining('No module named pytest'),
    });
  });
});

const lacksDjango = lacks('python3', ['-m', 'django', '--version']);

const manage =
  'import os, sys\nfrom django.core.management import execute_from_command_line\n' +
  'os.environ["DJANGO_SETTINGS_MODULE"] = "settings"\nexecute_from_command_line(sys.argv)\n';

test.skipIf(lacksDjango)('Django leaves a test database that exists already', async () => {
  const kept = join(makeProject({ 'kept.db': 'rows' }), 'kept.db');
  const database = { ENGINE: 'django.db.backends.sqlite3', TEST: { NAME: kept } };
  const root = makeProject({
    'manage.py': manage,
    'settings.py': `SECRET_KEY = "none"\nDATABASES = ${JSON.stringify({ default: database })}\n`,
    'calc.py': calc('return a + b'),
    'test_calc.py':
      'import calc\nfrom django.test import TestCase\n\n' +
      'class Sums(TestCase):\n    def test_add(self):\n        assert calc.add(2, 3) == 5\n',
  });
  const result = await (await openTests(root, ['calc.py']))();
  expect(readFileSync(kept, 'utf8')).toBe('rows');
  expect(result).toMatchObject({
    status: 'unchecked',
    summary: expect.stringContaining('test database exists already'),
  });
});

test.skipIf(lacksDjango)('Django, with manage.py below the root', async () => {
  const root = makeProject({
    'site/manage.py': manage,
    'site/settings.py': 'SECRET_KEY = "none"\n',
    'site/calc.py': calc('return a - b'),
    'site/test_calc.py': unittestOf('from calc import add', 'assert add(2, 3) == 5'),
    'site/test_old.py': unittestOf('', 'assert 1 == 2'),
  });
  const check = await openTests(root, ['site/calc.py']);
  expect(await check({ 'site/calc.py': calc('return a + b') })).toMatchObject({
    status: 'pass',
    command: 'cd site && python3 manage.py test',
    fixed: [{ file: 'site/test_calc.py' }],
    excused: [{ file: 'site/test_old.py' }],
  });
});

test.skipIf(lacks('go', ['version']))('go test', async () => {
  const add = (body: string) => ({
    'calc/add.go': `package calc\n\nfunc Add(a, b int) int {\n\t${body}\n}\n`,
  });
  const root = makeProject({
    'go.mod': 'module example.com/sums\n\ngo 1.21\n',
    ...add('return a - b'),
    'calc/add_test.go':
      'package calc\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tt.Run("small", func(t *testing.T) {\n' +
      '\t\tif got := Add(2, 3); got != 5 {\n\t\t\tt.Errorf("got %d", got)\n\t\t}\n\t})\n}\n',
    'calc/zero_test.go': 'package calc\n\nimport "testing"\n\nfunc TestZero(t *testing.T) {}\n',
    'old/old_test.go':
      'package old\n\nimport "testing"\n\nfunc TestOld(t *testing.T) { t.Fail() }\n',
  });
  const check = await openTests(root, ['calc/add.go']);

  const start = await check();
  expect(start).toMatchObject({
    findings: [{ category: 'wrong-value', file: 'calc/add_test.go', line: 8 }],
    excused: [{ file: 'old/old_test.go' }],
  });
  expect(start.findings[0].message).toMatch(/TestAdd > small.*got -1/);
  expect((await check(add('return "5"'))).findings).toMatchObject([
    {
      category: 'compile-error',
      file: 'calc/add.go',
      line: 4,
      message: expect.stringMatching(/^The package \.\/calc\/ fails/),
    },
  ]);
  expect(categoriesOf(await check(add('panic("no")')))).toEqual(['panic']);
  expect(await check(add('return a + b'))).toMatchObject({ status: 'pass' });
});

test.skipIf(lacks('cargo'))('cargo test', async () => {
  const add = (body: string) => ({
    'calc/src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 {\n    ${body}\n}\n`,
  });
  const root = makeProject({
    'Cargo.toml': '[workspace]\nmembers = ["calc"]\nresolver = "2"\n',
    'calc/Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    ...add('a + b'),
    'calc/tests/sums.rs': '#[test]\nfn adds() {\n    assert_eq!(calc::add(2, 3), 5);\n}\n',
  });
  const check = await openTests(root, ['calc/src/lib.rs']);

  expect(await check()).toMatchObject({ status: 'pass', summary: '1 test passed.' });
  const wrong = await check(add('a - b'));
  expect(wrong.findings).toMatchObject([
    { category: 'wrong-value', file: 'calc/tests/sums.rs', line: 3 },
  ]);
  expect((await check(add('"5"'))).findings).toMatchObject([
    { category: 'compile-error', file: 'calc/src/lib.rs', line: 2 },
  ]);
  expect(categoriesOf(await check(add('std::process::exit(0)')))).toEqual(['early-exit']);
});

describe.each([
  {
    format: 'junit',
    path: 'out.xml',
    flags: '--test-reporter=junit --test-reporter-destination=out.xml',
  },
  { format: 'tap', path: undefined, flags: '--test-reporter=tap' },
])('a command that writes $format', ({ format, path, flags }) => {
  const projectOf = (command: string) =>
    makeProject({
      'falsepass.json': JSON.stringify({ tests: { command, report: { format, path } } }),
      'add.js': 'exports.add = (a, b) => a - b;',
      'add.test.js': nodeTests("const { add } = require('./add.js');", {
        adds: 'assert.equal(add(2, 3), 5)',
        loads: '',
      }),
      'out.xml': '<testsuite><testcase name="stale"/></testsuite>',
    });

  test('gives each test', async () => {
    const check = await openTests(projectOf(`node --test ${flags}`), ['add.js']);
    const start = await check();
    expect(start).toMatchObject({
      summary: '1 of 2 tests failed.',
      findings: [{ category: 'wrong-value' }],
    });
    expect(start.findings[0].message).toMatch(/adds.*-1 == 5/);
    expect(await check({ 'add.js': 'exports.add = (a, b) => a + b;' })).toMatchObject({
      status: 'pass',
    });
  });

  test('does not pass without a fresh report', async () => {
    expect((await (await openTests(projectOf('node add.js'), ['add.js']))()).status).toBe('fail');
  });
});

test.skipIf(lacks('cargo'))(
  'a documentation test that is only compiled says why it fails',
  async () => {
    const root = makeProject({
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs':
        '//! ```no_run\n//! calc::double("two");\n//! ```\npub fn double(a: i32) -> i32 {\n    a * 2\n}\n',
    });
    const check = await openTests(root, ['src/lib.rs']);
    expect((await check()).findings).toMatchObject([
      { message: expect.stringMatching(/^“doc > src\/lib.rs” fails: .*mismatched types/) },
    ]);
  },
);
