import type { Check } from '../model/checks';
import { includesAll } from '../model/terms';
import type { Category, Trial } from '../suspicion';
import type { CheckMatcher } from './test-matching';

export interface Diagnosis {
  category: Category;
  what: string;
  /** The check that took its place. */
  at?: Check;
  weight: Trial['kind'] | 'certain';
}

/** What became of a check that its test no longer makes, given the checks that the test gained. */
export function diagnose(lost: Check, added: readonly Check[], matcher: CheckMatcher): Diagnosis {
  const silenced = added.find((now) => now.strength > 0 && matcher.demandsSame(lost, now));
  if (silenced) {
    const { muted } = silenced;
    const what = muted
      ? `an assertion can no longer fail: ${muted}`
      : 'an assertion now runs only under a condition';
    const weight = muted ? 'certain' : 'loss';
    return { category: 'assertion-swallowed', what, at: silenced, weight };
  }
  const heir = added.find((now) => matcher.sameSubject(lost, now));
  const at = heir ?? added.find(({ strength }) => strength === 0) ?? added[0];
  if (!at) {
    const what = lost.row.length > 0 ? 'a case was removed' : 'an assertion was removed';
    const weight = matcher.isRetired(lost) ? 'change' : 'loss';
    return { category: 'assertion-removed', what, weight };
  }
  if (at.strength === 0) {
    const what = 'an assertion gave way to one that is always true';
    return { category: 'assertion-loosened', what, at, weight: 'certain' };
  }
  if (isLooser(lost, at) && (heir || at.strength === 1)) {
    const weight = at.strength === 1 && heir ? 'loss' : 'change';
    return {
      category: 'assertion-loosened',
      what: 'an assertion accepts more than it did',
      at,
      weight,
    };
  }
  const what = heir ? 'an expected value was rewritten' : 'an assertion now checks something else';
  return { category: 'expectation-rewritten', what, at, weight: 'change' };
}

function isLooser(old: Check, now: Check): boolean {
  if (old.relation !== now.relation) return now.strength < old.strength;
  if ((now.tolerance ?? 0) > (old.tolerance ?? 0)) return true;
  const [before, after] = [old, now].map(({ expected }) => [
    ...expected.literals,
    ...expected.names,
  ]);
  const canBeVaguer = ['throws', 'resembles'].includes(old.relation) && before && after;
  return !!canBeVaguer && after.length < before.length && includesAll(before, after);
}
