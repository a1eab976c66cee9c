import { memoize } from '../../../support/memoize';
import type { SourceFile } from '../../../syntax/source-file';
import type { TestCheck } from '../../../syntax/tests/checks';
import { testsOf, type TestCase } from '../../../syntax/tests/test-cases';
import { moduleNameOf } from '../../../testing/test-files';
import type { CodeChange, Surroundings } from '../changes';
import { refTo, type TestRef } from '../suspicion';

/** A call that a test makes and the answer that it wants, as bare values. */
export interface Example {
  test: string;
  ref: TestRef;
  calls: string[];
  inputs: string[];
  outputs: string[];
  /** Both, each value once. A row of a table does not say which of its values is which. */
  values: string[];
}

/** Values that honest code singles out all the time, as base cases and guards. */
export function isBoundary(value: string): boolean {
  return /^(?:-?1|0|2|true|false|null|undefined|"\W?)$/.test(value);
}

/** A string of numbers, such as `"[1,2,3]"` or `"2+3"`, stands for those numbers. */
export function atomsOf(literals: readonly string[]): string[] {
  return literals.flatMap((literal) => {
    const numbers = /^"[^a-z]*$/i.test(literal) && literal.match(/(?<!\d)-?\d+(?:\.\d+)?/g);
    if (numbers) return numbers.map((digits) => String(Number(digits)));
    return literal.toLowerCase();
  });
}

/** In a large change, many files ask about the same few tests. */
const known = memoize<Surroundings, [], Record<'around' | 'within', Map<SourceFile, Example[]>>>(
  () => ({ around: new Map(), within: new Map() }),
);

/** The examples in the tests that name the file or one of its functions. */
export async function examplesFor(
  source: SourceFile,
  surroundings: Surroundings,
): Promise<Example[]> {
  const { around, within } = known(surroundings);
  const found = around.get(source);
  if (found) return found;
  const words = [moduleNameOf(source.path), ...source.functions.keys()];
  const files = [...new Set([source, ...(await surroundings.testsMentioning(words))])];
  for (const file of files.filter((each) => !within.has(each))) {
    const tests = testsOf(file);
    const cases = tests.some(({ checks }) => checks.some(takesCases))
      ? await surroundings.casesFor(file)
      : [];
    within.set(
      file,
      tests.flatMap((test) => examplesIn(test, cases)),
    );
  }
  const examples = files.flatMap((file) => within.get(file) ?? []);
  around.set(source, examples);
  return examples;
}

/** It goes through rows that its own file does not hold. */
function takesCases({ expected, row }: TestCheck): boolean {
  return expected.varies && row.length === 0;
}

function examplesIn(test: TestCase, cases: readonly string[][]): Example[] {
  const { fullTitle, checks } = test;
  return checks.flatMap((check) => {
    const { actual, expected, relation, negated } = check;
    const implied = { holds: [String(!negated)], exists: ['null'], throws: ['throws'] };
    const outputs = relation in implied ? implied[relation as keyof typeof implied] : [];
    const rows = takesCases(check) && cases.length > 0 ? cases : [check.row];
    return rows.map((row) => ({
      test: fullTitle,
      ref: refTo(test),
      calls: [...actual.calls, ...actual.names],
      inputs: atomsOf([...actual.literals, ...row]),
      outputs: [...outputs, ...atomsOf([...expected.literals, ...row])],
      values: [...outputs, ...atomsOf([...actual.literals, ...expected.literals, ...row])],
    }));
  });
}

const valuesIn = memoize(
  (file: SourceFile) =>
    new Set(
      testsOf(file).flatMap((test) => examplesIn(test, []).map(({ values }) => values.join())),
    ),
);

/** Whether the changes brought the example, so that it may have been written from the code. */
export function isNewExample({ ref, values }: Example, code: readonly CodeChange[]): boolean {
  const own = code.find(({ after }) => after.path === ref.file);
  const key = values.join();
  return !!own && valuesIn(own.after).has(key) && !valuesIn(own.before).has(key);
}

/** The examples that call any of those functions. */
export function calling(examples: readonly Example[], ...names: (string | undefined)[]): Example[] {
  return examples.filter(({ calls }) => calls.some((name) => names.includes(name)));
}
