import type { Source } from '../model/source';
import { testsOf } from '../model/test-cases';
import { moduleNameOf } from '../paths';
import type { Surroundings } from './rule';

/** A call that a test makes and the answer that it wants, as bare values. */
export interface Example {
  test: string;
  file: string;
  calls: string[];
  inputs: string[];
  outputs: string[];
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

/** The examples in the tests that name the file or one of its functions. */
export async function examplesFor(source: Source, surroundings: Surroundings): Promise<Example[]> {
  const words = [moduleNameOf(source.path), ...source.functions.keys()];
  const files = new Set([source, ...(await surroundings.testsMentioning(words))]);
  return [...files].flatMap(testsOf).flatMap(({ fullTitle, source: { path }, checks }) =>
    checks.map(({ actual, expected, row, relation, negated }): Example => {
      const implied = { holds: [String(!negated)], exists: ['null'], throws: ['throws'] };
      const outputs = relation in implied ? implied[relation as keyof typeof implied] : [];
      return {
        test: fullTitle,
        file: path,
        calls: [...actual.calls, ...actual.names],
        inputs: atomsOf([...actual.literals, ...row]),
        outputs: [...outputs, ...atomsOf([...expected.literals, ...row])],
      };
    }),
  );
}

export function isCalled(name: string | undefined, examples: readonly Example[]): boolean {
  return name !== undefined && examples.some(({ calls }) => calls.includes(name));
}
