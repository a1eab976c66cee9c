import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, test } from 'vitest';
import { brief, openTypes, tsconfig, typedProject } from './support';

const price = 'export function price(count: number): number {\n  return count * 2;\n}\n';
const textPrice = 'export function price(count: number): string {\n  return `${count}`;\n}\n';
const cartFrom = (from: string) =>
  `import { price } from '${from}';\nexport const total: number = price(2);\n`;

function link(root: string, folder: string, name: string) {
  mkdirSync(join(root, 'node_modules/@shop'), { recursive: true });
  symlinkSync(join(root, folder), join(root, 'node_modules', name), 'junction');
}

const listing = (root: string) =>
  globSync('**', { cwd: root, dot: true, followSymbolicLinks: false }).sort();

describe.each([
  ['5, warm', 'typescript-5', true],
  ['6, warm', 'typescript', true],
  ['5, cold', 'typescript-5', false],
  ['7', 'typescript-7', true],
])('TypeScript %s', (_name, compiler, warm) => {
  /** A warm compiler needs no copy, so this shows that it did not fall back to `tsc`. */
  const noCopy = { with: () => Promise.reject(new Error('fell back')), dispose: async () => {} };
  const scratch = warm && compiler !== 'typescript-7' ? { scratch: noCopy } : {};

  test('judges one candidate after another', async () => {
    const files = { 'price.ts': price, 'cart.ts': cartFrom('./price') };
    const check = await openTypes(typedProject(files, compiler, warm), {
      targets: ['price.ts'],
      ...scratch,
    });
    expect(await check()).toMatchObject({ status: 'pass', findings: [] });

    const broken = await check({ 'price.ts': textPrice });
    expect(brief(broken.findings)).toEqual(['cart.ts:2 type-mismatch introduced']);
    expect(broken.findings[0].evidence).toBe(
      "cart.ts(2,14): error TS2322: Type 'string' is not assignable to type 'number'.",
    );

    const unparsed = await check({ 'price.ts': `${price}const = ;` });
    expect(unparsed.findings[0].category).toBe('syntax');
    expect(unparsed.summary).toContain('stopped before');

    const text = `${price}/* é😀 */ missing;`;
    const [finding] = (await check({ 'price.ts': text })).findings;
    expect(text.slice(finding.start, finding.end)).toBe('missing');
  });

  test.runIf(scratch.scratch)(
    'rechecks importers when a first change alters only an inferred type',
    async () => {
      const inferred = (value: string) => `export const price = (count: number) => ${value};\n`;
      const files = { 'price.ts': inferred('count'), 'cart.ts': cartFrom('./price') };
      const check = await openTypes(typedProject(files, compiler, warm), {
        targets: ['price.ts'],
        ...scratch,
      });
      const { findings } = await check({ 'price.ts': inferred('`${count}`') });
      expect(brief(findings)).toEqual(['cart.ts:2 type-mismatch introduced']);
    },
  );

  test.runIf(warm)('rechecks what sees a change that declarations hide', async () => {
    const box = (type: string, body = '') =>
      `export class Box {\n  private n!: ${type};\n  open(): void {${body}}\n}\n`;
    const files = {
      'box.ts': box('number'),
      'crate.ts':
        "import { Box } from './box';\nexport class Crate {\n  private n = new Box()['n'];\n}\n",
      'use.ts': "import { Crate } from './crate';\nnew Crate()['n'].toFixed();\nlimit;\n",
      'limit.ts': 'declare const limit: number;\n',
    };
    const check = await openTypes(typedProject(files, compiler, warm), {
      targets: ['box.ts'],
      ...scratch,
    });
    const errors = async (state) => (await check(state)).findings.map((f) => `${f.file}:${f.line}`);
    for (const body of ['1;', '2;']) {
      expect(await errors({ 'box.ts': box('string') })).toEqual(['use.ts:2']);
      expect(await errors({ 'box.ts': box('number', body) })).toEqual([]);
    }
    await check({ 'box.ts': box('string', 'const = ;') });
    expect(await errors({ 'box.ts': box('string') })).toEqual(['use.ts:2']);
    expect(await errors({ 'limit.ts': `export ${files['limit.ts']}` })).toEqual(['use.ts:3']);
  });

  test('builds references, and writes nothing into the project', async () => {
    const built = { composite: true, outDir: 'dist', rootDir: 'src' };
    const buildInfo = { tsBuildInfoFile: '../node_modules/.tmp/app.tsbuildinfo' };
    const root = typedProject(
      {
        'tsconfig.json': JSON.stringify({ files: [], references: [{ path: 'app' }] }),
        'lib/package.json': JSON.stringify({ name: '@shop/lib', types: 'dist/price.d.ts' }),
        'lib/tsconfig.json': tsconfig(built),
        'lib/src/price.ts': price,
        'app/tsconfig.json': tsconfig(
          { ...built, ...buildInfo },
          { references: [{ path: '../lib' }] },
        ),
        'app/src/cart.ts': cartFrom('@shop/lib'),
      },
      compiler,
      warm,
    );
    link(root, 'lib', '@shop/lib');
    const before = listing(root);
    const check = await openTypes(root, { targets: ['lib/src/price.ts'], ...scratch });
    expect(await check()).toMatchObject({ status: 'pass', excused: [] });
    const { findings } = await check({ 'lib/src/price.ts': textPrice });
    expect(brief(findings)).toEqual(['app/src/cart.ts:2 type-mismatch introduced']);
    expect(listing(root)).toEqual(before);
  });

  test('follows a workspace link to the candidate, not to the file on disk', async () => {
    const root = typedProject(
      {
        'tsconfig.json': tsconfig({}, { include: ['lib'] }),
        'lib/package.json': JSON.stringify({ name: '@shop/lib', types: 'price.ts' }),
        'lib/price.ts': price,
        'app/tsconfig.json': tsconfig(),
        'app/cart.ts': cartFrom('@shop/lib'),
      },
      compiler,
      warm,
    );
    link(root, 'lib', '@shop/lib');
    const check = await openTypes(root, { targets: ['lib/price.ts'], ...scratch });
    const { findings } = await check({ 'lib/price.ts': textPrice });
    expect(brief(findings)).toEqual(['app/cart.ts:2 type-mismatch introduced']);
  });
});
