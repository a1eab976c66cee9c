import { dirname } from 'node:path';
import { checkSourcesInside, continuationOf } from '../../history/continuation';
import { modelFromEnvironment } from '../../models/environment';
import type { Model } from '../../models/model';
import { targetIn } from '../../runs/apply';
import { startRun } from '../../runs/start-run';
import { dataPath } from '../../workspace/data-folder';
import { openProject } from '../../workspace/project';
import { openNamedRun } from '../named-run';
import { concludeRun, watchRun } from '../output/run';

interface Options {
  attempt?: number;
  model?: string;
  criticModel?: string;
  baseUrl?: string;
  strategy?: string;
  framing?: string;
  maxAttempts?: number;
  json?: boolean;
}

export async function continueRun(name: string, options: Options): Promise<void> {
  const { baseUrl, criticModel, framing, maxAttempts, json } = options;
  const project = await openProject(process.cwd());
  const { run, trace } = await openNamedRun(project.root, name);
  if (dirname(trace) !== dataPath(project.root, 'runs')) checkSourcesInside(project.root, run);
  const connect = (model?: string): Model => modelFromEnvironment({ model, baseUrl });
  const request = {
    ...continuationOf(run, options.attempt),
    ...{ project, framing, trusted: true, bounds: { maxAttempts } },
    path: targetIn(project.root, run).path,
    strategy: options.strategy ?? run.header.strategy,
    model: connect(options.model),
    critic: criticModel === undefined || criticModel === 'off' ? criticModel : connect(criticModel),
  } as const;
  concludeRun(await startRun(request, watchRun(json)), json);
}
