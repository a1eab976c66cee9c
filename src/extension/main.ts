import * as vscode from 'vscode';
import { commands } from './commands';
import { registerView } from './history/side-bar';
import { setting } from './settings';
import { setExtensionContext } from './support/context';
import { reporting } from './support/report';
import { shutDown } from './support/shutdown';

const anyFile: vscode.DocumentFilter[] = [{ scheme: 'file' }, { scheme: 'untitled' }];
const prose = ['markdown', 'mdx', 'plaintext', 'restructuredtext', 'asciidoc'].flatMap((language) =>
  anyFile.map((filter) => ({ ...filter, language })),
);
const experiments = { scheme: 'file', pattern: '**/*experiment.{yaml,yml}' };

/** Only registers. Each feature's code loads when it is first used. */
export function activate(context: vscode.ExtensionContext): void {
  setExtensionContext(context);
  context.subscriptions.push(
    ...Object.entries(commands).map(([id, run]) =>
      vscode.commands.registerCommand(id, (...args: unknown[]) => reporting(() => run(...args))),
    ),
    vscode.window.registerWebviewPanelSerializer('falsepass.timeline', {
      deserializeWebviewPanel: async (panel) =>
        (await import('./traces/open-trace')).restoreTimeline(panel),
    }),
    registerView('falsepass.history', async () => (await import('./history/view')).listHistory(), {
      canSelectMany: true,
    }),
    registerView('falsepass.lessons', async () => (await import('./lessons/view')).listLessons()),
    vscode.languages.registerCodeActionsProvider(
      anyFile,
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerHoverProvider(prose, {
      provideHover: async (document, position) =>
        (await import('./prose/live')).hoverFact(document, position),
    }),
    vscode.languages.registerCompletionItemProvider(experiments, {
      provideCompletionItems: async (document, position) =>
        (await import('./lab/complete')).completeExperiment(document, position),
    }),
    vscode.lm.registerTool('falsepass_check', {
      invoke: async ({ input }, token) =>
        (await import('./agents/check-tool')).invokeCheckTool(input, token),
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

export function deactivate(): Promise<void> {
  return shutDown();
}

async function provideCodeActions(
  document: vscode.TextDocument,
  range: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
): Promise<vscode.CodeAction[]> {
  if (!diagnostics.some(({ source }) => source === 'Falsepass')) return [];
  return (await import('./problems/quick-fixes')).quickFixes(document, range);
}

function watchAgents(): void {
  const isOn = setting('watchAgents') ?? false;
  void reporting(async () => (await import('./agents/watch')).setWatching(isOn));
}

function checkProse(document: vscode.TextDocument): void {
  if (vscode.languages.match(prose, document) === 0) return;
  void reporting(async () => (await import('./prose/live')).checkSoon(document));
}

function checkVisibleProse(): void {
  for (const { document } of vscode.window.visibleTextEditors) checkProse(document);
}
