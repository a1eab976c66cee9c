import * as vscode from 'vscode';
import { messageOf, UserError } from '../../support/errors';

let log: vscode.LogOutputChannel | undefined;

export function logError(error: unknown): void {
  log ??= vscode.window.createOutputChannel('Falsepass', { log: true });
  log.error(error instanceof Error ? error : String(error));
}

/** Notifications turn `[words](command:…)` into a link, and ours quote files and servers. */
export function inert(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Does the work, and tells the user if it fails. Every entry from the editor goes through here. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Error && error.name === 'AbortError')) void showError(error);
  }
}

async function showError(error: unknown): Promise<void> {
  const message = inert(messageOf(error));
  if (error instanceof UserError) return void vscode.window.showErrorMessage(message);
  logError(error);
  if (await vscode.window.showErrorMessage(`Falsepass failed: ${message}`, 'Show Log')) log?.show();
}
