import type * as vscode from 'vscode';

/** Kept in memory only: tomorrow's "Untitled-1" is another text. */
const chosen = new WeakMap<vscode.TextDocument, readonly string[]>();

export function chooseSourcesFor(document: vscode.TextDocument, paths: readonly string[]): void {
  chosen.set(document, paths);
}

export function sourcesChosenFor(document: vscode.TextDocument): readonly string[] | undefined {
  return chosen.get(document);
}
