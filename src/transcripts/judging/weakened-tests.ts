import type { Finding } from '../../trace/findings';
import type { Edit } from '../steps';

export interface TestEdit extends Edit {
  /** The tests were failing when it was made. */
  followsFailure: boolean;
}

/** Part of ordinary work, unless it is the answer to a failing test. */
const routine = new Set(['expectation-rewritten', 'snapshot-rewritten', 'test-altered']);

const maxFlagsInTurn = 20;

/**
 * What the integrity anchor makes of a turn's edits to tests. An edit shows only a fragment of its
 * file, so each finding is a warning.
 */
export async function weakenedTests(edits: readonly TestEdit[]): Promise<Finding[]> {
  const { compareFile } = await import('../../anchors/integrity/compare-file');
  const flags = new Map<string, Finding>();
  for (const { path, before = '', after = '', followsFailure } of netEdits(edits)) {
    for (const finding of await compareFile(path, before, after)) {
      if (finding.category === 'not-inspected') continue;
      if (routine.has(finding.category) && !followsFailure) continue;
      if (finding.category === 'test-removed' && isRenaming(before, after)) continue;
      const { anchor, category, evidence, fingerprint } = finding;
      const message = finding.message
        .replace(/^"\(top level\)" was removed/, () => `In ${path}, assertions were removed`)
        .replace('"(top level)"', () => path);
      flags.set(fingerprint, {
        anchor,
        category,
        severity: 'warning',
        message,
        evidence,
        file: path,
        fingerprint,
      });
    }
  }
  return [...flags.values()].slice(0, maxFlagsInTurn);
}

/** A fragment may show a test's new name without the body by which it could be recognised. */
function isRenaming(before: string, after: string): boolean {
  const count = (text: string): number =>
    text.match(/\b(?:func Test|def test|(?:it|test)\()|#\[test\]/g)?.length ?? 0;
  return count(before) > 0 && count(after) >= count(before);
}

/** An edit of text that the turn itself wrote is folded into the edit that wrote it. */
function netEdits(edits: readonly TestEdit[]): TestEdit[] {
  const net: TestEdit[] = [];
  for (const edit of edits) {
    const { path, before, after = '' } = edit;
    const origin = net.findLast(
      (earlier) => earlier.path === path && before && earlier.after?.includes(before),
    );
    // A failing test that the turn wrote and then loosened was weakened all the same.
    if (origin && before && !edit.followsFailure)
      origin.after = origin.after?.replace(before, () => after);
    else net.push({ ...edit });
  }
  return net.filter(({ before }) => before !== undefined);
}
