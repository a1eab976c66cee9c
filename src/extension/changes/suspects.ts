import { posix } from 'node:path';

/** The files that may have broken a test: those that it is named after, or else all of them. */
export function likelySuspects(changed: readonly string[], testFile = ''): string[] {
  const namesakes = changed.filter((path) => subjectOf(path) === subjectOf(testFile));
  return namesakes.length > 0 ? namesakes : [...changed];
}

/** "sum" for sum.ts, sum.test.ts, test_sum.py and sum_test.go. */
function subjectOf(path: string): string {
  const [stem = ''] = posix.basename(path).split('.');
  return stem.replace(/^test_|_test$/, '');
}
