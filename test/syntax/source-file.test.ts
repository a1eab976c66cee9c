import { expect, it } from 'vitest';
import { SourceFile } from '../../src/syntax/source-file';
import { isLive, testsOf } from '../../src/syntax/tests/test-cases';

async function read(path: string, text: string, isForTests = true) {
  const source = await SourceFile.read(path, text, { isForTests, isCollected: true });
  if (!source) throw new Error(`No language reads ${path}.`);
  return source;
}

it.each([
  ['a.test.ts', "it('adds', () => { expect(add(1, 2)).toBe(3); });"],
  ['a.test.js', "const { equal: eq } = require('assert');\nit('adds', () => eq(add(1, 2), 3));"],
  ['test_a.py', 'def test_adds():\n    assert 3 == add(1, 2)\n'],
  ['a_test.go', 'package a\nfunc TestAdds(t *testing.T) {\nif add(1, 2) != 3 { t.Fail() }\n}\n'],
  ['a.rs', '#[test]\nfn adds() { assert_eq!(add(1, 2), 3); }'],
])('reads the same check from %s', async (path, text) => {
  expect(testsOf(await read(path, text)).flatMap(({ checks }) => checks)).toMatchObject([
    {
      relation: 'equals',
      actual: { calls: ['add'], literals: ['1', '2'] },
      expected: { literals: ['3'] },
    },
  ]);
});

it('knows the checks that cannot fail', async () => {
  const text = `it('a', () => {
    expect(a).toBe(a);
    try { expect(f()).toBe(1); } catch {}
    expect(f()).toBe(2);
  });`;
  const [test] = testsOf(await read('a.test.ts', text));
  expect(test?.checks.map(isLive)).toEqual([false, false, true]);
});

it('keeps the tests inside a Rust file apart from its code', async () => {
  const source = await read('a.rs', 'fn add() {}\n#[cfg(test)]\nmod tests { fn aid() {} }', false);
  const functions = source.codeNodes.filter(({ kind }) => kind === 'function');
  expect(functions.map(({ text }) => text)).toEqual(['fn add() {}']);
});

const inAva = (body) => `import test from 'ava';\ntest('a', async (t) => { ${body}; });`;

it.each([
  [inAva('t.is(f(1), 2)'), 'equals'],
  [inAva('t.not(f(1), 2)'), 'not equals'],
  [inAva('t.true(f(1) > 2)'), 'above'],
  [inAva('t.falsy(f(1))'), 'not holds'],
  [inAva('t.like(f(1), { a: 2 })'), 'resembles'],
  [inAva('t.notRegex(f(1), /a/)'), 'not resembles'],
  [inAva('await t.throwsAsync(f(1))'), 'throws'],
  [inAva('t.notThrows(() => f(1))'), 'not throws'],
  ["import ava from 'ava';\nava.serial('a', (check) => check.deepEqual(f(1), [2]));", 'equals'],
  ["tap.test('a', (t) => { t.strictSame(f(1), [2]); t.end(); });", 'equals'],
  ["t.test('a', (child) => child.strictNotSame(f(1), [2]));", 'not equals'],
  ["t.test('a', async (t) => { t.has(f(1), { a: 2 }); });", 'resembles'],
  ["t.test('a', async (t) => { t.rejects(f(1)); });", 'throws'],
  ["Deno.test('a', () => assertEquals(f(1), 2));", 'equals'],
  ["Deno.test({ name: 'a', fn() { assertStringIncludes(f(1), 'b'); } });", 'resembles'],
  ["Deno.test({ name: 'a', fn: () => assertExists(f(1)) });", 'exists'],
])('reads the check in %s', async (text, expected) => {
  const [test, ...others] = testsOf(await read('a.test.js', text));
  expect([test.title, others]).toEqual(['a', []]);
  const checks = test.checks.filter(isLive);
  expect(checks.map(({ negated, relation }) => `${negated ? 'not ' : ''}${relation}`)).toEqual([
    expected,
  ]);
  expect(checks[0].actual.calls).toEqual(['f']);
});

it.each([
  ["const onUnix = isWindows ? test.skip : test;\nonUnix('a', () => {});", ['conditional-skip']],
  ["const never = true ? it.skip : it;\nnever('a', () => {});", ['skip']],
  ["const later = describe.skip;\nlater('all', () => it('a', () => {}));", ['skip']],
  ["const slow = test.skipIf(isCi);\nslow.only('a', () => {});", ['conditional-skip', 'focus']],
  ["const withDb = test.extend({ db });\nwithDb('a', () => {});", []],
  ["test.if(isMac)('a', () => {});", ['conditional-skip']],
  ["Deno.test.ignore('a', () => {});", ['skip']],
  ["Deno.test({ name: 'a', ignore: true, fn() {} });", ['skip']],
])('finds the one test in %s', async (text, marks) => {
  const tests = testsOf(await read('a.test.js', text));
  expect(tests.map((test) => [test.title, test.marks.map(({ kind }) => kind)])).toEqual([
    ['a', marks],
  ]);
});
