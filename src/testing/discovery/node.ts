import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { delegates, linesOf, runsNothing } from '../../toolchain/scripts';
import { quote } from '../../toolchain/shell';
import { ancestorsOf } from '../../workspace/project';
import {
  foldersWith,
  nearest,
  outermost,
  ownTests,
  type Ecosystem,
  type Files,
  type TestCommand,
} from './ecosystem';
import { staleBuilds } from './node-builds';
import { dependentsOf, dependsOn, membersOf, readPackage, type Package } from './node-packages';
import { stepsOf } from './suite';

const sources = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/;

export const node: Ecosystem = {
  sources,
  manifests: ['package.json'],
  async find(files, targets) {
    const marked = foldersWith(files, 'package.json');
    const folders = [...new Set(['.', ...marked])];
    const packages = await Promise.all(folders.map((folder) => readPackage(files, folder)));
    const tops = outermost(marked);
    const members = await membersOf(files, packages, tops);
    const commands = await Promise.all(
      packages.map((one) => commandOf(files, one, folders, members)),
    );
    const tested = commands.flatMap((command) => command?.folder ?? []);

    const owners = (among: readonly string[]): string[] =>
      targets.flatMap((target) => nearest(among, target) ?? []);
    const wanted = new Set(
      targets.length === 0
        ? [...tops, ...members.map(({ folder }) => folder)]
        : [...owners(tested), ...dependentsOf(owners(folders), packages, members)],
    );
    // Tests at the top of a monorepo may load any of its packages.
    const hasTopTests = ownTests(files, folders, '.', sources).length > 0;
    if (members.length > 0 ? hasTopTests : targets.length === 0) wanted.add('.');
    const chosen = commands.flatMap((one) => (one && wanted.has(one.folder) ? one : []));
    const builds = await staleBuilds(files, targets, { packages, members }, chosen);
    return [...builds.map((member) => buildOf(files, member)), ...chosen];
  },
};

async function commandOf(
  files: Files,
  manifest: Package,
  folders: readonly string[],
  members: readonly Package[],
): Promise<TestCommand | undefined> {
  const { scripts } = manifest;
  const isTested = members.some((member) => member.scripts.test);
  const scripted = scripts.test ? linesOf(scripts, 'test') : [];
  const own = scripted.filter((line) => !(isTested && delegates(line)));
  const isDelegated = own.length < scripted.length;
  // In a monorepo, a package without a script is tested from the top.
  const isTestedAbove = members.includes(manifest) && (await isTestedFromTop(files));
  if (runsNothing(own) && isTestedAbove) return undefined;
  const lines = runsNothing(own) ? await inferLines(files, manifest, folders) : own;
  if (lines.length === 0) return undefined;

  if (isDelegated && !stepsOf(lines).some(({ runner }) => runner)) return undefined;
  return { ...settingOf(files, manifest, 'test'), lines };
}

function buildOf(files: Files, manifest: Package): TestCommand {
  const lines = linesOf(manifest.scripts, 'build');
  return { ...settingOf(files, manifest, 'build'), lines, isBuild: true };
}

/** What the package manager would give one of the package's scripts. */
function settingOf(
  files: Files,
  { folder, name, version }: Package,
  script: string,
): Omit<TestCommand, 'lines'> {
  const env = { npm_lifecycle_event: script, npm_package_name: name, npm_package_version: version };
  // Plug'n'Play has no node_modules, so only Yarn can find a package's programs.
  const isPlugAndPlay = ancestorsOf(join(files.root, folder)).some((place) =>
    existsSync(join(place, '.pnp.cjs')),
  );
  return { folder, env, ...(isPlugAndPlay && { launcher: 'yarn exec' }) };
}

async function isTestedFromTop(files: Files): Promise<boolean> {
  const { scripts } = await readPackage(files, '.');
  const lines = scripts.test ? linesOf(scripts, 'test') : [];
  return !runsNothing(lines) && !lines.some(delegates);
}

/** For a package with tests but no script: the runner that it depends on or its tests import. */
async function inferLines(
  files: Files,
  manifest: Package,
  folders: readonly string[],
): Promise<string[]> {
  const tests = ownTests(files, folders, manifest.folder, sources);
  const texts = await Promise.all(
    tests.map((path) => files.read(posix.join(manifest.folder, path))),
  );
  const importing = (module: string): string[] =>
    tests.filter((_, at) =>
      [`'${module}'`, `"${module}"`].some((name) => texts[at]?.includes(name)),
    );
  if (tests.length === 0) return [];

  const runner = ['vitest', 'jest', 'mocha', 'ava', 'tap'].find((name) =>
    dependsOn(manifest, name),
  );
  if (runner) return [runner];
  if (importing('vitest').length > 0) return ['vitest'];
  if (importing('@jest/globals').length > 0) return ['jest'];
  if (importing('bun:test').length > 0) return ['bun test'];
  const nodeTests = importing('node:test').map((path) =>
    quote(path.startsWith('-') ? `./${path}` : path),
  );
  if (nodeTests.length === 0) return [];
  const hasTsx = dependsOn(manifest, 'tsx') || existsSync(join(files.root, 'node_modules', 'tsx'));
  return [`node ${hasTsx ? '--import tsx ' : ''}--test ${nodeTests.join(' ')}`];
}
