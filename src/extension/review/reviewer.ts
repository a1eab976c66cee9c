import * as vscode from 'vscode';
import { reviewerName } from '../../history/review/reviewer';

/** The user's own setting alone, so that no workspace can sign labels with another name. */
export function currentReviewer(root: string): Promise<string> {
  const given = vscode.workspace.getConfiguration('falsepass').inspect('reviewer')?.globalValue;
  return reviewerName(root, typeof given === 'string' ? given : undefined);
}
