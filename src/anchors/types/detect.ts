import { languageOf } from '../../workspace/language';
import type { AnchorDetector } from '../anchor';
import { allConfigs, configsAbove } from './configs';

/** JSON is here because a change to a tsconfig or an imported JSON file can break the types. */
const languages = ['typescript', 'javascript', 'json'];

export const detect: AnchorDetector = async (subject) => {
  const { root, config } = subject.project;
  const isWhole = subject.targets.length === 0;
  const targets = subject.targets.filter((path) => languages.includes(languageOf(path)));
  if (!config.types.enabled || (!isWhole && targets.length === 0)) return [];

  const found = isWhole
    ? await allConfigs(root)
    : targets.flatMap((target) => configsAbove(root, target));
  const configs = [...new Set(config.types.projects ?? found)];
  if (configs.length === 0) return [];
  const { TypesAnchor } = await import('./types-anchor');
  return [new TypesAnchor({ ...subject, targets }, configs)];
};
