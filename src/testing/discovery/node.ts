import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { delegates, linesOf, runsNothing } from '../../toolchain/scripts';
import { quote } from '../../toolchain/shell';
import { ancestorsOf } from '../../workspace/project';
import { holdsTests } from '../test-files';
import {
  foldersWith,
  holds,
  nearest,
  outermost,
  ownTests,
  type Ecosystem,
  type Files,
  type TestCommand,
} from './ecosystem';
import { stepsOf } from './suite';

const sources = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/;
const strings = z.record(z.string(), z.string()).catch({});
const globs = z.array(z.string());
const workspacesSchema = z
  .union([globs, z.object({ packages: globs }).transform((w) => w.packages)])
  .catch([]);
const manifestSchema = z.object({
  name: z.string().catch(''),
  version: z.string().catch(''),
  scripts: strings,
  dependencies: strings,
  devDependencies: strings,
  peerDependencies: strings,
  workspaces: workspacesSchema,
  main: z.unknown().optional(),
  exports: z.unknown().optional(),
});

interface Package extends z.infer<typeof manifestSchema> {
  folder: string;
}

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
    const builds = staleBuilds(targets, packages, members, chosen);
    return [...builds.map((member) => buildOf(files, member)), ...chosen];
  },
};

export async function readPackage(files: Files, folder: string): Promise<Package> {
  const json: unknown = parseJson(await files.read(posix.join(folder, 'package.json')));
  return { ...(manifestSchema.safeParse(json).data ?? manifestSchema.parse({})), folder };
}

async function membersOf(
  files: Files,
  packages: readonly Package[],
  tops: readonly string[],
): Promise<Package[]> {
  const patterns: string[] = [];
  for (const { folder, workspaces } of packages.filter(
    (one) => tops.includes(one.folder) || one.folder === '.',
  )) {
    const pnpm = await files.read(posix.join(folder, 'pnpm-workspace.yaml'));
    const declared = [
      ...workspaces,
      ...workspacesSchema.parse(parseYaml(pnpm, { logLevel: 'silent' })),
    ];
    const within = (glob: string): string => posix.join(folder, glob, '.');
    patterns.push(
      ...declared.map((glob) =>
        glob.startsWith('!') ? `!${within(glob.slice(1))}` : within(glob),
      ),
    );
  }
  const ignore = patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isMember = picomatch(
    patterns.filter((glob) => !glob.startsWith('!')),
    { ignore },
  );
  return packages.filter(({ folder }) => folder !== '.' && isMember(folder));
}

/** The folders of the members that depend on those, directly or not. */
function dependentsOf(
  folders: readonly string[],
  packages: readonly Package[],
  members: readonly Package[],
): string[] {
  const reached = new Set(packages.filter(({ folder }) => folders.includes(folder)));
  for (const { name } of reached) {
    for (const member of members) if (dependsOn(member, name)) reached.add(member);
  }
  return [...reached].map(({ folder }) => folder);
}

function dependsOn(manifest: Package, name: string): boolean {
  const { dependencies, devDependencies, peerDependencies } = manifest;
  return [dependencies, devDependencies, peerDependencies].some((all) => Object.hasOwn(all, name));
}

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

/** The packages whose builds the targets outdate and the suites may load, in the order to build. */
function staleBuilds(
  targets: readonly string[],
  packages: readonly Package[],
  members: readonly Package[],
  commands: readonly TestCommand[],
): Package[] {
  const changed = members.filter((member) => targets.length === 0 || holdsSource(member, targets));
  const outdated = dependentsOf(
    changed.map(({ folder }) => folder),
    packages,
    members,
  );
  const usersOf = ({ folder }: Package): string[] => dependentsOf([folder], packages, packages);
  // Tests above a member can load it without declaring it.
  const isLoaded = (member: Package): boolean =>
    commands.some(
      ({ folder }) =>
        folder !== member.folder &&
        (holds(folder, member.folder) || usersOf(member).includes(folder)),
    );
  // A member with sources and no script of its own is built along with the whole workspace.
  const builderOf = (member: Package): Package[] => {
    if (member.scripts.build) return [member];
    if (!targets.some((path) => holds(`${member.folder}/src`, path))) return [];
    return packages.filter(({ folder, scripts }) => scripts.build && holds(folder, member.folder));
  };
  const builders = members
    .filter((member) => outputOf(member) && outdated.includes(member.folder) && isLoaded(member))
    // A package has more users than any that depends on it.
    .sort((a, b) => usersOf(b).length - usersOf(a).length)
    .flatMap(builderOf);
  return [...new Set(builders)];
}

/** The folder of the build that other packages load in place of the sources. */
function outputOf({ main, exports }: Package): string | undefined {
  return /"(?:\.\/)?(dist|build|lib|out)\//.exec(JSON.stringify([exports, main]))?.[1];
}

function holdsSource(member: Package, targets: readonly string[]): boolean {
  // With no build of its own, `lib` may well hold the sources.
  const output = member.scripts.build && outputOf(member);
  const isBuilt = (path: string): boolean => !!output && holds(`${member.folder}/${output}`, path);
  return targets.some((path) => holds(member.folder, path) && !isBuilt(path) && !holdsTests(path));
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
