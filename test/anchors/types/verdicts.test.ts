import fc from 'fast-check';
import { expect, test } from 'vitest';
import { detect } from '../../../src/anchors/types/types-anchor';
import { formatDiagnostic, parseTscOutput } from '../../../src/anchors/types/tsc-output';
import { openAnchors, overlayOf } from '../../support/anchors';
import { makeProject, writeFiles } from '../../support/project';
import { brief, openTypes, tsconfig, typedProject } from './support';

const good = 'export const a: number = 1;\n';
const bad = "export const a: number = 'one';\n";
const targets = ['a.ts'];

test('an old error counts in the target and is excused elsewhere', async () => {
  const check = await openTypes(typedProject({ 'a.ts': bad, 'b.ts': bad }), { targets });
  const first = await check();
  expect(brief(first.findings)).toEqual(['a.ts:1 type-mismatch pre-existing']);
  const moved = await check({ 'a.ts': `\n\n${bad}` });
  expect(moved.findings[0]).toMatchObject({ line: 3, fingerprint: first.findings[0].fingerprint });
  const repaired = await check({ 'a.ts': good });
  expect(repaired.status).toBe('pass');
  expect(brief(repaired.excused)).toEqual(['b.ts:1 type-mismatch pre-existing']);
  expect(brief(repaired.fixed)).toEqual(['a.ts:1 type-mismatch fixed']);
  expect(await check({ 'a.ts': `// @ts-nocheck\n${bad}` })).toMatchObject({
    status: 'unchecked',
    fixed: [],
  });
  expect(await check({ 'a.ts': `${bad}(` })).toMatchObject({ status: 'fail', fixed: [] });
});

test('repairing the syntax is not blamed for the old errors that it uncovers', async () => {
  const check = await openTypes(typedProject({ 'a.ts': `${good}(`, 'b.ts': bad }), { targets });
  expect(await check({ 'a.ts': good })).toMatchObject({ status: 'pass', findings: [] });
});

test.each([
  ['a syntax error elsewhere', { 'b.ts': '(' }, 'unchecked'],
  ['missing type packages', { 'tsconfig.json': tsconfig({ types: ['absent'] }) }, 'unchecked'],
  [
    'an excluded target',
    { 'b.ts': good, 'tsconfig.json': tsconfig({}, { files: ['b.ts'] }) },
    'left-out',
  ],
  ['noCheck', { 'tsconfig.json': tsconfig({ noCheck: true }) }, 'left-out'],
])('%s is no pass', async (_name, files, status) => {
  const check = await openTypes(typedProject({ 'a.ts': bad, ...files }), { targets });
  expect((await check()).status).toBe(status);
});

test('a deleted file is blamed for the imports that it breaks', async () => {
  const root = typedProject({ 'b.ts': "export { a } from './a';\n" });
  const check = await openTypes(root, { targets, start: overlayOf({ 'a.ts': good }) });
  expect(brief((await check()).findings)).toEqual(['b.ts:1 missing-module introduced']);
});

test.each([
  ['declared', { devDependencies: { '@shop/tax': '1' } }, {}, 'unchecked'],
  ['declared nowhere', {}, {}, 'fail'],
  [
    'declared, beside an error elsewhere',
    { dependencies: { '@shop/tax': '1' } },
    { 'b.ts': bad },
    'fail',
  ],
])('a package that is not installed, and %s', async (_name, manifest, more, status) => {
  const root = typedProject({ 'a.ts': good, 'package.json': JSON.stringify(manifest) });
  const check = await openTypes(root, { targets: ['a.ts', 'b.ts'] });
  const result = await check({ 'a.ts': "export { a } from '@shop/tax/rates';\n", ...more });
  expect(result.status).toBe(status);
});

test.each([
  ['was never built', {}, 'unchecked'],
  ['was built without that entry', { 'node_modules/tax/dist/other.js': '' }, 'fail'],
])('a package that %s', async (_name, built, status) => {
  const root = typedProject({
    'a.ts': good,
    'package.json': JSON.stringify({ dependencies: { tax: 'workspace:*' } }),
    'node_modules/tax/package.json': JSON.stringify({ main: 'dist/index.js' }),
    ...built,
  });
  const check = await openTypes(root, { targets: ['a.ts'] });
  expect((await check({ 'a.ts': "export { a } from 'tax';\n" })).status).toBe(status);
});

test('the warm compiler sees files change on disk', async () => {
  const text = "import { a as b } from './b';\nexport const a: number = b;\n";
  const root = typedProject({ 'a.ts': text, 'b.ts': good });
  const check = await openTypes(root, { targets });
  expect((await check()).status).toBe('pass');
  writeFiles(root, { 'b.ts': "export const a = 'text';\n" });
  expect((await check({ 'a.ts': `${text}\n` })).status).toBe('fail');
});

test('without TypeScript, or without trust, it says why nothing was checked', async () => {
  const bare = await openTypes(makeProject({ 'tsconfig.json': '{}', 'a.ts': good }), { targets });
  expect(await bare()).toMatchObject({
    status: 'unchecked',
    summary: expect.stringContaining('not installed'),
  });
  const untrusted = await openTypes(typedProject({ 'a.ts': good }), { targets, trusted: false });
  expect(await untrusted()).toMatchObject({
    status: 'unchecked',
    summary: expect.stringContaining('not trusted'),
  });
});

test('it does not apply to other languages', async () => {
  const { anchors } = await openAnchors(detect, typedProject({}), { targets: ['a.py'] });
  expect(anchors).toEqual([]);
});

test('any diagnostic survives being printed and read', () => {
  const position = fc.integer({ min: 1, max: 99_999 });
  const file = fc.stringMatching(/^[a-z][a-z ()/]{0,20}\.ts$/);
  const place = fc.record({ file, line: position, column: position });
  const diagnostic = fc.record({ code: position, message: fc.string(), place });
  const survives = fc.property(fc.array(diagnostic), (all) => {
    expect(parseTscOutput(all.map(formatDiagnostic).join('\r\n')).diagnostics).toEqual(all);
  });
  fc.assert(survives, { seed: 1 });
});
