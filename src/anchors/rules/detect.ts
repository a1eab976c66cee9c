import type { AnchorDetector } from '../anchor';

export const detect: AnchorDetector = async (subject) => {
  if (subject.project.config.rules.length === 0) return [];
  const { openRulesAnchor } = await import('./rules-anchor');
  return openRulesAnchor(subject);
};
