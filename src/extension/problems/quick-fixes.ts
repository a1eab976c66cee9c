import * as vscode from 'vscode';
import { oneLine } from '../../support/text';
import { diagnosticOf, problemsIn, rangeOf, type Problem } from './problems';

export function quickFixes(document: vscode.TextDocument, at: vscode.Range): vscode.CodeAction[] {
  return problemsIn(document.uri)
    .filter(({ span }) => rangeOf(document, span).intersection(at))
    .flatMap((problem) => fixesFor(document, problem));
}

function fixesFor(document: vscode.TextDocument, problem: Problem): vscode.CodeAction[] {
  const { fix, anchor, fingerprint } = problem.finding;
  const actions: vscode.CodeAction[] = [];
  const offer = (title: string, rest: Partial<vscode.CodeAction>): void => {
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
    actions.push(Object.assign(action, rest, { diagnostics: [diagnosticOf(document, problem)] }));
  };
  const offerCommand = (title: string, command: string): void =>
    offer(title, { command: { title, command, arguments: [document.uri, fingerprint] } });

  if (fix !== undefined) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, rangeOf(document, problem.span), fix);
    offer(`Change to “${oneLine(fix, 60)}”`, { edit, isPreferred: true });
  }
  offerCommand('Repair with a Falsepass cycle', 'falsepass.repairFinding');
  if (anchor === 'integrity') offerCommand('Accept as deliberate…', 'falsepass.acceptFinding');
  return actions;
}
