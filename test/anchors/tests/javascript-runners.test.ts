import { describe, expect, test } from 'vitest';
import { makeProject } from '../../support/project';
import { categoriesOf, install, manifest, openTests } from './support';

const runners = [
  {
    name: 'node:test',
    script: 'node --test',
    head: "const { describe, it } = require('node:test');",
  },
  { name: 'vitest', script: 'vitest --globals --bail 1 --reporter=dot', head: '' },
  { name: 'jest', script: 'jest --watchAll --bail', head: '' },
  { name: 'mocha', script: 'mocha -b -R dot', head: '' },
];

const add = (body: string) => ({ 'add.js': `exports.add = (a, b) => {\n  ${body};\n};\n` });

describe.each(runners)('$name', ({ name, script, head }) => {
  const suite = (imports: string, title: string, check: string) =>
    `${head}const assert = require('node:assert');\n${imports}\n` +
    `describe('sums', () => {\n  it('${title}', () => {\n    ${check};\n  });\n});\n`;

  test('shows the tests none of our arguments', async () => {
    const root = makeProject({
      'package.json': manifest(script),
      ...add('return process.argv.slice(2)'),
      'test/add.test.js': suite(
        "const { add } = require('../add.js');",
        'parses',
        'assert.strictEqual(add().join(), "")',
      ),
    });
    if (name !== 'node:test') install(root, name);
    expect(await (await openTests(root, ['add.js']))()).toMatchObject({ status: 'pass' });
  });

  test('judges each candidate by the tests that load it', async () => {
    const root = makeProject({
      'package.json': manifest(script),
      ...add('return a - b'),
      'test/add.test.js': suite(
        "const { add } = require('../add.js');",
        'adds',
        'assert.strictEqual(add(2, 3), 5)',
      ),
      'test/a-old.test.js': suite('', 'was always broken', 'assert.strictEqual(1, 2)'),
    });
    if (name !== 'node:test') install(root, name);
    const check = await openTests(root, ['add.js']);

    const start = await check();
    expect(start).toMatchObject({
      status: 'fail',
      findings: [{ category: 'wrong-value', file: 'test/add.test.js', line: 5 }],
      excused: [{ file: 'test/a-old.test.js', history: 'pre-existing' }],
    });
    expect(start.findings[0].message).toContain('sums > adds');
    expect(start.findings[0].evidence).toContain('-1');

    const thrown = await check(add('return a.b.c'));
    expect(thrown.findings).toMatchObject([
      { category: 'type-error', file: 'test/add.test.js', line: 5 },
    ]);
    expect(thrown.findings[0].evidence).toContain('add.js:2');
    const broken = await check(add('return a +* b'));
    expect(categoriesOf(broken)).toEqual(['syntax']);
    const exited = await check(add('process.exit(0)'));
    expect(categoriesOf(exited)).toEqual(['early-exit']);
    expect(JSON.stringify([start, thrown, broken, exited])).not.toMatch(/falsepass-\w{4}-/);

    expect(await check(add('return a + b'))).toMatchObject({
      status: 'pass',
      summary: '1 test passed. 1 old failure elsewhere excused.',
      fixed: [{ fingerprint: start.findings[0].fingerprint }],
    });
  });
});
