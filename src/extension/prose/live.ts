import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { SupportedFact } from '../../anchors/grounding/claims';
import { messageOf } from '../../support/errors';
import { oneLine } from '../../support/text';
import { runJob } from '../engine/engine';
import { rangeOf, setProblems } from '../problems/problems';
import { spanFinder } from '../problems/spans';
import { setting } from '../settings';
import { targetOf } from '../workspace/place';
import { sourcesChosenFor } from './untitled-sources';
import { showStatus } from './status';

const pauseMs = 200;
const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
const supported = new WeakMap<vscode.TextDocument, { version: number; facts: SupportedFact[] }>();

/** Holds a document against its sources, with no model, once the typing pauses. */
export function checkSoon(document: vscode.TextDocument): void {
  clearTimeout(timers.get(document));
  const check = (): void => {
    timers.delete(document);
    void checkNow(document);
  };
  timers.set(document, setTimeout(check, pauseMs));
}

async function checkNow(document: vscode.TextDocument): Promise<void> {
  if (document.isClosed || !setting('checkAsYouType', document.uri)) return forget(document);
  try {
    const { place, path } = await targetOf(document);
    const { version } = document;
    const text = document.getText();
    const sources = sourcesChosenFor(document);
    const checked = await runJob('checkProse', { project: place.project, path, text, sources });
    if (document.version !== version) return;
    if (!checked || document.isClosed) return forget(document);

    const spanOf = spanFinder(text);
    const problems = checked.findings.map((finding) => ({ finding, span: spanOf(finding) }));
    setProblems(document, 'live', problems);
    supported.set(document, { version, facts: checked.facts });
    showStatus(document, checked);
  } catch (error) {
    // A half-typed `sources:` line must not raise a notification at every key.
    forget(document);
    showStatus(document, { problem: messageOf(error) });
  }
}

function forget(document: vscode.TextDocument): void {
  if (supported.delete(document)) setProblems(document, 'live', []);
  showStatus(document, undefined);
}

/** Shows the passage that supports the fact under the pointer. */
export function hoverFact(
  document: vscode.TextDocument,
  position: vscode.Position,
): vscode.Hover | undefined {
  const known = supported.get(document);
  if (known?.version !== document.version) return undefined;
  const offset = document.offsetAt(position);
  const fact = known.facts.find(({ start, end }) => start <= offset && offset <= end);
  if (!fact) return undefined;

  const contents = new vscode.MarkdownString('**Supported** by ')
    .appendText(basename(fact.passage.source))
    .appendText(fact.derivation ? `, as ${fact.derivation}` : '')
    .appendMarkdown('\n\n> ')
    .appendText(oneLine(fact.passage.text, 600));
  // `appendText` makes every space unbreakable, and a passage has to wrap.
  contents.value = contents.value.replaceAll('&nbsp;', ' ');
  return new vscode.Hover(contents, rangeOf(document, fact));
}
