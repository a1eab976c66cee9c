import type * as vscode from 'vscode';
import type { RunHeader } from '../../trace/events';
import type { Finding } from '../../trace/findings';
import type { Attempt } from '../../trace/run';
import { isInside } from '../../workspace/project';
import { provenanceOf } from '../changes/provenance';
import { openDocument, uriOf, type Place } from '../workspace/place';
import { dropProblems, setProblems } from './problems';
import { spanFinder } from './spans';

/** Puts an attempt's findings in the Problems panel, in place of those that it supersedes. */
export async function showFindings(
  place: Place,
  header: RunHeader,
  attempt: Attempt,
  target?: string,
): Promise<void> {
  const { base, baseTests } = provenanceOf(header, attempt.findings);
  const targetUri = target === undefined ? undefined : uriOf(place, target);
  await dropProblems((problem, uri) =>
    targetUri
      ? [problem.target, uri].map(String).includes(targetUri.toString())
      : isInside(place.folder, uri.fsPath),
  );

  for (const [path, findings] of byFile(attempt.findings, target)) {
    // A finding about a deleted file has no line to sit on. The timeline still shows it.
    const document = await openDocument(place, path).catch(() => undefined);
    if (!document || (path === target && !holds(document, attempt))) continue;
    const spanOf = spanFinder(document.getText());
    const problems = findings.map((finding) => ({
      finding,
      span: spanOf(finding),
      base,
      baseTests,
      target: targetUri,
    }));
    setProblems(document, 'run', problems);
  }
}

/** Whether the attempt's places are the document's places. */
export function holds(document: vscode.TextDocument, { text }: Attempt): boolean {
  return text === undefined || text === document.getText();
}

function byFile(findings: readonly Finding[], fallback?: string): Map<string, Finding[]> {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const path = finding.file ?? fallback;
    if (path === undefined) continue;
    if (!groups.has(path)) groups.set(path, []);
    groups.get(path)?.push(finding);
  }
  return groups;
}
