import { indexSources } from '../../anchors/grounding/source-index';
import { defaultBounds, type Plan } from '../../cycle/plan';
import { openLibrary } from '../../runs/library';
import { hashOf } from '../../support/hash';
import { traceFormat } from '../../trace/events';
import { kindOf, languageOf } from '../../workspace/language';
import { asOnDisk, type Overlay } from '../../workspace/overlay';
import type { Case } from '../design/cases';
import { runIdOf } from '../store/records';
import type { Workplace } from './workplace';

export function stateWith({ path }: Case, text: string): Overlay {
  return new Map([[path, text]]);
}

/** Time spent in the queue is not the run's own, so only the experiment's budget bounds it. */
const bounds = { ...defaultBounds, maxAttempts: 0, maxSeconds: 7 * 86_400 };

export type Footing = Pick<Plan, 'header' | 'text' | 'persona' | 'library' | 'stateWith'> & {
  trace: string;
};

/** The parts of a plan that follow from the case and the text to start from. */
export function footingOf(
  place: Workplace,
  text: string,
  {
    trace,
    parent,
    ...header
  }: Omit<Partial<Plan['header']>, 'parent'> & { trace: string; parent?: string },
): Footing {
  const { id, project, settings } = place.lab.experiment;
  const version = hashOf(id, text).slice(0, 8);
  const { subject } = place;
  const { path, task, sources } = subject;
  return {
    trace,
    header: {
      format: traceFormat,
      id: runIdOf(trace, version),
      parent: parent === undefined ? undefined : { id: runIdOf(parent, version), attempt: 0 },
      origin: 'experiment',
      target: { path, language: languageOf(path), kind: kindOf(path), hash: hashOf(text) },
      task,
      sources: sources.map(({ name }) => name),
      mode: 'anchored',
      bounds,
      ...header,
    },
    text,
    persona: settings.persona,
    library: openLibrary(
      project,
      path,
      asOnDisk,
      sources.length > 0 ? indexSources(sources) : undefined,
    ),
    stateWith: (candidate) => stateWith(subject, candidate),
  };
}
