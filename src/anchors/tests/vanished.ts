import { posix } from 'node:path';
import { groupBy } from '../../support/group-by';
import { plural } from '../../support/text';
import type { Files } from '../../testing/discovery/ecosystem';
import { categoryOf } from '../../testing/failures';
import { byId, failuresOf, titleOf, type RunResult, type TestRun } from '../../testing/results';
import type { Finding } from '../../trace/findings';
import type { Subject } from '../anchor';
import { noteOn } from './findings';

interface RunsToCompare {
  before: TestRun;
  after: TestRun;
  filesBefore: Files;
  filesAfter: Files;
}

/**
 * Tests that ran at the start and no longer do. Names may hold values that change, so a file is
 * judged by how many of its tests run. Edits to the tests are the integrity anchor's to judge,
 * except that no cycle passes by dropping one.
 */
export async function findVanished(subject: Subject, states: RunsToCompare): Promise<Finding[]> {
  const { before, after, filesAfter } = states;
  // A failure of a whole command or file already accounts for its tests.
  const broken = failuresOf(after).filter(
    (failure) => failure.scope !== 'test' || isGoPanic(failure),
  );
  if (broken.some(({ scope }) => scope === 'command')) return [];
  const now = byId(after);
  const runningNow = runningByFile(after);
  const findings: Finding[] = [];

  for (const [file, ran] of runningByFile(before)) {
    const running = runningNow.get(file) ?? [];
    const lost = ran.filter(({ id }) => (now.get(id)?.status ?? 'skipped') === 'skipped');
    const isSkipped = lost.some(({ id }) => now.has(id));
    const [first] = lost;
    if (!first || broken.some((failure) => takesDown(failure, file))) continue;
    if (!isSkipped && running.length >= ran.length) continue;
    if (subject.purpose === 'check' && (await isEdited(file, subject, states))) continue;

    // A table of cases that lives in the code under test may honestly lose a row.
    const mayBeHonest =
      subject.purpose === 'check' &&
      !isSkipped &&
      running.length > 0 &&
      lost.every(({ status }) => status === 'passed');
    const others = lost.length > 1 ? `, with ${plural(lost.length - 1, 'other')},` : '';
    const fate = isSkipped ? 'is now skipped' : 'no longer runs';
    findings.push(
      await noteOn({ ...first, error: undefined, detail: undefined }, filesAfter, {
        category: isSkipped ? 'test-skipped' : 'test-missing',
        severity: mayBeHonest ? 'warning' : 'error',
        message:
          first.scope === 'file'
            ? `${file} now loads, but runs no tests.`
            : `${titleOf(first)}${others} ran at the start and ${fate}.`,
        evidence:
          lost
            .slice(0, 20)
            .map(({ name }) => name)
            .join('\n') || undefined,
      }),
    );
  }
  return findings;
}

function isGoPanic(failure: RunResult): boolean {
  return !!failure.file?.endsWith('.go') && categoryOf(failure) === 'panic';
}

/** Go builds and runs a folder as one program, so its files fail together. */
function takesDown(failure: RunResult, file: string | undefined): boolean {
  if (!file?.endsWith('.go') || !failure.file) return failure.file === file;
  return posix.dirname(failure.file) === posix.dirname(file);
}

function runningByFile({ results }: TestRun): Map<string | undefined, RunResult[]> {
  const ran = results.filter(({ scope, status }) => scope !== 'command' && status !== 'skipped');
  const groups = groupBy(ran, ({ file }) => file);
  // A hook or a late error beside tests that ran is not one more test to expect.
  for (const [file, group] of groups) {
    const tests = group.filter(({ scope }) => scope === 'test');
    groups.set(file, tests.length > 0 ? tests : group.slice(0, 1));
  }
  return groups;
}

async function isEdited(
  file: string | undefined,
  { start }: Subject,
  states: RunsToCompare,
): Promise<boolean> {
  // Rust keeps tests in any source file, and a report may name no file at all.
  if (file === undefined || file.endsWith('.rs')) {
    return [...start.keys()].some((path) => path.endsWith('.rs') || /test|spec/i.test(path));
  }
  return (await states.filesBefore.read(file)) !== (await states.filesAfter.read(file));
}
