import * as vscode from 'vscode';
import type { Endpoint } from '../../models/endpoint';
import { extensionContext } from '../support/context';

/** A key is filed under its server's address, so a changed address finds none to send. */
function secretName({ baseUrl }: Endpoint): string {
  return `key:${baseUrl}`;
}

export async function storedKey(endpoint: Endpoint): Promise<string | undefined> {
  return extensionContext().secrets.get(secretName(endpoint));
}

/** Stores what the user gives: an empty answer forgets the key. None if they back out. */
export async function askForKey(endpoint: Endpoint): Promise<string | undefined> {
  const key = await vscode.window.showInputBox({
    title: `API key for ${endpoint.baseUrl}`,
    prompt: "Kept in the editor's secret storage, and sent to this address only. Empty for none.",
    password: true,
    ignoreFocusOut: true,
  });
  const { secrets } = extensionContext();
  if (key?.trim()) await secrets.store(secretName(endpoint), key.trim());
  else if (key !== undefined) await secrets.delete(secretName(endpoint));
  return key?.trim();
}
