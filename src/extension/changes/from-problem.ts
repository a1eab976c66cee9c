import * as vscode from 'vscode';
import { projectPath } from '../../workspace/project';
import { problemsIn, type Problem } from '../problems/problems';
import { targetOf, type Target } from '../workspace/place';
import { acceptChange } from './accept';
import { repair } from './repair';

/** The commands behind quick fixes. Their arguments are a document's address and a fingerprint. */
export async function repairProblem(uri: unknown, fingerprint: unknown): Promise<void> {
  const found = await findProblem(uri, fingerprint);
  if (!found) return;
  const { place, path, finding, base, baseTests, target } = found;
  const origin = { base, baseTests, target: target && projectPath(place.folder, target.fsPath) };
  await repair(place, { ...finding, file: path }, origin);
}

export async function acceptProblem(uri: unknown, fingerprint: unknown): Promise<void> {
  const found = await findProblem(uri, fingerprint);
  if (found) await acceptChange(found.place, found.finding);
}

async function findProblem(uri: unknown, print: unknown): Promise<(Problem & Target) | undefined> {
  if (!(uri instanceof vscode.Uri)) return undefined;
  const problem = problemsIn(uri).find(({ finding }) => finding.fingerprint === print);
  return (
    problem && { ...problem, ...(await targetOf(await vscode.workspace.openTextDocument(uri))) }
  );
}
