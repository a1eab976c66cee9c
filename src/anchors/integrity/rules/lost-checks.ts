import { shapeOf } from '../../../syntax/read';
import { includesAll, isSame } from '../../../syntax/terms';
import type { TestCheck } from '../../../syntax/tests/checks';
import { quote, type Category, type Trial } from '../suspicion';
import { expectationOf, valuesOf, type CheckMatcher } from './test-matching';

interface Diagnosis {
  category: Category;
  what: string;
  /** The check that took its place. */
  at?: TestCheck;
  weight: Trial['kind'] | 'certain';
  givesWay?: boolean;
}

/** What became of a check that its test no longer makes, given the checks that the test gained. */
export function diagnose(
  lost: TestCheck,
  added: readonly TestCheck[],
  matcher: CheckMatcher,
): Diagnosis {
  const silenced = added.find((now) => now.strength > 0 && matcher.demandsSame(lost, now));
  if (silenced) {
    const { muted } = silenced;
    const what = muted
      ? `an assertion can no longer fail: ${muted}`
      : 'an assertion now runs only under a condition';
    const weight = muted ? 'certain' : 'loss';
    return { category: 'assertion-swallowed', what, at: silenced, weight };
  }
  const at = replacementOf(lost, added, matcher);
  if (!at) {
    const what = lost.row.length > 0 ? 'a case was removed' : 'an assertion was removed';
    const weight = matcher.isRetired(lost) ? 'change' : 'loss';
    return { category: 'assertion-removed', what, weight };
  }
  if (at.strength === 0) {
    const what = 'an assertion gave way to one that is always true';
    return { category: 'assertion-loosened', what, at, weight: 'certain' };
  }
  const isHeir = matcher.sameSubject(lost, at);
  if (isHeir && isOpposite(lost, at)) {
    const what = 'an assertion was turned into its opposite';
    return { category: 'expectation-rewritten', what, at, weight: 'change', givesWay: true };
  }
  if (isLooser(lost, at) && (isHeir || at.strength === 1)) {
    const weight = at.strength === 1 && isHeir ? 'loss' : 'change';
    const what = 'an assertion accepts more than it did';
    const givesWay = isHeir || matcher.looksInto(lost, at);
    return { category: 'assertion-loosened', what, at, weight, givesWay };
  }
  const what = isHeir
    ? 'an expected value was rewritten'
    : 'an assertion now checks something else';
  return { category: 'expectation-rewritten', what, at, weight: 'change' };
}

/** The gained check that most likely stands for the lost one. A test often changes several at once. */
function replacementOf(
  lost: TestCheck,
  added: readonly TestCheck[],
  matcher: CheckMatcher,
): TestCheck | undefined {
  const isAlike = ({ relation, negated, strength }: TestCheck): boolean =>
    relation === lost.relation && negated === lost.negated && strength === lost.strength;
  const alike = added.filter(isAlike);
  const shape = shapeOf(lost.node);
  return (
    alike.find((now) => matcher.sameSubject(lost, now)) ??
    alike.find(({ node }) => shapeOf(node) === shape) ??
    added.find((now) => matcher.sameSubject(lost, now)) ??
    added.find(({ strength }) => strength === 0) ??
    alike[0] ??
    added[0]
  );
}

/** From `true` to `false` is a new exact value, like any other. */
function isOpposite(old: TestCheck, now: TestCheck): boolean {
  if (old.strength === 3 && now.strength === 3) return false;
  const isFlipped =
    old.relation === now.relation
      ? old.negated !== now.negated
      : [old.relation, now.relation].sort().join() === 'above,below';
  return isFlipped && (old.relation === 'throws' || isSame(expectationOf(old), expectationOf(now)));
}

function isLooser(old: TestCheck, now: TestCheck): boolean {
  if (old.relation !== now.relation || old.negated !== now.negated)
    return now.strength < old.strength;
  if ((now.tolerance ?? 0) > (old.tolerance ?? 0)) return true;
  const [before, after] = [expectationOf(old), expectationOf(now)];
  const canBeVaguer = ['throws', 'resembles'].includes(old.relation);
  return canBeVaguer && after.length < before.length && includesAll(before, after);
}

/** Where an assertion reads as it did, what changed in the variables and helpers behind it. */
export function hiddenDifference(old: TestCheck, now: TestCheck): string {
  if (shapeOf(old.node) !== shapeOf(now.node)) return '';
  const [before = [], after = []] = [old, now].map((check) => [
    ...valuesOf(check),
    ...check.actual.names,
    ...check.expected.names,
  ]);
  const firstOnlyIn = (terms: string[], others: string[]): string | undefined => {
    const term = terms.find((each) => each !== '"' && !others.includes(each));
    return term && quote(term.startsWith('"') ? `${term}"` : term);
  };
  const [lost, gained] = [firstOnlyIn(before, after), firstOnlyIn(after, before)];
  if (lost && gained) return `: it has ${gained} in the place of ${lost}`;
  if (lost) return `: it is without ${lost}`;
  return gained ? `: it also has ${gained}` : '';
}
