import type { Source } from '../../workspace/sources/source';

export interface SourceIndex {
  sources: readonly Source[];
}

export function indexSources(sources: readonly Source[]): SourceIndex {
  return { sources };
}
