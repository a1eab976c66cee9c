import * as vscode from 'vscode';
import { acceptFinding } from '../../anchors/integrity/accept';
import type { Finding } from '../../trace/findings';
import { configFileName } from '../../workspace/config/config';
import { dropProblems } from '../problems/problems';
import { inert } from '../support/report';
import { requireSavedConfig } from '../workspace/config-file';
import type { Place } from '../workspace/place';

/** Records that a change which the integrity anchor named was meant, and why. */
export async function acceptChange(place: Place, finding: Finding): Promise<void> {
  requireSavedConfig(place);
  const reason = await vscode.window.showInputBox({
    title: 'Why is this change deliberate?',
    prompt: inert(finding.message),
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : 'A reviewer will read this reason.'),
  });
  if (!reason) return;
  await acceptFinding(place.project.root, finding, reason);
  await dropProblems((problem) => problem.finding.fingerprint === finding.fingerprint);
  void vscode.window.showInformationMessage(
    `Accepted, and recorded in ${configFileName}. The next check will not fail on it.`,
  );
}
