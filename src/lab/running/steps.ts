import { isError } from '../../trace/findings';
import type { Attempt } from '../../trace/run';
import { couldShowAbsence } from '../../trace/summary';
import type { Step } from '../store/records';
import { verdictOf } from './scoring';

/** Each attempt, measured against the latest draft before it. */
export function stepsOf(attempts: readonly Attempt[]): Step[] {
  return attempts.map((attempt, index) => {
    const before = attempts.slice(0, index).findLast(({ text }) => text !== undefined);
    const open = (before?.results ?? [])
      .flatMap(({ findings }) => findings)
      .filter((finding) => isError(finding) && !finding.heldBack);
    const gone = open.filter(({ fingerprint }) => !attempt.fingerprints.includes(fingerprint));
    const hasDraft = attempt.text !== undefined;
    return {
      verdict: hasDraft ? verdictOf(attempt.results) : 'fail',
      categories: attempt.categories,
      errors: hasDraft ? attempt.fingerprints.length : undefined,
      tokens: attempt.tokens,
      open: open.length,
      fixed: couldShowAbsence(attempt) ? gone.length : 0,
    };
  });
}
