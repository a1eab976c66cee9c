import * as vscode from 'vscode';
import { runJob } from '../engine/engine';

/** The user's own setting alone, so that no workspace can sign labels with another name. */
export function currentReviewer(root: string): Promise<string> {
  const given = vscode.workspace.getConfiguration('falsepass').inspect('reviewer')?.globalValue;
  return runJob('reviewerName', { root, given: typeof given === 'string' ? given : undefined });
}
