import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { suggestionsAfter } from '../../lab/design/complete';
import { templateNames } from '../../workspace/templates';
import { placeAround } from '../workspace/place';

/** VS Code has no YAML service of its own to give the schema to. */
export async function completeExperiment(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.CompletionItem[]> {
  const { root } = (await placeAround(dirname(document.uri.fsPath))).project;
  const names = {
    framings: await templateNames(root, 'framings'),
    strategies: await templateNames(root, 'strategies'),
  };
  const before = document.getText().slice(0, document.offsetAt(position));
  const range = document.getWordRangeAtPosition(position, /\w[\w-]*/);
  return suggestionsAfter(before, names).map(({ text, isKey, description }) => ({
    label: text,
    kind: isKey ? vscode.CompletionItemKind.Property : vscode.CompletionItemKind.EnumMember,
    insertText: isKey ? `${text}: ` : text,
    detail: description,
    range,
  }));
}
