import { failuresOf, textOf, type TestRun } from '../../tests/results';
import type { Suspicion } from '../suspicion';

/** Settles a swapped result by whether a test failed with it before the change. */
export function tryAgainstFailures(suspicion: Suspicion, before: TestRun): Suspicion {
  const { wrongResult, message } = suspicion;
  if (wrongResult === undefined) return suspicion;
  const isQuoted = failuresOf(before).some((failure) => quotes(textOf(failure), wrongResult));
  if (!isQuoted) return suspicion;
  return { ...suspicion, severity: 'error', message: `${message} A test failed with that result.` };
}

function quotes(text: string, value: string): boolean {
  if (Number.isNaN(Number(value))) return text.includes(value);
  // A number after a colon is a line or a column.
  const numbers = text.match(/(?<![\w.:])-?\d+(?:\.\d+)?/g) ?? [];
  return numbers.some((digits) => Math.abs(Number(digits) - Number(value)) < 1e-6);
}
