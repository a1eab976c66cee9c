import { statusOf } from '../../trace/findings';
import { readThrough } from '../../workspace/overlay';
import type { Anchor, AnchorDetector } from '../anchor';
import { checkText } from './check-text';
import { openSources } from './open-sources';

export const detect: AnchorDetector = async ({ project, targets, sources, start }) => {
  const anchors: Anchor[] = [];
  for (const path of targets) {
    const text = (await readThrough(project.root, start, path)) ?? '';
    const index = await openSources(project, { path, text }, sources);
    if (!index) continue;
    anchors.push({
      id: 'dates',
      async check(candidate) {
        const now = (await readThrough(project.root, candidate, path)) ?? '';
        const { findings, results } = checkText(now, index, {
          document: { root: project.root, path },
        });
        const summary = results.map((result) => result.summary).join(' ');
        return { anchor: 'dates', status: statusOf(findings), summary, findings };
      },
    });
  }
  return anchors;
};
