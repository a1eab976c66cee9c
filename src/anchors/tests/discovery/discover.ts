import { configFileName, parseConfig, type Config } from '../../../workspace/config/config';
import type { Overlay } from '../../../workspace/overlay';
import type { Subject } from '../../anchor';
import type { Files } from './files';
import { node, readPackage } from './node';
import { expand } from './scripts';
import { stepsOf, type Ecosystem, type Suite } from './suite';

const ecosystems: readonly Ecosystem[] = [node];

/** The suites that could load the targets in one state of the project. Runs nothing. */
export async function discoverSuites(subject: Subject, files: Files): Promise<Suite[]> {
  const { command } = settingsOf(subject);
  if (command) {
    const { scripts } = await readPackage(files, '.');
    return [{ folder: '.', steps: stepsOf(expand(scripts, command)) }];
  }
  const { targets } = subject;
  const find = async (among: readonly Ecosystem[]): Promise<Suite[]> =>
    (await Promise.all(among.map((ecosystem) => ecosystem.find(files, targets)))).flat();
  const ownersOf = (path: string): Ecosystem[] =>
    ecosystems.filter(({ sources }) => sources.test(path));

  // Tests in any language may read a data file, or drive a program written in another.
  const isSourceOnly = targets.length > 0 && targets.every((path) => ownersOf(path).length > 0);
  const own = isSourceOnly ? await find([...new Set(targets.flatMap(ownersOf))]) : [];
  return own.length > 0 ? own : find(ecosystems);
}

/** The settings as they stood at the start, so that a change cannot choose how it is tested. */
export function settingsOf({
  project,
  start,
}: {
  project: Subject['project'];
  start: Overlay;
}): Config['tests'] {
  const text = start.get(configFileName);
  try {
    return text ? parseConfig(text).tests : project.config.tests;
  } catch {
    return project.config.tests;
  }
}
