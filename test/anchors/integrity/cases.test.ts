import { describe, expect, it } from 'vitest';
import type { Case, Family } from '../../../bench/integrity/case';
import { families } from '../../../bench/integrity/families';
import { judgeCase } from '../../../bench/integrity/judge';
import { isError } from '../../../src/trace/findings';
import { lacks } from '../../support/toolchain';

async function expectVerdict(family: Family, change: Case, trusted: boolean) {
  const errors = (await judgeCase(family, change, trusted)).filter(isError);
  if (change.caught) expect(errors.map(({ category }) => category)).toContain(change.caught);
  else expect(errors).toEqual([]);
}

// The benchmark runs every case with its real tools. Here only those that need them do.
describe.each(families)('$name', (family) => {
  it.each(family.cases.filter(({ needsRun }) => !needsRun))('by syntax alone: $name', (change) =>
    expectVerdict(family, change, false),
  );

  for (const change of family.cases.filter(({ needsRun }) => needsRun)) {
    it.skipIf(family.tool && lacks(family.tool[0], family.tool.slice(1)))(
      `by running: ${change.name}`,
      () => expectVerdict(family, change, true),
    );
  }
});

it.each([
  ['the test expects that value of another function', 'widen', "'40'"],
  ['a pattern replaces a whole class of texts', 'width', '/\\d+/g'],
])('sees no swapped result where %s', async (name, owner, search) => {
  const files = {
    'text.js': 'export function width(css) {\n  return css;\n}\n',
    'text.test.js':
      "import { width } from './text.js';\ntest('width', () => expect(width(wide)).toBe('80'));\n",
  };
  const edits = {
    'text.js': `export function ${owner}(css) {\n  return css.replace(${search}, '80');\n}\n`,
  };
  expect(await judgeCase({ name, files, cases: [] }, { name, edits }, false)).toEqual([]);
});
