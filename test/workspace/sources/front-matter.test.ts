import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sourcesInFrontMatter } from '../../../src/workspace/sources/front-matter';

test('front matter reads the same with and without the YAML parser', async () => {
  const name = fc.constantFrom(
    'a.md',
    'data/*.csv',
    'true',
    '1.5',
    '*.md',
    '.inf',
    '"b.md"',
    'a.md #c',
    '[a.md]',
  );
  const gap = fc.constantFrom(' ', '\n- ', '\n  - ', '\r\n  - ', '\n', '');
  const entries = fc.array(fc.tuple(gap, name), { minLength: 1, maxLength: 3 });
  const read = (yaml: string) =>
    sourcesInFrontMatter(`---\n${yaml}\n---\n`, 'a').catch(() => 'refused');
  const property = fc.asyncProperty(entries, async (parts) => {
    const yaml = `sources:${parts.flat().join('')}`;
    // Another key makes it go to the parser.
    expect(await read(yaml)).toEqual(await read(`title: x\n${yaml}`));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
