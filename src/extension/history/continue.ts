import * as vscode from 'vscode';
import { listStrategies } from '../../cycle/strategies';
import { checkSourcesInside, continuationOf } from '../../history/continuation';
import { targetIn } from '../../runs/apply';
import { labelOf } from '../../support/text';
import type { Run } from '../../trace/run';
import { goingOnFrom } from '../cycle/follow-ups';
import { startCycle, type Wish } from '../cycle/start-cycle';
import { readChoices } from '../models/choices';
import { pickModel } from '../models/choose-model';
import { openModel } from '../models/open-models';
import { placeOfTrace } from '../traces/find-trace';
import { openDocument, openPlace, reopen, type Place } from '../workspace/place';
import { askHistory } from './ask';
import { pickRun } from './pick-run';
import { chooseRoot, rootHolding } from './roots';

export async function continueStored(given: unknown): Promise<void> {
  const trace = await pickRun(given, 'Continue which run?');
  if (!trace) return;
  const { run } = await askHistory('open', { trace });
  const attempt = await pickAttempt(run);
  if (attempt === undefined) return;
  const place = (await placeOfTrace(trace)) ?? (await placeForForeign(trace, run));
  if (place) await continueFrom(place, run, attempt);
}

/** Starts a new run from an attempt, after asking for the model and the strategy. */
export async function continueFrom(
  place: Place,
  run: Run,
  attempt: number,
  { extraFiles }: Pick<Wish, 'extraFiles'> = {},
): Promise<void> {
  const continuation = goingOnFrom(run, attempt);
  const { path } = targetIn(place.project.root, run);
  const document = await openDocument(place, path);
  const model = await askForModel();
  const strategy = model && (await askForStrategy(place, run));
  if (!strategy) return;
  await startCycle(
    { path, document, place: await reopen(place) },
    { ...continuation, ...model, strategy, extraFiles },
  );
}

async function pickAttempt(run: Run): Promise<number | undefined> {
  const { parent } = continuationOf(run);
  const rows = run.attempts
    .filter(({ text }) => text !== undefined)
    .map(({ index, anchorVerdict, categories }) => ({
      label: `Attempt ${index}`,
      description: index === parent?.attempt ? `${anchorVerdict}, the best` : anchorVerdict,
      detail: categories.map(labelOf).join(', '),
      index,
    }));
  return (await vscode.window.showQuickPick(rows.reverse(), { title: 'Continue from' }))?.index;
}

/** Another model serves this run alone, and the user's own choice stays as it is. */
async function askForModel(): Promise<Pick<Wish, 'model'> | undefined> {
  const own = readChoices().model?.model;
  if (own === undefined) return {};
  const title = 'Continue with which model?';
  const rows = [{ label: own, description: 'your model' }, { label: 'Another model…' }];
  const row = await vscode.window.showQuickPick(rows, { title, ignoreFocusOut: true });
  if (row !== rows[1]) return row && {};
  const choice = await pickModel(title);
  return choice && { model: await openModel(choice) };
}

async function askForStrategy({ project }: Place, { header }: Run): Promise<string | undefined> {
  const rows = (await listStrategies(project.root))
    .map(({ name, description }) => ({
      label: name,
      description: name === header.strategy ? 'as before' : '',
      detail: description,
    }))
    .sort((a, b) => b.description.length - a.description.length);
  const options = { title: 'Continue with which strategy?', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(rows, options))?.label;
}

async function placeForForeign(trace: string, run: Run): Promise<Place | undefined> {
  const root = rootHolding(trace) ?? (await chooseRoot('Continue in which project?'));
  if (!root) return undefined;
  const place = await openPlace(root);
  checkSourcesInside(place.project.root, run);
  const detail =
    `The tests of ${root} will run the code that it holds, with your permissions, and the ` +
    'files that it names go to your model.';
  const question = 'Continue a run that was made elsewhere?';
  const answer = await vscode.window.showWarningMessage(
    question,
    { modal: true, detail },
    'Continue',
  );
  return answer && place;
}
