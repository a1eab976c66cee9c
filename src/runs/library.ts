import { findQuote } from '../anchors/grounding/find-quote';
import { relevantPassages } from '../anchors/grounding/retrieve';
import type { SourceIndex } from '../anchors/grounding/source-index';
import type { Library } from '../cycle/plan';
import { kindOf } from '../workspace/language';
import type { Overlay } from '../workspace/overlay';
import type { Project } from '../workspace/project';
import { relatedFiles } from './related-files';

/** Prose may draw on its sources alone; code also gets the files around it. */
export function openLibrary(
  project: Project,
  target: string,
  state: Overlay,
  sources?: SourceIndex,
): Library {
  const surroundings = { root: project.root, target, state, isHidden: () => false };
  return {
    passages: (text, findings, limit) =>
      sources ? relevantPassages(sources, text, findings, limit) : [],
    findQuote: (quote) => sources && findQuote(sources, quote),
    related: async (text, findings, limit) =>
      kindOf(target) === 'code' ? relatedFiles(surroundings, text, findings, limit) : [],
  };
}
