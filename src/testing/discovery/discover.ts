import { posix } from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { expand } from '../../toolchain/scripts';
import type { Config } from '../../workspace/config-schema';
import {
  dependencyFolders,
  fixtureFolders,
  inFolders,
  outputFolders,
  toolFolders,
} from '../../workspace/ignored-folders';
import { readThrough, type Overlay } from '../../workspace/overlay';
import { runners } from '../runners/runners';
import { mayHoldTests, type Ecosystem, type Files, type TestCommand } from './ecosystem';
import { node } from './node';
import { readPackage } from './node-packages';
import { python } from './python';
import { stepsIn, stepsOf, type Suite } from './suite';

/** JavaScript and Python have several runners each. Any other runner finds its own projects. */
const ecosystems: readonly Ecosystem[] = [
  node,
  python,
  ...runners.flatMap(({ ecosystem }) => ecosystem ?? []),
];
const manifests = ecosystems.flatMap((ecosystem) => ecosystem.manifests);
const ignore = [
  inFolders(...toolFolders, ...dependencyFolders, ...fixtureFolders),
  // Further down, `build` or `target` is as likely to be a package of the project.
  `{${outputFolders.join(',')}}/**`,
];
const isSearched = picomatch('**', { ignore });

function isListed(path: string): boolean {
  return manifests.includes(posix.basename(path)) || mayHoldTests(path);
}

/** The manifests and test files on disk. */
export async function listTestFiles(root: string): Promise<string[]> {
  return (await glob('**', { cwd: root, ignore, followSymbolicLinks: false })).filter(isListed);
}

export function filesIn(root: string, onDisk: readonly string[], state: Overlay): Files {
  const added = [...state.keys()].filter((path) => isSearched(path) && isListed(path));
  const paths = [...new Set([...onDisk, ...added])].filter((path) => state.get(path) !== null);
  return {
    root,
    paths: paths.sort(),
    read: async (path) => (await readThrough(root, state, path).catch(() => null)) ?? '',
  };
}

/** The suites that could load the targets in one state of the project. Runs nothing. */
export async function discoverSuites(
  files: Files,
  targets: readonly string[],
  { command, report }: Config['tests'],
): Promise<Suite[]> {
  if (command) {
    const { scripts } = await readPackage(files, '.');
    const runner = report && (await import('../runners/report-file')).reportRunner(report);
    const lines = expand(scripts, command);
    return [
      { folder: '.', steps: runner ? stepsOf(lines, runner) : await stepsIn(files, '.', lines) },
    ];
  }
  const commands = await findCommands(files, targets);
  return Promise.all(
    commands.map(async ({ lines, ...setting }) => ({
      ...setting,
      steps: await stepsIn(files, setting.folder, lines),
    })),
  );
}

async function findCommands(files: Files, targets: readonly string[]): Promise<TestCommand[]> {
  const find = async (among: readonly Ecosystem[]): Promise<TestCommand[]> =>
    (await Promise.all(among.map((ecosystem) => ecosystem.find(files, targets)))).flat();
  const ownersOf = (path: string): Ecosystem[] =>
    ecosystems.filter(({ sources }) => sources.test(path));

  // Tests in any language may read a data file, or drive a program written in another.
  const isSourceOnly = targets.length > 0 && targets.every((path) => ownersOf(path).length > 0);
  const own = isSourceOnly ? await find([...new Set(targets.flatMap(ownersOf))]) : [];
  const commands = own.length > 0 ? own : await find(ecosystems);
  if (commands.length > 0) return commands;
  // The last resort, for a project in any language.
  return /^test:/m.test(await files.read('Makefile'))
    ? [{ folder: '.', lines: ['make test'] }]
    : [];
}
