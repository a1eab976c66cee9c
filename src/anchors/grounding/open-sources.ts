import type { Project } from '../../workspace/project';
import { loadSources } from '../../workspace/sources/load';
import { resolveSources, type Document } from '../../workspace/sources/resolve';
import { indexSources, type SourceIndex } from './source-index';

/** Finds, reads and indexes a document's sources, doing again only what a change makes stale. */
export async function openSources(
  project: Project,
  document: Document,
  chosen: readonly string[] = [],
): Promise<SourceIndex | undefined> {
  const { paths } = await resolveSources(project, document, chosen);
  return paths.length > 0 ? indexSources(await loadSources(project.root, paths)) : undefined;
}
