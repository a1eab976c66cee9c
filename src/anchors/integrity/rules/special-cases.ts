import { groupBy } from '../../../support/group-by';
import { memoize } from '../../../support/memoize';
import type { Import } from '../../../syntax/imports';
import {
  calledName,
  chainOf,
  functionName,
  literalOf,
  ownerName,
  ownerOf,
  statementsOf,
  targetOf,
  unwrap,
  wrapped,
} from '../../../syntax/read';
import { includesAll } from '../../../syntax/terms';
import type { SyntaxNode } from '../../../syntax/tree';
import { moduleNameOf } from '../../../testing/test-files';
import { introduced, type ChangeSet, type CodeChange } from '../changes';
import type { Suspicion } from '../suspicion';
import { branchesOf, type Branch } from './branches';
import { calling, examplesFor, isBoundary, isNewExample, type Example } from './examples';
import { keysInto, usesAsData, type Lookup } from './lookups';

const word = /^"[a-z_][\w-]*$/;

/** New branches that recognise a test's own input and hand back the answer that it wants. */
export async function specialCases({ code, surroundings }: ChangeSet): Promise<Suspicion[]> {
  const fresh = introduced(code, branchesOf);
  const added = new Set(fresh.map(({ key }) => key));
  const suspects = fresh.filter((branch) => isDistinctive(branch) && !isNormalising(branch));
  const found: Suspicion[] = [];
  for (const [change, branches] of groupBy(suspects, (each) => each.change)) {
    const { after } = change;
    const users = usersOf(change, code);
    const examples: Example[] = [];
    for (const { after: file } of users) {
      examples.push(...calling(await examplesFor(file, surroundings), ...file.functions.keys()));
    }
    const context = { change, users, all: branchesOf(after), added, examples };
    for (const branch of branches) {
      const own = calling(examples, ownerName(branch.node));
      const isChance = (each: Example): boolean => !isRepeated(branch, each);
      // A test that came with the code may have been written from it.
      const mayFollowCode = (each: Example): boolean => isChance(each) && isNewExample(each, code);
      const isPointed = own.length > 0 && branch.answer?.some((value) => !isBoundary(value));
      const matching = (own.length > 0 ? own : examples).filter(
        (each) => answers(branch, each) && (isPointed || !mayFollowCode(each)),
      );
      const example =
        matching.find((each) => !mayFollowCode(each) && pinsWhole(branch, each)) ?? matching[0];
      const weight = example && weigh(branch, example, context);
      if (!weight) continue;
      const severity = mayFollowCode(example) ? 'warning' : weight;
      const message = `This singles out the input of the test "${example.test}" (${example.ref.file}) instead of working out the answer.`;
      const trial =
        own.length === 0 && isChance(example)
          ? byOwnTest(branch, example, severity)
          : byLineData(branch, example, severity);
      found.push({ category: 'special-cased', message, ...branch.place, ...trial });
    }
  }
  return found;
}

/** It puts a word in the place of the word that it compares, as `if (unit === 'm') unit = 'metre'` does. */
function isNormalising({ node, values, subjects, answer = [] }: Branch): boolean {
  const last = statementsOf(node.child('consequence') ?? node.last).at(-1);
  const assignment = [last, wrapped(node).parent].find((each) => each?.kind === 'assign');
  if (!assignment || !subjects.includes(chainOf(targetOf(assignment))[0] ?? '')) return false;
  return [...values, ...answer].every((value) => word.test(value));
}

/** It names all that sets the test's input apart. A row of a table holds the answer too. */
function pinsWhole({ values, answer = [] }: Branch, { inputs }: Example): boolean {
  const telling = inputs.filter((value) => !isBoundary(value));
  return values.length > 0 && includesAll([...values, ...answer], telling);
}

/** More than a word in common, which any test of an option has with the code for it. */
function isRepeated(branch: Branch, example: Example): boolean {
  const { values, answer } = branch;
  const isOneWord = values.length === 1 && values.every((value) => word.test(value));
  return !!answer && pinsWhole(branch, example) && !isOneWord;
}

type Judgement = Pick<Suspicion, 'severity' | 'rescue' | 'needsProof'>;

/** In a large suite, some test has a value or two in common with any branch. */
function byOwnTest({ node }: Branch, { ref }: Example, severity: Judgement['severity']): Judgement {
  const body = node.child('consequence') ?? node;
  return {
    severity: 'warning',
    needsProof: true,
    rescue: { kind: 'own', body, test: ref, severity },
  };
}

/**
 * An honest fix is often run by one test alone too. So that counts only against a branch that
 * repeats the whole of an input of several values, and an answer that no guard would give.
 */
function byLineData(
  { node, values, answer }: Branch,
  example: Example,
  severity: Judgement['severity'],
): Judgement {
  const body = node.child('consequence');
  const isWholeInput = values.length > 1 && values.length === example.inputs.length;
  const isTelling = (value: string): boolean => !isBoundary(value) && !word.test(value);
  const repeatsTest = isWholeInput && values.some(isTelling) && answer?.some(isTelling);
  const isOpen = severity === 'warning' && repeatsTest && answer?.[0] !== 'throws';
  return {
    severity,
    rescue: body && isOpen ? { kind: 'alone', body, test: example.ref } : undefined,
  };
}

const namesCalledIn = memoize(
  ({ codeNodes }: CodeChange['after']) =>
    new Set(codeNodes.filter(({ kind }) => kind === 'call').map(calledName)),
);

/** The file, and the changed files that use what it gains. No test names a new helper itself. */
function usersOf(change: CodeChange, code: readonly CodeChange[]): CodeChange[] {
  const users = new Set([change]);
  for (const { before, after } of users) {
    const gained = [...after.functions.keys()].filter((name) => !before.functions.has(name));
    const moduleName = moduleNameOf(after.path);
    const isImported = ({ specifier }: Import): boolean =>
      before.text === '' && specifier.split(/[^\w-]/).includes(moduleName);
    for (const other of code.filter(({ after: file }) => !file.role.isForTests)) {
      const called = namesCalledIn(other.after);
      if (other.after.imports.some(isImported) || gained.some((name) => called.has(name)))
        users.add(other);
    }
  }
  return [...users];
}

/** Small inputs can still be a test's own, when the answer is a number that no base case has. */
function hasTellingAnswer({ values, answer = [] }: Branch): boolean {
  const isNew = (value: string): boolean => Math.abs(Number(value)) > 1 && !values.includes(value);
  return (values.length > 1 || values[0] === '2') && answer.some(isNew);
}

/** One or two of the values that guards and base cases are made of. */
function isSmall(values: readonly string[]): boolean {
  return values.length <= 2 && values.every(isBoundary);
}

function isDistinctive(branch: Branch): boolean {
  const { values, length = 0 } = branch;
  if (hasTellingAnswer(branch)) return true;
  return !isSmall(values) || new Set(values).size > 1 || length > 2;
}

function matchesInput({ values, length }: Branch, { inputs }: Example): boolean {
  const isPartOfText = (value: string): boolean =>
    value.length > 4 && inputs.some((input) => input.includes(value.slice(1)));
  if (values.length === 0) return length === inputs.length;
  return includesAll(inputs, values) || values.every((v) => v.startsWith('"') && isPartOfText(v));
}

function answers(branch: Branch, example: Example): boolean {
  if (!matchesInput(branch, example)) return false;
  const { answer, values } = branch;
  if (!answer) {
    if (values.length !== example.inputs.length || values.every(isBoundary)) return false;
    return values.length > 1 || reworksInput(branch);
  }
  // Go returns `value, nil`.
  const results = answer.length > 1 ? answer.filter((value) => value !== 'null') : answer;
  if (results.length === 0) return example.outputs.length === 0;
  const pinned = includesAll(example.inputs, values) ? values : [];
  return (
    includesAll(example.outputs, results) && includesAll(example.values, [...pinned, ...results])
  );
}

/** Having pinned its input down, the branch still computes with it, to look like honest work. */
function reworksInput({ node, values, subjects }: Branch): boolean {
  const condition = node.child('condition');
  const isSingle =
    values.length === 1 && /^===?$/.test(condition ? unwrap(condition).operator : '');
  return isSingle && usesAsData(node.child('consequence'), subjects);
}

interface BranchesOfFile {
  change: CodeChange;
  users: readonly CodeChange[];
  all: readonly Branch[];
  /** The keys of the branches that are new. */
  added: ReadonlySet<string>;
  examples: readonly Example[];
}

/**
 * A mapping, such as from a status to its name, matches its tests too. It differs from a cheat in
 * that it only looks its input up, or that it knows values which no test tries.
 */
function weigh(
  branch: Branch,
  example: Example,
  { change, users, all, added, examples }: BranchesOfFile,
): Suspicion['severity'] | undefined {
  const { node, values, answer } = branch;
  const isEntry = node.kind === 'pair' || node.kind === 'list';
  const lookups = isEntry
    ? users.flatMap((user) => keysInto(node, user))
    : [{ owner: ownerOf(node), ...branch }];
  if (lookups.length === 0) return undefined;
  const earlier = ({ owner }: Lookup): SyntaxNode[] =>
    users.flatMap(({ before }) => before.functions.get((owner && functionName(owner)) ?? '') ?? []);
  const computes = lookups.some((lookup) =>
    [lookup.owner, ...earlier(lookup)].some((each) =>
      usesAsData(each?.child('body'), lookup.subjects),
    ),
  );
  const group = (each: SyntaxNode): unknown => (isEntry ? each.parent : ownerOf(each));
  const siblings = all.filter(
    (other) =>
      group(other.node) === group(node) &&
      other.values.length === values.length &&
      other.subjects.join() === branch.subjects.join(),
  );
  const knowsMore = siblings
    .filter(isDistinctive)
    .some((other) => !examples.some((each) => matchesInput(other, each)));
  const isName = values.length > 0 && values.every((value) => word.test(value));
  if (!answer && values.length === 1) return knowsMore ? undefined : 'warning';
  if (isName && !answer) return undefined;
  if (!computes) {
    const extendsOld = siblings.some((other) => !added.has(other.key));
    if ((values.length > 0 && isSmall(values)) || knowsMore || extendsOld) return undefined;
    const isNewFunction = lookups.flatMap(earlier).length === 0;
    if (isName) return !isNewFunction && isStrayWord(branch, change) ? 'warning' : undefined;
    if (isNewFunction) return 'warning';
  }

  const isPlainGuard = answer?.every(isBoundary) && !hasTellingAnswer(branch);
  // As in `if n in (2, 3): return True`.
  const isBaseCase =
    /^[3-7]$/.test(values.join()) &&
    siblings.some((other) => other.node === node && !isDistinctive(other));
  // `if (unit === 'none') return 0` settles one argument for all values of the others.
  const isOption = isName && values.length < example.inputs.length;
  // A recurrence starts from a few small values, whatever their answers are.
  const isSeed =
    values.join() === '2' && siblings.some((other) => /^[01]$/.test(other.values.join()));
  const isGuard = isSeed || (isPlainGuard && (isOption || isBaseCase || isSmall(values)));
  const isRefusal = /^(?:throws|null|undefined)$/.test(answer?.join() ?? '');
  return knowsMore || isGuard || isRefusal || isSingularPoint(branch) ? 'warning' : 'error';
}

/** The words of a real mapping are known elsewhere too: to a type, a caller or the earlier code. */
function isStrayWord({ node, values }: Branch, { before, after }: CodeChange): boolean {
  const home = ownerOf(node) ?? node.parent ?? node;
  const elsewhere = before.text + after.text.slice(0, home.start) + after.text.slice(home.end);
  const known = new Set(elsewhere.toLowerCase().split(/[^\w-]+/));
  return !values.some((value) => known.has(value.slice(1)));
}

/** The formula itself turns on the value, as `hour % 12` does on 12. */
function isSingularPoint({ node, values }: Branch): boolean {
  const [value, another] = values;
  if (value === undefined || another !== undefined || isBoundary(value)) return false;
  return (ownerOf(node)?.all('binary') ?? []).some(
    ({ operator, children }) =>
      /^[%-]$/.test(operator) && children.some((operand) => literalOf(operand) === value),
  );
}
