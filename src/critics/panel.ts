import type { Judgement, Review, SelfVerdict } from '../trace/reviews';
import type { Answer } from './answer';
import type { Criterion } from './framings';

/** A judge that skips a criterion has not passed it. */
export function judgementsOf(
  judge: string,
  answer: Answer,
  criteria: readonly Criterion[],
): Judgement[] {
  if (answer.criteria.length === 0) {
    const reason = answer.reasons.join(' ');
    return [{ judge, criterion: 'overall', verdict: answer.verdict, reason }];
  }
  return criteria.map(({ name, levels }) => {
    const ruling = answer.criteria.findLast((given) => isSameName(given.name, name));
    const level = levels?.find((known) => isSameName(known.name, ruling?.level ?? ''));
    const byLevel = level && (level.passes ? 'pass' : 'fail');
    const verdict = byLevel ?? ruling?.verdict ?? 'unknown';
    return { judge, criterion: name, verdict, reason: ruling?.reason ?? '', level: level?.name };
  });
}

function isSameName(a: string, b: string): boolean {
  const asNumbers = a.trim() !== '' && b.trim() !== '' && Number(a) === Number(b);
  return asNumbers || a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** One judge's fail on one criterion fails the item. */
export function panelRuling(judgements: Judgement[]): Omit<Review, 'independence'> {
  const having = (verdict: SelfVerdict): Judgement[] =>
    judgements.filter((judgement) => judgement.verdict === verdict);
  const failures = having('fail');
  const unfailed = having('unknown').length > 0 ? 'unknown' : 'pass';
  return {
    verdict: failures.length > 0 ? 'fail' : unfailed,
    reasons: failures.map(({ judge, criterion, reason }) => `${criterion} (${judge}): ${reason}`),
    judgements,
  };
}
