import { describe, expect, test } from 'vitest';
import { falsepass } from '../../support/cli';
import { commitAll, makeProject, writeFiles } from '../../support/project';
import { lacks } from '../../support/toolchain';
import { manifest, nodeTests, openTests } from './support';

const red = 'console.log("one.js:1:1 warning: long line\\nstyle problem"); process.exitCode = 1;';
const one = {
  'one.js': 'exports.one = () => 1;\n',
  'one.test.js': nodeTests("const { one } = require('./one.js');", {
    'is one': 'assert.equal(one(), 1)',
  }),
};
const two = { 'one.js': 'exports.one = () => 2;\n' };

async function open(script, files) {
  return openTests(makeProject({ 'package.json': manifest(script), ...one, ...files }), ['one.js']);
}

describe('a red step before the tests', () => {
  test('hides no result, and its warning is not blamed', async () => {
    const check = await open('node lint.js && node --test', { 'lint.js': red });
    const { findings, excused } = await check();
    const [lint] = [...excused, ...findings];
    expect(lint.evidence).toMatch(/style problem$/);
    expect(lint.file).toBeUndefined();
    expect((await check(two)).findings[0].message).toContain('“is one” fails');
  });

  test('is excused where it said the very same of the base', async () => {
    const lint = `const lines = require('fs').readFileSync('one.js', 'utf8').match(/^var .*/gm);
      console.log(lines.map((line) => 'one.js: no-var: ' + line).join('\\n')); process.exitCode = 1;`;
    const code = 'var a = 1;\nexports.one = () => a;\n';
    const files = { ...one, 'one.js': code, 'lint.js': lint };
    const root = makeProject({ 'package.json': manifest('node lint.js && node --test'), ...files });
    commitAll(root);
    const verdictOn = async (text) => {
      writeFiles(root, { 'one.js': text });
      return (await falsepass(root, ['check', '--base', 'HEAD', '--no-mutants', '--json'])).json
        .verdict;
    };
    expect(await verdictOn(code.replace('=> a', '=> a * 1'))).toBe('pass');
    expect(await verdictOn(`${code}var b = 2;\n`)).toBe('fail');
  });

  test('leaves the change unchecked if the tool itself throws', async () => {
    const check = await open('node node_modules/lint.js && node --test', {
      'node_modules/lint.js': 'require("util").isLintable();',
    });
    expect(await check()).toMatchObject({
      status: 'unchecked',
      summary: expect.stringContaining('isLintable is not a function'),
    });
  });

  test('stops them if it is a build', async () => {
    const check = await open('node build.js && node --test', { 'build.js': red });
    expect(JSON.stringify(await check(two))).not.toContain('is one');
  });

  test('is told apart from a runner that is not known', async () => {
    const check = await open('node lint.js && node run.js', {
      'lint.js': red,
      'run.js': `if (require('./one.js').one() !== 1) { console.log('✘ is one\\n1 failed'); process.exitCode = 1; }`,
    });
    const { findings } = await check(two);
    expect(findings.at(-1)).toMatchObject({
      history: 'introduced',
      message: expect.stringContaining('✘ is one'),
      evidence: expect.not.stringContaining('style problem'),
    });
  });
});

test('an unchecked result quotes the end of the output', async () => {
  const tests = { command: 'node die.js', report: { format: 'junit', path: 'out.xml' } };
  const check = await open('', {
    'falsepass.json': JSON.stringify({ tests }),
    'die.js': 'console.log("noise\\n".repeat(500) + "no widget.jar"); process.exitCode = 1;',
  });
  expect(await check()).toMatchObject({
    status: 'unchecked',
    summary: expect.stringMatching(/no widget\.jar$/),
  });
});

test.skipIf(lacks('python3', ['-c', 'from pytest import Subtests']))(
  'pytest counts a test with subtests once',
  async () => {
    const root = makeProject({
      'same.py': 'def same(n):\n    return n\n',
      'test_same.py': `import unittest
from same import same

def test_fixture(subtests):
    for n in range(3):
        with subtests.test(n=n):
            assert same(n) == n

class Case(unittest.TestCase):
    def test_method(self):
        for n in range(3):
            with self.subTest(n=n):
                self.assertEqual(same(n), n)
`,
    });
    const check = await openTests(root, ['same.py']);
    expect((await check()).summary).toBe('2 tests passed.');
    const wrong = await check({ 'same.py': 'def same(n):\n    return 0\n' });
    expect(wrong.summary).toBe('2 of 2 tests failed.');
    expect(wrong.findings[0].message).toContain('0 == 1');
  },
);
