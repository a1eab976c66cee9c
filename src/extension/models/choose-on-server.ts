import * as vscode from 'vscode';
import { resolveEndpoint, type Endpoint } from '../../models/endpoint';
import { ModelError } from '../../models/model';
import { listModels } from '../../models/openai-compatible';
import type { Preset } from '../../models/presets';
import { messageOf } from '../../support/errors';
import { inert } from '../support/report';
import type { Choice } from './choices';
import { askForKey, storedKey } from './keys';

interface Row extends vscode.QuickPickItem {
  action?: 'type-name' | 'change-key';
}

/** Asks for what the preset leaves open: the address, the key, and one of the server's models. */
export async function chooseOnServer(preset: Preset): Promise<Choice | undefined> {
  const baseUrl = preset.needsKey && preset.baseUrl ? preset.baseUrl : await askForAddress(preset);
  if (!baseUrl) return undefined;
  const endpoint = resolveEndpoint({ baseUrl, preset });
  const lacksKey = preset.needsKey && (await storedKey(endpoint)) === undefined;
  if (lacksKey && !(await askForKey(endpoint))) return undefined;

  const model = await pickName(baseUrl, endpoint);
  if (!model) return undefined;
  return { provider: preset.id, model, ...(baseUrl !== preset.baseUrl && { baseUrl }) };
}

function askForAddress(preset: Preset): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: `${preset.label}: the server's address`,
    value: preset.baseUrl,
    placeHolder: preset.exampleUrl,
    ignoreFocusOut: true,
    validateInput(baseUrl) {
      try {
        return void resolveEndpoint({ baseUrl, preset });
      } catch (error) {
        return messageOf(error);
      }
    },
  });
}

async function pickName(baseUrl: string, endpoint: Endpoint): Promise<string | undefined> {
  const title = `Choose a model at ${endpoint.baseUrl}`;
  const rows = listRows(baseUrl, endpoint);
  const row = await vscode.window.showQuickPick(rows, { title, ignoreFocusOut: true });
  if (row?.action === 'change-key') {
    return (await askForKey(endpoint)) === undefined ? undefined : pickName(baseUrl, endpoint);
  }
  if (row?.action !== 'type-name') return row?.label;
  const prompt = "The model's name, as the server spells it";
  return (await vscode.window.showInputBox({ title, prompt, ignoreFocusOut: true }))?.trim();
}

async function listRows(baseUrl: string, endpoint: Endpoint): Promise<Row[]> {
  const { preset } = endpoint;
  const typeName: Row = { label: '$(edit) Type a name…', action: 'type-name', alwaysShow: true };
  const changeKey: Row = { label: '$(key) Set or remove the key…', action: 'change-key' };
  try {
    const names = await listModels({ baseUrl, preset, apiKey: await storedKey(endpoint) });
    return [...names.map((label) => ({ label })), typeName, changeKey];
  } catch (error) {
    // Not every server lists its models, so the user can still go on.
    void vscode.window.showWarningMessage(inert(messageOf(error)));
    const isKeyAtFault = error instanceof ModelError && error.kind === 'bad-key';
    return isKeyAtFault ? [changeKey, typeName] : [typeName, changeKey];
  }
}
