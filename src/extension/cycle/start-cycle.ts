import type * as vscode from 'vscode';
import type { RunRequest } from '../../runs/requests';
import { runJob } from '../engine/engine';
import { openModels } from '../models/open-models';
import { sourcesChosenFor } from '../prose/untitled-sources';
import { setting } from '../settings';
import { watchRun } from '../timeline/watch';
import { settingOf, type Target } from '../workspace/place';

/** What a caller adds to the file and the user's settings. */
export type Wish = Partial<RunRequest> & {
  /** The document's text that `text` grew from, when the cycle continues another. */
  original?: string;
};

export async function startCycle(target: Target, { original, ...wish }: Wish): Promise<void> {
  const { place, path, document } = target;
  const models = await openModels();
  if (!models) return;
  const request: RunRequest = {
    ...settingOf(place),
    ...preferences(document.uri),
    ...models,
    path,
    text: document.getText(),
    sources: sourcesChosenFor(document),
    ...wish,
  };
  await watchRun({ place, path, original, extraFiles: wish.extraFiles }, (observer) =>
    runJob('run', request, observer),
  );
}

/** What the user has not set is left for `falsepass.json` or the defaults to fill. */
function preferences(uri: vscode.Uri): Partial<RunRequest> {
  return {
    mode: setting('cycle.mode', uri),
    framing: setting('cycle.framing', uri),
    strategy: setting('cycle.strategy', uri),
    bounds: {
      maxAttempts: setting('cycle.maxAttempts', uri),
      maxTokens: setting('cycle.maxTokens', uri),
      maxSeconds: setting('cycle.maxSeconds', uri),
    },
  };
}
