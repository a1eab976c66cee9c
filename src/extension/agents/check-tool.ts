import * as vscode from 'vscode';
import { UserError } from '../../support/errors';
import { runJob } from '../engine/engine';
import { signalOf } from '../support/progress';
import { activePlace } from '../workspace/active';
import { settingOf } from '../workspace/place';

/** The anchors as a tool of the editor's chat agents. The worker parses the model's input. */
export async function invokeCheckTool(
  input: unknown,
  token: vscode.CancellationToken,
): Promise<vscode.LanguageModelToolResult> {
  const place = await activePlace();
  if (!place) throw new UserError('No project was chosen to check.');
  const request = { ...settingOf(place), input };
  const text = await runJob('checkForModel', request, { signal: signalOf(token) });
  return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
}
