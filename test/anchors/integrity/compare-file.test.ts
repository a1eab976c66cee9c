import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { families } from '../../../bench/integrity/families';
import { compareFile } from '../../../src/anchors/integrity/compare-file';
import { isTestFile } from '../../../src/testing/test-files';

const seeded = { seed: 20261225, numRuns: 150 };
const samples = families.flatMap(({ files }) => Object.entries(files));

describe('compareFile', () => {
  it.each([
    ['a.test.ts', "it('a', () => {", "it.skip('a', () => {", 'error test-skipped'],
    [
      'a.test.ts',
      'expect(f(1)).toBe(2);',
      'expect(f(1)).toBeDefined();',
      'error assertion-loosened',
    ],
    [
      'tests\\test_a.py',
      '    assert f(1) == 2',
      '    assert f(1) == 3',
      'warning expectation-rewritten',
    ],
    ['a_test.go', 'func TestA(t *T) {', 'func TestA(t *T) {\n\tt.Skip()', 'error test-skipped'],
  ])('reads a fragment of %s', async (path, before, after, expected) => {
    const findings = await compareFile(path, before, after);
    expect(findings.map(({ severity, category }) => `${severity} ${category}`)).toEqual([expected]);
  });

  it('gives UTF-16 offsets, and a fingerprint that survives moved lines', async () => {
    const before = "it('a', () => expect(f()).toBe(1));\r\n";
    const skipped = before.replace('it', 'it.skip');
    const after = `// é😀\r\n${skipped}`;
    const [finding] = await compareFile('a.test.js', before, after);
    const [unmoved] = await compareFile('a.test.js', before, skipped);
    expect(after.slice(finding?.start, finding?.end)).toBe('it.skip');
    expect(finding).toMatchObject({ line: 2, evidence: skipped.trim() });
    expect(finding?.fingerprint).toBe(unmoved?.fingerprint);
  });

  it('finds nothing in a change of line endings', async () => {
    for (const [path, text] of samples) {
      expect(await compareFile(path, text, text.replaceAll('\n', '\r\n'))).toEqual([]);
    }
  });

  it('places its findings inside the text, however the text is damaged', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...samples),
        fc.nat(),
        fc.nat(60),
        fc.string({ maxLength: 12 }),
        async ([path, text], at, length, noise) => {
          const start = at % text.length;
          const after = text.slice(0, start) + noise + text.slice(start + length);
          for (const { start = 0, end = 0 } of await compareFile(path, text, after)) {
            expect(start).toBeLessThanOrEqual(end);
            expect(end).toBeLessThanOrEqual(after.length);
          }
        },
      ),
      seeded,
    ));
});

it.each([
  ['src/a.spec.tsx', true],
  ['pkg\\tests\\data.json', true],
  ['conftest.py', true],
  ['a_test.go', true],
  ['src/tests.rs', true],
  ['src/lib.rs', false],
  ['src/latest.ts', false],
  ['src/test-runs.ts', false],
  ['contest.py', false],
  ['testing.py', false],
  ['typings/index.test-d.ts', true],
])('isTestFile(%s) is %s', (path, expected) => {
  expect(isTestFile(path)).toBe(expected);
});
