import type { Finding } from '../trace/findings';
import type { Project } from '../workspace/project';
import type { Anchor } from './anchor';
import { isHeldBack } from './tests/held-back';

/** A compiler or a linter can quote a held-back test as well as its runner can. */
export function markingHeldBack(anchor: Anchor, project: Project, target?: string): Anchor {
  const mark = (finding: Finding): Finding => {
    const { file } = finding;
    const isHidden = file !== undefined && file !== target && isHeldBack(project.config, file);
    return isHidden ? { ...finding, heldBack: true } : finding;
  };
  return {
    id: anchor.id,
    async check(candidate, signal) {
      const result = await anchor.check(candidate, signal);
      return { ...result, findings: result.findings.map(mark) };
    },
  };
}
