import { setImmediate } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { commands } from './commands';
import { setViewChanges } from './history/side-bar';
import { setExtensionContext } from './support/context';
import { reporting } from './support/report';
import { shutDown } from './support/shutdown';

/** What `main.ts` hands each of its registrations on to. Each loads its own code on first use. */
const features = {
  shutDown,
  runCommand: (id: string, args: unknown[]) => reporting(() => commands[id]?.(...args)),
  restoreTimeline: async (panel: vscode.WebviewPanel) =>
    (await import('./traces/open-trace')).restoreTimeline(panel),
  listHistory: async () => (await import('./history/view')).listHistory(),
  listLessons: async () => (await import('./lessons/view')).listLessons(),
  quickFixes: async (document: vscode.TextDocument, range: vscode.Range) =>
    (await import('./problems/quick-fixes')).quickFixes(document, range),
  hoverFact: async (document: vscode.TextDocument, position: vscode.Position) =>
    (await import('./prose/live')).hoverFact(document, position),
  checkProse: (document: vscode.TextDocument) =>
    reporting(async () => (await import('./prose/live')).checkSoon(document)),
  completeExperiment: async (document: vscode.TextDocument, position: vscode.Position) =>
    (await import('./lab/complete')).completeExperiment(document, position),
  invokeCheckTool: async (input: unknown, token: vscode.CancellationToken) =>
    (await import('./agents/check-tool')).invokeCheckTool(input, token),
  setWatching: (isOn: boolean) =>
    reporting(async () => (await import('./agents/watch')).setWatching(isOn)),
};

export type Features = typeof features;

export async function startFeatures(
  context: vscode.ExtensionContext,
  viewChanges: vscode.EventEmitter<void>,
): Promise<Features> {
  setExtensionContext(context);
  setViewChanges(viewChanges);
  // Nearly every feature needs the schema library. Loading it first halves the host's longest pause.
  await import('../trace/findings');
  await setImmediate();
  return features;
}
