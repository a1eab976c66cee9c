import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import type { Subject } from './anchor';

const neverSearched = ['node_modules', '.git', '.falsepass', '.venv', 'venv', '__pycache__'];

/**
 * The targets that a setting's globs cover; with no targets, every such file of the project.
 * A glob that starts with `!` takes files away.
 */
export async function coveredFiles(
  { project, targets }: Pick<Subject, 'project' | 'targets'>,
  patterns: readonly string[],
): Promise<string[]> {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).map((glob) => glob.slice(1));
  if (targets.length > 0) {
    const isCovered = picomatch(wanted, { dot: true, ignore });
    return targets.filter((target) => isCovered(target));
  }
  const files = await glob(wanted, {
    cwd: project.root,
    dot: true,
    expandDirectories: false,
    followSymbolicLinks: false,
    ignore: [...ignore, ...neverSearched.map((folder) => `**/${folder}/**`)],
  });
  return files.sort();
}
