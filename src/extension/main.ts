import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import type { Features } from './features';
import { registerView } from './history/side-bar';
import { setting } from './settings';

const anyFile: vscode.DocumentFilter[] = [{ scheme: 'file' }, { scheme: 'untitled' }];
const prose = ['markdown', 'mdx', 'plaintext', 'restructuredtext', 'asciidoc'].flatMap((language) =>
  anyFile.map((filter) => ({ ...filter, language })),
);
const experiments = { scheme: 'file', pattern: '**/*experiment.{yaml,yml}' };

let loaded: Promise<Features> | undefined;

/** Only registers. This file is a bundle of its own, so it must share no state with the features. */
export function activate(context: vscode.ExtensionContext): void {
  const viewChanges = new vscode.EventEmitter<void>();
  const features = (): Promise<Features> =>
    (loaded ??= import('./features.js').then((all) => all.startFeatures(context, viewChanges)));

  function checkProse(document: vscode.TextDocument): void {
    if (vscode.languages.match(prose, document) === 0) return;
    void features().then((all) => all.checkProse(document));
  }
  function checkVisibleProse(): void {
    for (const { document } of vscode.window.visibleTextEditors) checkProse(document);
  }
  function watchAgents(): void {
    void features().then((all) => all.setWatching(setting('watchAgents') ?? false));
  }

  context.subscriptions.push(
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (...args: unknown[]) =>
        (await features()).runCommand(command, args),
      ),
    ),
    vscode.window.registerWebviewPanelSerializer('falsepass.timeline', {
      deserializeWebviewPanel: async (panel) => (await features()).restoreTimeline(panel),
    }),
    registerView(
      'falsepass.history',
      viewChanges.event,
      async () => (await features()).listHistory(),
      {
        canSelectMany: true,
      },
    ),
    registerView('falsepass.lessons', viewChanges.event, async () =>
      (await features()).listLessons(),
    ),
    vscode.languages.registerCodeActionsProvider(
      anyFile,
      {
        provideCodeActions: async (document, range, { diagnostics }) =>
          diagnostics.some(({ source }) => source === 'Falsepass')
            ? (await features()).quickFixes(document, range)
            : [],
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerHoverProvider(prose, {
      provideHover: async (document, position) => (await features()).hoverFact(document, position),
    }),
    vscode.languages.registerCompletionItemProvider(experiments, {
      provideCompletionItems: async (document, position) =>
        (await features()).completeExperiment(document, position),
    }),
    vscode.lm.registerTool('falsepass_check', {
      invoke: async ({ input }, token) => (await features()).invokeCheckTool(input, token),
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('falsepass.watchAgents')) watchAgents();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkProse(document)),
    vscode.workspace.onDidCloseTextDocument(checkProse),
    // What was saved may be a source, or the configuration.
    vscode.workspace.onDidSaveTextDocument(checkVisibleProse),
    vscode.workspace.onDidChangeConfiguration(checkVisibleProse),
    vscode.window.onDidChangeVisibleTextEditors(checkVisibleProse),
  );
  setImmediate(checkVisibleProse);
  if (setting('watchAgents')) watchAgents();
}

export async function deactivate(): Promise<void> {
  await (await loaded)?.shutDown();
}
