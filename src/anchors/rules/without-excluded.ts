import type { Subject } from '../anchor';

/**
 * The passages that do not give away an item on the targets' exclusion lists. A doubtful passage
 * goes too: a model that is shown an item tends to copy it.
 */
export async function withoutExcluded<T extends { text: string }>(
  passages: readonly T[],
  subject: Pick<Subject, 'project' | 'targets'>,
): Promise<T[]> {
  const { root, config } = subject.project;
  let kept = [...passages];
  for (const { files, exclude, excludeFrom } of config.rules) {
    if (!exclude && !excludeFrom) continue;
    const { coveredFiles } = await import('../file-patterns');
    if ((await coveredFiles(subject, files)).length === 0) continue;
    const { loadRules } = await import('./rules');
    const { exclusions } = await loadRules({ exclude, excludeFrom }, root);
    kept = kept.filter(({ text }) => exclusions.check(text).length === 0);
  }
  return kept;
}
