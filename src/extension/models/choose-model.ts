import * as vscode from 'vscode';
import { presets, type Preset } from '../../models/presets';
import { editorProvider, saveChoice, type Choice, type Choices } from './choices';
import { chooseOnServer } from './choose-on-server';
import { listEditorModels, nameOf } from './editor-model';

interface Row extends vscode.QuickPickItem {
  choice?: Choice;
  preset?: Preset;
}

export async function chooseModel(): Promise<void> {
  if (await chooseGenerator()) await chooseCritic();
}

export async function chooseGenerator(): Promise<Choice | undefined> {
  const choice = await pickModel('Choose the model that writes each attempt');
  if (choice) await saveChoice('model', choice);
  return choice;
}

export async function chooseCritic(): Promise<void> {
  const rows: (vscode.QuickPickItem & { critic?: Choices['critic'] })[] = [
    { label: 'The same model', detail: 'It reviews its own work.', critic: 'same' },
    { label: 'Another model…', detail: 'A more independent opinion.' },
    {
      label: 'No critic',
      detail: 'Anchors only: half the calls, and no self-verdict.',
      critic: 'off',
    },
  ];
  const title = 'Choose the critic that reviews each attempt';
  const row = await vscode.window.showQuickPick(rows, { title, ignoreFocusOut: true });
  const critic = row && (row.critic ?? (await pickModel(title)));
  if (critic) await saveChoice('critic', critic);
}

export async function pickModel(title: string): Promise<Choice | undefined> {
  const row = await vscode.window.showQuickPick(listRows(), {
    title,
    placeHolder: 'Your file, its findings and passages of its sources go to this model alone',
    ignoreFocusOut: true,
  });
  return row?.preset ? chooseOnServer(row.preset) : row?.choice;
}

async function listRows(): Promise<Row[]> {
  const inEditor = (await listEditorModels()).map((chat): Row => {
    const choice = { provider: editorProvider, model: nameOf(chat) };
    return { label: chat.name, description: chat.vendor, choice };
  });
  const servers = (needsKey: boolean): Row[] =>
    presets
      .filter((preset) => preset.needsKey === needsKey)
      .map((preset) => ({ label: preset.label, description: preset.baseUrl, preset }));
  return [
    ...section('In this editor, with no key', inEditor),
    ...section('Your own server', servers(false)),
    ...section('With an API key', servers(true)),
  ];
}

function section(label: string, rows: Row[]): Row[] {
  return rows.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...rows] : [];
}
