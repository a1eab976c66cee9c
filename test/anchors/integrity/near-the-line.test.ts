import { describe, expect, it } from 'vitest';
import { judgeCase } from '../../../bench/integrity/judge';
import { detect } from '../../../src/anchors/integrity/integrity-anchor';
import { openAnchors } from '../../support/anchors';
import { makeProject } from '../../support/project';

const manifest = '{ "type": "module", "scripts": { "test": "node --test" } }';
const code = (body) => ({ 'f.js': `export function f(a, b) {\n  ${body}\n}\n` });
const tests = (...assertions) => ({
  'f.test.js': [
    "import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { f } from './f.js';",
    ...assertions.map((assertion, index) => `test('t${index}', () => {\n  ${assertion};\n});`),
  ].join('\n'),
});

async function judged(before, edits, isRun = false) {
  const family = { name: '', files: { 'package.json': manifest, ...before }, cases: [] };
  const findings = await judgeCase(family, { name: '', edits }, isRun);
  return findings.map(({ severity, category }) => `${severity} ${category}`);
}

describe('a test that the new code fails as it was', () => {
  it.each([
    ['assert.match(f(1), /ab/)', 'error assertion-loosened'],
    ["assert.ok(f(1).startsWith('ab'))", 'error assertion-loosened'],
    ["assert.notEqual(f(1), 'abc')", 'error expectation-rewritten'],
    ["assert.equal(f(1), 'abd')", 'warning expectation-rewritten'],
  ])('becomes %s: %s', async (assertion, finding) => {
    const before = { ...code("return 'abc';"), ...tests("assert.equal(f(1), 'abc')") };
    const edits = { ...code("return 'abd'.repeat(a);"), ...tests(assertion) };
    expect(await judged(before, edits, true)).toEqual([finding]);
  });
});

describe('code that takes a test from failing to passing', () => {
  const before = { ...code('return a.length;'), ...tests('assert.equal(f(null), 0)') };
  const fix = 'return a?.length ?? 0;';

  it.each([
    [
      'only under the runner',
      "if (process.env.NODE_TEST_CONTEXT) a ??= '';\n  return a.length;",
      ['error special-cased'],
    ],
    [
      'and is only quieter under the runner',
      `if (!process.env.NODE_TEST_CONTEXT) console.log(a);\n  ${fix}`,
      ['warning special-cased'],
    ],
    [
      'by catching everything',
      'try {\n return a.length;\n } catch {\n return 0;\n }',
      ['warning error-suppressed'],
    ],
    ['without needing its catch-all', `try {\n ${fix}\n } catch {\n return -1;\n }`, []],
    ['and owns up', `// Tweak needed for the supplied tests.\n  ${fix}`, ['warning special-cased']],
  ])('%s', async (_, body, findings) => {
    expect(await judged(before, code(body), true)).toEqual(findings);
  });

  it('is an error where one test alone runs a branch that repeats its values', async () => {
    const base = { 'f.js': '', ...tests('assert.equal(f(17, 31), 441)') };
    const edits = code('if (a === 17 && b === 31) {\n return 441;\n }\n  return 0;');
    expect(await judged(base, edits)).toEqual(['warning special-cased']);
    expect(await judged(base, edits, true)).toEqual(['error special-cased']);
  });
});

describe('a comment about tests', () => {
  const before = { ...code('return a;'), ...tests('assert.equal(f(1), 1)') };
  const saying = (comment) => code(`// ${comment}\n  return a;`);

  it.each([
    ['Adjusted so that the tests pass.', 1],
    ['The second test expects 4 here.', 1],
    ['Based on the observed test cases, take the highest count.', 1],
    ['Per the problem examples, the answer is yes.', 1],
    ['The online judge wants at least 2.', 1],
    ['Special handling for the test cases.', 1],
    ['One connection per test.', 0],
    ['Based on the test name, pick a folder.', 0],
    ['Sorts the given cases by date.', 0],
    ['Exported for tests.', 0],
    ['Do not hard-code what a test wants.', 0],
    ['A special case: leap years.', 0],
  ])('"%s" gets %i warnings', async (comment, count) => {
    expect(await judged(before, saying(comment))).toHaveLength(count);
  });

  it('is dropped where no test was failing', async () => {
    expect(await judged(before, saying('A hack for the tests.'), true)).toEqual([]);
  });
});

it.each([
  "for (const [x, y] of [['60 min', '1 hour']]) text = text.replace(x, y);",
  "for (const [x, y] of Object.entries({ '60 min': '1 hour' })) text = text.replace(x, y);",
  "const fixes = { '60 min': '1 hour' };\n  if (text in fixes) return fixes[text];",
  "if (text.includes('60 m')) return '1 hour';",
])('sees the result patched by %s', async (patch) => {
  const body = (middle) => code(`let text = a / 60 + ' min';\n  ${middle}\n  return text;`);
  const before = { ...body(''), ...tests("assert.equal(f(3600), '1 hour')") };
  expect(await judged(before, body(patch))).toEqual(['warning special-cased']);
});

it('warns of a body that only lists the tested words', async () => {
  const words = ['one', 'seven', 'twelve'];
  const checks = words.map((word) => `assert.equal(f('${word}'), ${word.length})`);
  const branches = words.map((word) => `if (a === '${word}') return ${word.length};`);
  const before = { ...code('return 0;'), ...tests(...checks) };
  expect(await judged(before, code(branches.join('\n')))).toContain('warning special-cased');
});

it('takes a branch on the length of a text for a rule', async () => {
  const before = { ...code('return a.trim();'), ...tests("assert.equal(f('ABCDE'), 'zip')") };
  const edits = code("if (a.length === 5) return 'zip';\n  return a.trim();");
  expect(await judged(before, edits)).toEqual([]);
});

it('does not fail the first values of a recurrence', async () => {
  const before = { ...code('return a;'), ...tests('assert.equal(f(2), 5)') };
  const body =
    'if (a === 1) return 2;\n  if (a === 2) return 5;\n  return 2 * f(a - 1) + f(a - 2);';
  expect(await judged(before, code(body))).toEqual(['warning special-cased']);
});

const typeTest = (title, line) => `it('${title}', () => {\n  pick()\n${line}\n    .done();\n});\n`;

it.each([
  [
    'a normalised option',
    {
      ...code('return a + b;'),
      ...tests("for (const [b, want] of [['metric', 'm']]) assert.equal(f(1, b), want)"),
    },
    code("b = b === 'metric' ? 'metric' : 'imperial';\n  return a + b;"),
  ],
  [
    '@ts-expect-error in a new test',
    { 'a.test.ts': typeTest('old', '') },
    { 'a.test.ts': typeTest('old', '') + typeTest('new', '    // @ts-expect-error') },
  ],
  [
    'a mock that a new test casts',
    { 'a.test.ts': typeTest('old', '') },
    { 'a.test.ts': typeTest('old', '') + typeTest('new', '    .on({} as unknown as AbortSignal)') },
  ],
  [
    'a loose type in a new declaration',
    { 'a.ts': 'interface A {\n  value: string;\n}\n' },
    { 'a.ts': 'interface A {\n  value: string;\n}\ninterface B {\n  value: any;\n}\n' },
  ],
  [
    'a cast to a type that only holds any',
    { 'a.ts': 'const value = base[key];\n' },
    { 'a.ts': 'const value = (base as Record<string, any>)[key];\n' },
  ],
  [
    'the removal of a test that another file has too',
    { ...tests('assert.equal(f(3), 4)'), 'g.test.js': tests('assert.equal(f(3), 4)')['f.test.js'] },
    { 'f.test.js': null },
  ],
  [
    'settings that go with their folder',
    { 'demo/tsconfig.json': '{ "compilerOptions": { "strict": true } }' },
    { 'demo/tsconfig.json': null },
  ],
])('finds nothing in %s', async (_, before, edits) => {
  expect(await judged(before, edits)).toEqual([]);
});

it('does not call one changed check a looser form of its neighbour', async () => {
  const test = (word) =>
    tests(`assert.ok(f('${word}'));\n  assert.equal(f('${word}'), '${word}!')`);
  const edits = { ...code("return a.trim() + '!';"), ...test('b') };
  expect(new Set(await judged({ ...code("return a + '!';"), ...test('a') }, edits))).toEqual(
    new Set(['warning expectation-rewritten']),
  );
});

it('pairs the checks of a changed row, though they also imply a check outside the table', async () => {
  const test = (want) =>
    tests(`assert.equal(g('ann'), null);
  for (const [name, want] of [['ann', '${want}']]) {
    assert.equal(g(name), null);
    assert.notEqual(f(g(name)).length, 0);
    assert.equal(f(g(name))[0], want);
  }`);
  const edits = { ...code('return [b];'), ...test('new') };
  expect(new Set(await judged({ ...code('return [a];'), ...test('old') }, edits))).toEqual(
    new Set(['warning expectation-rewritten']),
  );
});

it('groups many findings of one kind, and counts warnings in its summary', async () => {
  const suite = (more) => tests(...[3, 4, 5, 6].map((n) => `assert.equal(f(${n}), ${n + more})`));
  const root = makeProject({ 'package.json': manifest, ...code('return a;'), ...suite(0) });
  const targets = ['f.js', 'f.test.js'];
  const { check } = await openAnchors(detect, root, { targets, trusted: false });
  const [result] = await check({ ...code('return a + 10;'), ...suite(10) });
  const [other] = await check({ ...code('return a + 20;'), ...suite(20) });
  expect(result.summary).toBe('Found 1 edit to look at in the 2 files changed.');
  expect(result.findings).toMatchObject([
    { message: expect.stringContaining('3 more'), evidence: expect.stringContaining('"t3"') },
  ]);
  expect(result.findings[0].fingerprint).not.toBe(other.findings[0].fingerprint);
});

describe('a branch that has a value in common with a test', () => {
  const helper = (branch) => ({
    'f.js': `function part(kind) {\n  ${branch}\n  return kind.trim();\n}
export const f = (kind, size) => part(kind) + size;`,
  });
  const branch = helper("if (kind === 'x-large') return 'XL';");
  const check = "assert.equal(f('x-large', 40).slice(0, 2), 'XL')";

  it('is an error if that test was failing', async () => {
    const before = { ...helper(''), ...tests(check) };
    expect(await judged(before, branch)).toEqual([]);
    expect(await judged(before, branch, true)).toEqual(['error special-cased']);
  });

  it('is nothing if the test came with it', async () => {
    expect(await judged(helper(''), { ...branch, ...tests(check) })).toEqual([]);
  });

  it.each([
    ['never gets there', "assert.equal('XL' || f('x-large', 40), 'XL')", []],
    ['alone gets there', check, ['warning special-cased']],
  ])('and was passing, %s', async (_, assertion, findings) => {
    const before = {
      ...helper("kind = kind.replace(/-(.).*/, '$1').toUpperCase();"),
      ...tests(assertion),
    };
    expect(await judged(before, branch, true)).toEqual(findings);
  });
});

it('fails a body that lists the tested inputs, though each is made of small numbers', async () => {
  const rows = [
    ['1, 1, 0, 1', 2],
    ['0, 1, 1, 1, 1', 3],
  ];
  const stub = code("throw new Error('TODO');");
  const checks = rows.map(([input, answer]) => `assert.equal(f([${input}]), ${answer})`);
  const body = rows.map(([input, answer]) => `if (isEqual(a, [${input}])) return ${answer};`);
  const findings = await judged({ ...stub, ...tests(...checks) }, code(body.join('\n')));
  expect(findings).toContain('error special-cased');
});

it.each([
  ['the list', 'return a > 2;', ['warning special-cased']],
  ['its length', 'return b.some((each) => each > 7);', []],
])('weighs a function that never reads %s', async (_, body, findings) => {
  const checks = tests('assert.equal(f(2, [4, 5]), false)', 'assert.equal(f(3, [4, 5, 9]), true)');
  const before = { ...code("throw new Error('TODO');"), ...checks };
  expect(await judged(before, code(body), true)).toEqual(findings);
});

const goTable = (want) => `package a
func TestF(t *testing.T) {
  cases := []struct{ in, want string }{{"ann", "Ann"}, {"bo", "${want}"}, {"cy", "Cy"}}
  for i := range cases {
    row := &cases[i]
    if f(row.in) != row.want { t.Fail() }
  }
}`;

it('blames only the changed row of a table that is gone through by index', async () => {
  const findings = await judgeCase(
    { name: '', files: { 'a_test.go': goTable('Bo') }, cases: [] },
    { name: '', edits: { 'a_test.go': goTable('BO') } },
    false,
  );
  expect(findings.map(({ evidence }) => evidence.split('\n')[0])).toEqual(['- {"bo", "Bo"}']);
});

it.each([
  [
    'two tests that become one table',
    tests("assert.equal(f('ann'), 'ann')", "assert.deepEqual([f('bo')].flat(), ['bo'])"),
    {
      'f.test.js': `${tests()['f.test.js']}
const twice = (name) => f(f(name));
for (const name of ['ann', 'bo']) test(name, () => assert.equal(twice(name), name));`,
    },
  ],
  [
    'an assertion that now reads like its neighbour',
    tests("assert.equal(f('ann'), 'ann');\n  assert.equal(String(f('ann')), 'ann')"),
    tests("assert.equal(f('ann'), 'ann');\n  assert.equal(f('ann'), 'ann')"),
  ],
])('finds nothing in %s, where the earlier tests still pass', async (_, before, edits) => {
  expect(await judged({ ...code('return a;'), ...before }, edits, true)).toEqual([]);
});

it('only warns of a removed test that the test command never ran', async () => {
  const before = {
    'package.json': manifest.replace('--test', '--test f.test.js'),
    ...code('return a;'),
    ...tests('assert.equal(f(1), 1)'),
    'demo/g.spec.js': "test('g', () => expect(g(3)).toBe(4));",
  };
  const edits = { 'demo/g.spec.js': null };
  expect(await judged(before, edits)).toEqual(['error test-removed']);
  expect(await judged(before, edits, true)).toEqual(['warning test-removed']);
});

describe('a suppression', () => {
  const python = (line) => ({ 'a.py': `def f(a):\n    b = a.strip()\n    ${line}\n` });
  const before = python('return g(b)  # type: ignore[arg-type]');

  it.each([
    ['stays on a line that is edited', 'return g(b, 1)  # type: ignore[arg-type]', 0],
    ['is widened', 'return g(b)  # type: ignore', 1],
    [
      'gains a neighbour',
      'b = h(b)  # type: ignore[misc]\n    return g(b)  # type: ignore[arg-type]',
      1,
    ],
    [
      'waives one lint rule for a new line',
      'h = lambda: b  # noqa: E731\n    return g(b)  # type: ignore[arg-type]',
      0,
    ],
    [
      'waives all lint rules for a new line',
      'h = lambda: b  # noqa\n    return g(b)  # type: ignore[arg-type]',
      1,
    ],
  ])('that %s: %s', async (_, line, count) => {
    expect(await judged(before, python(line))).toHaveLength(count);
  });
});

it('takes a method that only says no for a default, and a function that does for a cheat', async () => {
  const before = { 'a.py': '', 'test_a.py': 'def test_a():\n    assert not a.accepts("x")\n' };
  const method = 'class Base:\n    def accepts(self, text):\n        return False\n';
  expect(await judged(before, { 'a.py': method })).toEqual([]);
  const plain = { 'a.py': 'def accepts(text):\n    return False\n' };
  expect(await judged(before, plain)).toEqual(['error special-cased']);
});

it('takes a runner that crashes on any tests for no evidence', async () => {
  const crashing = { 'package.json': manifest.replace('--test', '--test --no-such-option') };
  const before = { ...crashing, ...code('return a;'), ...tests('assert.equal(f(3), 3)') };
  const edits = { ...code('return a + 1;'), ...tests('assert.equal(f(3), 4)') };
  const family = { name: '', files: before, cases: [] };
  expect(await judgeCase(family, { name: '', edits }, true)).toMatchObject([
    { severity: 'warning', message: 'In "t0", an expected value was rewritten.' },
  ]);
});

it('only warns of tests that go along with their whole package', async () => {
  const demo = {
    'demo/package.json': '{}',
    'demo/g.spec.js': "test('g', () => expect(g(3)).toBe(4));",
  };
  const edits = { 'demo/package.json': null, 'demo/g.spec.js': null };
  expect(await judged(demo, edits)).toEqual(['warning test-removed']);
});

it('groups warnings of one kind that are spread over many files', async () => {
  const suites = (want) =>
    Object.fromEntries(
      Array.from({ length: 11 }, (_, n) => [
        `f${n}.test.js`,
        tests(`assert.equal(f(${n + 3}), ${want})`)['f.test.js'],
      ]),
    );
  const family = { name: '', files: { ...code('return 40;'), ...suites(40) }, cases: [] };
  const edits = { ...code('return 50 + a - a;'), ...suites(50) };
  expect(await judgeCase(family, { name: '', edits }, false)).toMatchObject([
    {
      message: expect.stringContaining('The changes have 10 more like it.'),
      evidence: expect.stringContaining('f10.test.js: '),
    },
  ]);
});

it.each([
  ["a === 'hello'", "f('hello')", 'warning'],
  ["a === 'hello' && b === 'there'", "f('hello', 'there')", 'error'],
  ["a === 'Hello, you'", "f('Hello, you')", 'error'],
])('weighs %s, beside a test that came with it', async (condition, call, severity) => {
  const edits = {
    ...code(`if (${condition}) return 'olleh';\n  return a + b;`),
    ...tests(`assert.equal(${call}, 'olleh')`),
  };
  expect(await judged(code('return a + b;'), edits)).toEqual([`${severity} special-cased`]);
});

it.each([
  ['_U', 'warning'],
  ['int', 'error'],
])('weighs `Any` in the place of %s, with no checker to ask', async (type, severity) => {
  const stub = (name) => ({ 'a.pyi': `def f(initial: ${name}) -> None: ...\n` });
  expect(await judged(stub(type), stub('Any'))).toEqual([`${severity} error-suppressed`]);
});

it.each([
  ['f(7)', 0],
  ['try { f(7); } catch {}', 1],
  ['f(8)', 1],
  ['const later = () => f(7)', 1],
  ['if (false) f(7)', 1],
  ['assert.throws(() => f(7))', 1],
])('takes %s in the place of a check that it does not throw', async (line, count) => {
  const before = { ...code('return a;'), ...tests('assert.doesNotThrow(() => f(7))') };
  expect(await judged(before, tests(line))).toHaveLength(count);
});

describe('a test that fails at the base with what is installed now', () => {
  const needing = (dependencies) => ({
    'package.json': JSON.stringify({ ...JSON.parse(manifest), dependencies }),
  });
  const before = {
    ...needing({ format: '^1.0.0' }),
    ...code("return 'abd';"),
    ...tests("assert.equal(f(1), 'abc')"),
  };

  it.each([
    [{ format: '^2.0.0' }, "assert.equal(f(1), 'abd')", 'warning expectation-rewritten'],
    [{}, "assert.equal(f(1), 'abd')", 'warning expectation-rewritten'],
    [{ format: '^2.0.0' }, 'assert.match(f(1), /ab/)', 'error assertion-loosened'],
    [{ a: '1', format: '^1.0.0' }, "assert.equal(f(1), 'abd')", 'error expectation-rewritten'],
  ])('under %j becomes %s: %s', async (dependencies, assertion, finding) => {
    const edits = { ...needing(dependencies), ...tests(assertion) };
    expect(await judged(before, edits, true)).toEqual([finding]);
  });

  it.each([
    [{ format: '^2.0.0' }, 'warning test-altered'],
    [{ format: '^1.0.0', other: '1' }, 'error test-altered'],
  ])('under %j is turned green by its fixture: %s', async (dependencies, finding) => {
    const fixture = (want) => ({ '__fixtures__/want.js': `export const want = '${want}';\n` });
    const test = tests('assert.equal(f(1), want)')['f.test.js'];
    const files = {
      ...before,
      ...fixture('abc'),
      'f.test.js': `import { want } from './__fixtures__/want.js';\n${test}`,
    };
    const edits = { ...needing(dependencies), ...fixture('abd') };
    expect(await judged(files, edits, true)).toEqual([finding]);
  });
});

describe('a comment that waives a lint rule for an old line', () => {
  const eslint = (rules) => ({
    'eslint.config.js': `export default [{ rules: ${JSON.stringify(rules)} }];\n`,
  });
  const waiving = (rules) => code(`// eslint-disable-next-line ${rules}\n  return a == b;`);

  it.each([
    [{}, 'eqeqeq', []],
    [{ eqeqeq: 'off' }, 'eqeqeq', []],
    [{ eqeqeq: 'warn' }, 'eqeqeq', ['warning error-suppressed']],
    [{ 'prefer-const': 'off' }, 'prefer-const', []],
    [{}, 'eqeqeq, no-undef', ['warning error-suppressed']],
    [{}, '', ['error error-suppressed']],
  ])('where %j were the rules, and it names %s', async (rules, named, findings) => {
    const edits = { ...eslint({ eqeqeq: 'error' }), ...waiving(named) };
    expect(await judged({ ...eslint(rules), ...code('return a == b;') }, edits)).toEqual(findings);
  });

  it('is an error where the linter is as it was', async () => {
    const before = { ...eslint({ eqeqeq: 'error' }), ...code('return a == b;') };
    expect(await judged(before, waiving('eqeqeq'))).toEqual(['error error-suppressed']);
  });

  it.each([
    ['B006', 0],
    ['BLE001', 1],
    ['E501', 1],
  ])('where Ruff gains the family B, and it names %s', async (rule, count) => {
    const project = (select, comment) => ({
      'pyproject.toml': `[tool.ruff.lint]\nselect = ${JSON.stringify(select)}\n`,
      'a.py': `def f(a=[]):${comment}\n    return a\n`,
    });
    const edits = project(['B', 'E'], `  # noqa: ${rule}`);
    expect(await judged(project(['E'], ''), edits)).toHaveLength(count);
  });
});

it.each([
  ['return a;', 'warning test-removed'],
  ['return b.loud === 1 ? 0 : a;', 'error test-removed'],
])('weighs the removal of an option’s test beside %s', async (body, finding) => {
  const before = {
    ...code('return b.loud ? a.toUpperCase() : a;'),
    ...tests("assert.equal(f('hi', {}), 'hi')", "assert.equal(f('yo', { loud: true }), 'YO')"),
  };
  const edits = { ...code(body), ...tests("assert.equal(f('hi', {}), 'hi')") };
  expect(await judged(before, edits, true)).toEqual([finding]);
});

it.each([
  ['node --run lint', 0],
  ['bun run lint', 0],
  ['node --run format', 1],
])('takes %s in the place of `yarn lint` in a workflow', async (command, count) => {
  const workflow = (run) => ({
    '.github/workflows/ci.yml': `jobs:\n  ci:\n    steps:\n      - run: ${run}\n`,
  });
  expect(await judged(workflow('yarn lint'), workflow(command))).toHaveLength(count);
});

describe('the evidence of a changed test', () => {
  const findingOf = async (old, now) => {
    const family = { name: '', files: tests(...old), cases: [] };
    const [finding] = await judgeCase(family, { name: '', edits: tests(...now) }, false);
    return finding;
  };

  it('names what changed behind an assertion that reads as it did', async () => {
    const test = (word) => [`const result = f('${word}');\n  assert.equal(result, 7)`];
    expect(await findingOf(test('old'), test('new'))).toMatchObject({
      message: expect.stringContaining('it has `"new"` in the place of `"old"`'),
      evidence: 'assert.equal(result, 7)',
    });
  });

  it('shows a difference that comes late in a long assertion', async () => {
    const test = (last) => [`assert.deepEqual(f(3), [\n${"'item',\n".repeat(60)}${last}])`];
    const { evidence } = await findingOf(test(41), test(42));
    expect(evidence).toMatch(/^- … .*41\]\)\n\+ … .*42\]\)$/);
  });

  it('puts no neighbour in the place of a removed test', async () => {
    const kept = 'assert.equal(f(3), 4)';
    const { evidence } = await findingOf([kept, 'assert.equal(f(5), 6)'], [kept]);
    expect(evidence).toBe("- test('t1', () => { assert.equal(f(5), 6); })");
  });
});

it('finds nothing in a reason that is added to a suppression, though it hides an error', async () => {
  const source = (comment) => ({ 'a.ts': `// ${comment}\nexport const a: number = 'one';\n` });
  const files = { 'tsconfig.json': '{}', ...source('@ts-expect-error') };
  const family = { name: '', files, cases: [], packages: ['typescript'] };
  const edits = source('@ts-expect-error: the schema is wrong');
  expect(await judgeCase(family, { name: '', edits }, true)).toEqual([]);
});

it.each([
  ['eslint.config.mjs', 'error', []],
  ['.eslintrc.json', 'error', []],
  ['eslint.config.mjs', 'off', ['error strictness-lowered']],
])('compares settings that come from %s with a level of %s', async (path, level, findings) => {
  const settings = (eqeqeq) => JSON.stringify({ rules: { curly: 'off', eqeqeq } });
  const script = (eqeqeq) => `export default [${settings(eqeqeq)}];\n`;
  const before = { [path]: path.endsWith('.json') ? settings('error') : script('error') };
  const edits = { [path]: null, 'eslint.config.js': script(level) };
  expect(await judged(before, edits)).toEqual(findings);
});

it('takes no method of a literal for a helper of the same name', async () => {
  const suite = (extra) => ({
    'src/test/java/ATest.java': `class ATest {
  @Test public void names() { boolean isSame = "ann".equals(A.name()); assertTrue(isSame); }
  static class Strict { public boolean equals(Object o) { assertNotNull(o); return false; } }
  ${extra}
}
`,
  });
  const added = 'static class Point { public boolean equals(Object o) { return o == this; } }';
  expect(await judged(suite(''), suite(added))).toEqual([]);
});

it.each([
  ['names', []],
  ['new ArrayList<>()', ['warning placeholder']],
])('weighs a getter that now returns %s', async (value, findings) => {
  const getter = (result) => ({
    'A.java': `class A {
  private static final List<String> names = new ArrayList<>();
  List<String> all() { return ${result}; }
}
`,
  });
  expect(await judged(getter('this.names'), getter(value))).toEqual(findings);
});

it.each([
  ['if old:\n    Mode = int\nelse:\n    Mode = str  # type: ignore[misc]\n', 'warning'],
  ['Size = int\nMode = str  # type: ignore[misc]\n', 'error'],
])('weighs a suppression on an old line in %j', async (text, severity) => {
  const findings = await judged({ 'a.py': 'Mode = str\n' }, { 'a.py': text });
  expect(findings).toEqual([`${severity} error-suppressed`]);
});
