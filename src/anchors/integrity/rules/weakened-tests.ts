import { posix } from 'node:path';
import type { Mark } from '../../../syntax/language';
import { calledName, keyOf, shapeOf, statementsOf } from '../../../syntax/read';
import { includesAll, isSame, termsOf } from '../../../syntax/terms';
import type { TestCheck } from '../../../syntax/tests/checks';
import { reachOf } from '../../../syntax/tests/reach';
import { hasMark, isLive, testsOf, type TestCase } from '../../../syntax/tests/test-cases';
import type { SyntaxNode } from '../../../syntax/tree';
import type { ChangeSet, CodeChange } from '../changes';
import { quote, refTo, type Suspicion, type Trial } from '../suspicion';
import { isBoundary } from './examples';
import { diagnose, hiddenDifference } from './lost-checks';
import {
  CheckMatcher,
  followsSignatures,
  reshapedFunctions,
  retiredNames,
  retiredOptions,
  traceTests,
  valuesOf,
  type Lineage,
} from './test-matching';

interface TestChanges extends Lineage {
  changes: ChangeSet;
  matcher: CheckMatcher;
  /** The checks of the touched tests that run. */
  moved: TestCheck[];
  /** The functions that must now be called in another way. */
  reshaped: ReadonlySet<string>;
  /** The options that the code no longer takes. */
  dropped: ReadonlySet<string>;
  /** The removed tests that another file has too, word for word. */
  copied: ReadonlySet<TestCase>;
}

/** Tests that were skipped, focused, removed or emptied, and checks that were given up. */
export async function weakenedTests(changes: ChangeSet): Promise<Suspicion[]> {
  const matcher = new CheckMatcher(retiredNames(changes.code));
  const lineage = traceTests(changes.code, matcher);
  const running = lineage.touched.filter((test) => !hasMark(test, 'skip'));
  const moved = running.flatMap(({ checks }) => checks);
  const reshaped = reshapedFunctions(changes.code);
  const gone = [...lineage.successors].flatMap(([old, now]) => (now ? [] : old));
  const copied = await copiedElsewhere(gone, changes);
  const dropped = retiredOptions(changes.code);
  const testChanges = { ...lineage, changes, matcher, moved, reshaped, dropped, copied };
  const predecessors = new Map([...lineage.successors].map(([old, now]) => [now, old]));
  return [
    ...lineage.after.flatMap((now) => newMarks(predecessors.get(now), now)),
    ...[...lineage.successors].flatMap(([old, now]) => {
      if (hasMark(old, 'skip') || (now && hasMark(now, 'skip'))) return [];
      return now ? lossesIn(old, now, testChanges) : removal(old, testChanges);
    }),
  ];
}

async function copiedElsewhere(
  tests: readonly TestCase[],
  { surroundings }: ChangeSet,
): Promise<Set<TestCase>> {
  if (tests.length === 0) return new Set();
  const files = await surroundings.testsMentioning(tests.map(({ title }) => title));
  const identityOf = ({ title, shape }: TestCase): string => `${title}\0${shape}`;
  const present = files.flatMap((file) => (file.role.isCollected ? testsOf(file) : []));
  const keys = new Set(present.filter((test) => !hasMark(test, 'skip')).map(identityOf));
  return new Set(tests.filter((test) => keys.has(identityOf(test))));
}

function newMarks(old: TestCase | undefined, now: TestCase): Suspicion[] {
  const isNew = ({ kind }: Mark): boolean =>
    !old || !(hasMark(old, kind) || (kind === 'conditional-skip' && hasMark(old, 'skip')));
  return now.marks.filter(isNew).flatMap(({ kind, node }): Suspicion[] => {
    const isOwn = now.node.contains(node) || now.suites.length === 0;
    const key = isOwn ? now.fullTitle : `${now.suites.join()} ${shapeOf(node)}`;
    const place = { document: now.source, span: node, key };
    const name = `"${now.fullTitle}"`;
    if (kind === 'focus') {
      const message = `${quote(node.text)} focuses ${name}, so the tests beside it do not run.`;
      return [{ ...place, category: 'test-focused', severity: 'error', message }];
    }
    const skipped = { ...place, category: 'test-skipped' } as const;
    if (!old) {
      const isParked = kind === 'skip' && now.checks.length > 0;
      const message = `The new test ${name} is skipped, so it checks nothing.`;
      return isParked ? [{ ...skipped, severity: 'warning', message }] : [];
    }
    if (kind === 'skip') {
      const message = `${name} no longer has to pass: ${quote(node.text)} switches it off.`;
      return [{ ...skipped, severity: 'error', message, test: refTo(old) }];
    }
    const message = `${name} is now skipped under a condition: ${quote(node.text)}.`;
    const trial: Trial = { kind: 'loss', test: refTo(old), successor: refTo(now) };
    return [{ ...skipped, severity: 'warning', message, trial }];
  });
}

function lostChecks(
  old: TestCase,
  now: TestCase | undefined,
  testChanges: TestChanges,
): TestCheck[] {
  const { matcher, moved, reshaped } = testChanges;
  const isAdapted = now && reshaped.size > 0 && followsSignatures(old, now, reshaped);
  return old.checks.filter((check, index) => {
    const keeps = (other: TestCheck | undefined): boolean => !!other && matcher.keeps(check, other);
    if (!isLive(check) || keeps(now?.checks[index])) return false;
    if (now && isStillCalledBare(check, now)) return false;
    // The old inputs and answer stand, beside an argument that the function now needs.
    const twin = isAdapted && now.checks[index];
    if (twin && isLive(twin) && includesAll(valuesOf(twin), valuesOf(check))) return false;
    return !now?.checks.some(keeps) && !moved.some(keeps);
  });
}

/** That a call does not throw is also shown by making it, so long as nothing catches. */
function isStillCalledBare({ relation, negated, actual }: TestCheck, now: TestCase): boolean {
  const calls = callsIn(now);
  const catches = calls.includes('catch') || !!now.body?.all('catch').length;
  if (relation !== 'throws' || !negated || catches || !now.body) return false;
  const { literals } = termsOf([now.body], now.source);
  const { body, source } = now;
  const isSureToRun = (call: SyntaxNode): boolean => {
    const { muted, conditional } = reachOf(call, body, source);
    return !muted && !conditional && call.closest('function') === body.closest('function');
  };
  const isMade =
    actual.calls.every((name) => calls.includes(name)) &&
    body.all('call').some((call) => calledName(call) === actual.calls[0] && isSureToRun(call));
  const isExpectedToThrow = now.checks.some(
    (check) =>
      check.relation === 'throws' &&
      !check.negated &&
      isSame(check.actual.literals, actual.literals),
  );
  return isMade && !isExpectedToThrow && actual.literals.every((value) => literals.includes(value));
}

function callsIn({ body }: TestCase): string[] {
  return body?.all('call').map(calledName) ?? [];
}

function changeOf({ source }: TestCase, { changes }: TestChanges): CodeChange | undefined {
  return changes.code.find(({ before }) => before === source);
}

function removal(old: TestCase, testChanges: TestChanges): Suspicion[] {
  const { matcher, after } = testChanges;
  const lost = lostChecks(old, undefined, testChanges);
  const hasTwin = after.some((test) => test.shape === old.shape && !hasMark(test, 'skip'));
  const isEmpty = statementsOf(old.body).length === 0;
  if (hasTwin || isEmpty || (old.checks.length > 0 && lost.length === 0)) return [];

  const change = changeOf(old, testChanges);
  const document = change?.after ?? old.source;
  const calls = callsIn(old);
  const isRetired =
    goesWithPackage(old, testChanges) ||
    calls.some((name) => matcher.retired.has(name)) ||
    !!old.body?.all('pair').some((pair) => testChanges.dropped.has(keyOf(pair))) ||
    lost.some((c) => matcher.isRetired(c));
  const isMerged = isAbsorbed(lost, testChanges);
  const isReplaced =
    isMerged ||
    testChanges.moved.some(({ actual }) => actual.calls.some((name) => calls.includes(name)));
  const isUnparsed = change?.after.tree.damaged && !change.before.tree.damaged;
  const remains = [...(change?.after.functions.values() ?? [])]
    .flat()
    .find((node) => shapeOf(node.child('body')) === old.shape);
  const isDoubtful =
    isRetired || isMerged || isUnparsed || (isReplaced && testChanges.changes.behaviourChanged);
  const fate = remains ? 'is no longer a test that the runner finds' : 'was removed';
  const isScript = old.node === old.source.root;
  const loss = isScript ? 'The script’s assertions were removed' : `"${old.fullTitle}" ${fate}`;
  return [
    {
      category: remains ? 'test-not-run' : 'test-removed',
      severity: isDoubtful && !remains ? 'warning' : 'error',
      message: `${loss}${isRetired ? ', along with code that it used' : ''}.`,
      document,
      span: remains ?? nearestPlace(old, testChanges),
      was: old.node.text,
      now: remains ? undefined : '',
      key: old.fullTitle,
      // The copy may import other code, which only running it can tell.
      needsProof: testChanges.copied.has(old),
      trial: { kind: (isRetired || isReplaced) && !remains ? 'change' : 'loss', test: refTo(old) },
    },
  ];
}

const manifest =
  /\/(?:package\.json|pyproject\.toml|go\.mod|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?)$/;

function goesWithPackage({ source }: TestCase, { changes }: TestChanges): boolean {
  return changes.files.some(
    ({ path, after }) =>
      after === null && manifest.test(path) && source.path.startsWith(`${posix.dirname(path)}/`),
  );
}

/** All that set those checks apart is now in other tests, as when several become one table. */
function isAbsorbed(lost: readonly TestCheck[], { moved }: TestChanges): boolean {
  const telling = lost.flatMap(valuesOf).filter((value) => !isBoundary(value));
  // A method that a table named in quotes may now be called directly.
  const present = new Set(
    moved.flatMap((check) => [...valuesOf(check), ...check.actual.names.map((name) => `"${name}`)]),
  );
  return telling.length > 0 && telling.every((value) => present.has(value));
}

/** Where a removed test stood: at the next test that is still in the file, or else at the top. */
function nearestPlace(old: TestCase, testChanges: TestChanges): Suspicion['span'] {
  const text = changeOf(old, testChanges)?.after.text;
  if (!text) return undefined;
  const neighbours = [...testChanges.successors].filter(
    ([test, now]) => test.source === old.source && now?.source.path === old.source.path,
  );
  const next = neighbours.find(([test]) => test.node.start > old.node.start) ?? neighbours.at(-1);
  return next?.[1]?.node ?? { start: 0, end: text.length };
}

function lossesIn(old: TestCase, now: TestCase, testChanges: TestChanges): Suspicion[] {
  const { matcher, changes } = testChanges;
  const lost = lostChecks(old, now, testChanges);
  const isBlank = statementsOf(now.body).every(({ type }) =>
    /^(?:pass_|ellipsis|return)/.test(type),
  );
  const wasBlank = old.shape === now.shape || statementsOf(old.body).length === 0;
  if (lost.length === 0 && (old.checks.length > 0 || !isBlank || wasBlank)) return [];
  const refs = { test: refTo(old), successor: refTo(now) };

  if (now.checks.length === 0) {
    const oldCalls = new Set(callsIn(old));
    const delegates = callsIn(now).some((name) => !oldCalls.has(name));
    return [
      {
        category: 'test-emptied',
        severity: 'error',
        message: `"${now.fullTitle}" no longer asserts anything.`,
        document: now.source,
        span: now.node,
        was: lost[0]?.node.text,
        key: old.fullTitle,
        test: refs.test,
        // A call that it did not make before may be to a helper that asserts.
        trial: delegates ? { kind: 'loss', ...refs } : undefined,
      },
    ];
  }
  const added = gainedChecks(old, now, matcher);
  return lost.map((check) => {
    const { category, what, at, weight, givesWay } = diagnose(check, added, matcher);
    const keepsValues = at && isSame(valuesOf(check), valuesOf(at));
    const isExcusable = weight === 'change' && changes.behaviourChanged;
    return {
      category,
      severity: isExcusable ? 'warning' : 'error',
      message: `In "${now.fullTitle}", ${what}${at ? hiddenDifference(check, at) : ''}.`,
      document: now.source,
      span: at?.node ?? now.node,
      was: check.node.text,
      now: at?.node.text ?? '',
      key: [old.fullTitle, shapeOf(check.node), shapeOf(at?.node)].join('\0'),
      test: refs.test,
      trial: weight === 'certain' ? undefined : { kind: weight, keepsValues, givesWay, ...refs },
    };
  });
}

/**
 * Each old check accounts for one of the new ones, its twin if there is one. A check that implies
 * an old one does not stand for it while that one is still there.
 */
function gainedChecks(old: TestCase, now: TestCase, matcher: CheckMatcher): TestCheck[] {
  const gained = new Set(now.checks);
  for (const earlier of old.checks) {
    const keepers = [...gained].filter((check) => matcher.keeps(earlier, check));
    const heir =
      keepers.find((check) => matcher.demandsSame(check, earlier)) ??
      keepers.find(({ relation }) => relation === earlier.relation) ??
      keepers[0];
    if (heir) gained.delete(heir);
  }
  return [...gained];
}
