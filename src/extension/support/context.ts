import type * as vscode from 'vscode';

let current: vscode.ExtensionContext | undefined;

export function setExtensionContext(context: vscode.ExtensionContext): void {
  current = context;
}

/** Lets a feature that loads late reach the extension's storage, secrets and subscriptions. */
export function extensionContext(): vscode.ExtensionContext {
  if (!current) throw new Error('Falsepass has not been activated.');
  return current;
}
