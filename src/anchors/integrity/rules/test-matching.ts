import type { CodeChange } from '../model/change';
import type { Check } from '../model/checks';
import { append } from '../model/source';
import { includesAll, isSame } from '../model/terms';
import { isLive, testsOf, type TestCase } from '../model/test-cases';

export function valuesOf({ actual, expected, row }: Check): string[] {
  return [...actual.literals, ...expected.literals, ...row];
}

function expectationOf({ expected }: Check): string[] {
  return [...expected.literals, ...expected.names];
}

/** Compares checks by what they demand rather than by how they are written. */
export class CheckMatcher {
  /** `retired` names have left the code, so a check cannot be blamed for dropping them. */
  constructor(readonly retired: ReadonlySet<string>) {}

  /** Whether both look at the same thing, whatever they expect of it. */
  sameSubject(old: Check, now: Check): boolean {
    if (!this.callsSame(old, now)) return false;
    if (old.row.length === 0 && now.row.length === 0) {
      return isSame(old.actual.literals, now.actual.literals);
    }
    // A row does not say which of its values is the result, but it usually comes last.
    const inputs = old.row.length > 0 ? old.row.slice(0, -1) : old.actual.literals;
    return includesAll(valuesOf(now), inputs);
  }

  /** Whether `now` demands at least what `old` did. */
  keeps(old: Check, now: Check): boolean {
    if (!isLive(now) || (now.conditional && !old.conditional)) return false;
    return this.demandsSame(old, now);
  }

  /** As `keeps`, but whether or not `now` ever runs. */
  demandsSame(old: Check, now: Check): boolean {
    if (!this.callsSame(old, now) || (now.tolerance ?? 0) > (old.tolerance ?? 0)) return false;
    const isAlike = old.relation === now.relation && old.negated === now.negated;
    if (old.row.length > 0 || now.row.length > 0) {
      const isAsStrong = isAlike || now.strength >= old.strength;
      return isAsStrong && includesAll(valuesOf(now), valuesOf(old));
    }
    if (!isSame(old.actual.literals, now.actual.literals)) return false;
    const expectation = expectationOf(old).filter((name) => !this.retired.has(name));
    if (isAlike && old.relation === 'equals') {
      const names = old.expected.names.filter((name) => !this.retired.has(name));
      const hasSameValues = isSame(old.expected.literals, now.expected.literals);
      return hasSameValues && includesAll(now.expected.names, names);
    }
    const isMoreSpecific = includesAll(expectationOf(now), expectation);
    if (isAlike) return isMoreSpecific;
    const isFlipped = old.relation === now.relation;
    return !isFlipped && now.strength > old.strength && (isMoreSpecific || old.relation !== 'near');
  }

  /** Whether a check is about something that the code no longer has. */
  isRetired({ actual }: Check): boolean {
    return actual.names.some((name) => this.retired.has(name));
  }

  private callsSame(old: Check, now: Check): boolean {
    const { names } = now.actual;
    return old.actual.names.every((name) => this.retired.has(name) || names.includes(name));
  }
}

export interface Lineage {
  /** Each test of the earlier state, with what it has become. */
  successors: Map<TestCase, TestCase | undefined>;
  /** The tests that are new, or not as they were. Lost checks may have moved there. */
  touched: TestCase[];
  after: TestCase[];
}

const identities: readonly ((test: TestCase) => string)[] = [
  ({ source, fullTitle, shape }) => [source.path, fullTitle, shape].join('\0'),
  ({ source, fullTitle }) => [source.path, fullTitle].join('\0'),
  ({ title, shape }) => [title, shape].join('\0'),
  ({ shape, node }) => shape || String(node.start),
  ({ title }) => title,
];

const maxGuesses = 250_000;

/** Follows each test through renames and moves: by its name, its body, then its checks. */
export function traceTests(code: readonly CodeChange[], matcher: CheckMatcher): Lineage {
  const before = code.flatMap((change) => testsOf(change.before));
  const after = code.flatMap((change) => testsOf(change.after));
  const successors = new Map<TestCase, TestCase | undefined>(before.map((t) => [t, undefined]));
  const unclaimed = new Set(after);
  const claim = (old: TestCase, now: TestCase | undefined): void => {
    if (now && unclaimed.delete(now)) successors.set(old, now);
  };
  const orphans = (): TestCase[] => before.filter((test) => !successors.get(test));

  for (const identify of identities) {
    const groups = new Map<string, TestCase[]>();
    for (const test of [...unclaimed].reverse()) append(groups, identify(test), test);
    for (const test of orphans()) claim(test, groups.get(identify(test))?.pop());
  }
  if (orphans().length * unclaimed.size <= maxGuesses) {
    for (const test of orphans()) {
      const resembles = ({ checks }: TestCase): boolean =>
        test.checks.some((old) => checks.some((now) => matcher.sameSubject(old, now)));
      claim(test, [...unclaimed].find(resembles));
    }
  }
  const intact = new Set(before.flatMap((old) => sameAs(old, successors.get(old)) ?? []));
  return { successors, after, touched: after.filter((test) => !intact.has(test)) };
}

function sameAs(old: TestCase, now: TestCase | undefined): TestCase | undefined {
  return now?.shape === old.shape && now.checks.length === old.checks.length ? now : undefined;
}
