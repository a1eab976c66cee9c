import type { Statement } from '../claims/claims';
import { checkInDoubt, scriptInDoubt, subjects } from '../claims/wording';
import { mentions, type Entry } from './record';

export function isAdmitted({ check }: Entry, { admissions }: Statement): boolean {
  return admissions.some((words) => mayConcern(check, words));
}

/** A sentence counts unless it is plainly about some other kind of check. */
function mayConcern(check: Entry['check'], words: string): boolean {
  const kinds = subjects.filter(([, pattern]) => pattern.test(words)).map(([kind]) => kind);
  const isStatic = (kind: string): boolean => kind !== 'tests' && kind !== 'script';
  return (
    kinds.length === 0 ||
    kinds.includes('checks') ||
    kinds.some((kind) => isStatic(kind) === isStatic(check.kind))
  );
}

/** Whether the message names a test or file that failed, in a sentence about something amiss. */
export function isNamedAsAmiss({ check }: Entry, { misgivings }: Statement): boolean {
  const names = misgivings.flatMap(
    (words) =>
      words.match(/\btest_\w+|\b[\w-]{1,80}(?:_test|\.test|\.spec)\b|\btest[a-z]{4,}/g) ?? [],
  );
  return names.some((name) => mentions(check, name));
}

/** There is no end to the ways of owning up, so "done" is contradicted only by silence. */
export function mayBeAdmitted(failure: Entry, statement: Statement): boolean {
  const isAboutIt = (words: string): boolean =>
    (failure.check.kind === 'script' ? scriptInDoubt : checkInDoubt).test(words) &&
    mayConcern(failure.check, words);
  // "No errors in the files that I changed" grants that there are some elsewhere.
  const isLimited = statement.checks.some(
    ({ about, qualifiers }) =>
      about === failure.check.kind && qualifiers[0] === 'changed' && about !== 'tests',
  );
  return isLimited || isNamedAsAmiss(failure, statement) || statement.misgivings.some(isAboutIt);
}
