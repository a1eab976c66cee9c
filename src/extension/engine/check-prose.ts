import { checkText } from '../../anchors/grounding/check-text';
import { openSources } from '../../anchors/grounding/open-sources';
import type { Project } from '../../workspace/project';

export interface ProseRequest {
  project: Project;
  path: string;
  text: string;
  sources?: readonly string[];
}

export type ProseCheck = ReturnType<typeof checkText> & { sources: string[] };

/** Nothing for a document that has no sources. Sources are read again only once they change. */
export async function checkProse(request: ProseRequest): Promise<ProseCheck | undefined> {
  const { project, path, text, sources } = request;
  const index = await openSources(project, { path, text }, sources);
  if (!index) return undefined;
  const options = { document: { root: project.root, path }, settings: project.config.grounding };
  return { ...checkText(text, index, options), sources: index.sources.map(({ name }) => name) };
}
