import { modelFromEnvironment } from '../models/environment';
import type { Model } from '../models/model';
import type { RunRequest } from '../runs/requests';

export interface ModelFlags {
  model?: string;
  criticModel?: string;
  judge?: string[];
  baseUrl?: string;
}

/** The writer, the critic and the judges of a cycle, all on one server. */
export function modelsOf(flags: ModelFlags): Pick<RunRequest, 'model' | 'critic' | 'judges'> {
  const { criticModel, baseUrl } = flags;
  const connect = (model?: string): Model => modelFromEnvironment({ model, baseUrl });
  return {
    model: connect(flags.model),
    critic: criticModel === undefined || criticModel === 'off' ? criticModel : connect(criticModel),
    judges: flags.judge?.map(connect),
  };
}
