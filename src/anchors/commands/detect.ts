import type { Anchor, AnchorDetector } from '../anchor';

export const detect: AnchorDetector = async (subject) => {
  const commands = Object.entries(subject.project.config.commands);
  if (commands.length === 0) return [];
  const { coveredFiles } = await import('../file-patterns');
  const { CommandAnchor } = await import('./command-anchor');
  const anchors: Anchor[] = [];
  for (const [name, settings] of commands) {
    const files = await coveredFiles(subject, settings.files);
    if (files.length > 0) anchors.push(new CommandAnchor(name, settings, subject, files));
  }
  return anchors;
};
