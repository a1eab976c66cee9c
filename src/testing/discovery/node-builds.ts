import { realpath } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isInside } from '../../workspace/project';
import { holdsTests } from '../test-files';
import { holds, type Files, type TestCommand } from './ecosystem';
import { dependentsOf, type Package } from './node-packages';

type Entries = Pick<Package, 'main' | 'exports'>;

interface Workspace {
  packages: readonly Package[];
  members: readonly Package[];
}

/** The packages whose builds the targets outdate and the suites may load, in the order to build. */
export async function staleBuilds(
  files: Files,
  targets: readonly string[],
  { packages, members }: Workspace,
  commands: readonly TestCommand[],
): Promise<Package[]> {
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
  const stale: Package[] = [];
  for (const member of members) {
    const isAtRisk = outputOf(member) && outdated.includes(member.folder) && isLoaded(member);
    if (isAtRisk && !(await leadsToSources(files, member))) stale.push(member);
  }
  // A package has more users than any that depends on it.
  stale.sort((a, b) => usersOf(b).length - usersOf(a).length);
  return [...new Set(stale.flatMap(builderOf))];
}

/** The built files that other packages load in place of the sources. */
function entriesOf({ main, exports }: Entries): string[] {
  const paths = JSON.stringify([exports, main]).matchAll(
    /"(?:\.\/)?((?:dist|build|lib|out)\/[^"]*)/g,
  );
  return [...paths].flatMap(([, path]) => path ?? []);
}

/** The folder that they are built into. */
export function outputOf(member: Entries): string | undefined {
  return entriesOf(member)[0]?.split('/')[0];
}

/** A tool such as `preconstruct dev` puts links or stubs in the build's place, which never go stale. */
async function leadsToSources(files: Files, member: Package): Promise<boolean> {
  const sources = join(files.root, member.folder, 'src');
  const leadsThere = async (entry: string): Promise<boolean> => {
    const path = posix.join(member.folder, entry);
    const real = await realpath(join(files.root, path)).catch(() => undefined);
    if (real && isInside(sources, real)) return true;
    return /^(?:module\.exports = require\(|export \* from )["'](?:\.\.\/)+src\//m.test(
      await files.read(path),
    );
  };
  const programs = entriesOf(member).filter((entry) => !/\.d\.[cm]?ts$/.test(entry));
  // The other entries are wrappers round that one.
  return (await Promise.all(programs.map(leadsThere))).includes(true);
}

function holdsSource(member: Package, targets: readonly string[]): boolean {
  // With no build of its own, `lib` may well hold the sources.
  const output = member.scripts.build && outputOf(member);
  const isBuilt = (path: string): boolean => !!output && holds(`${member.folder}/${output}`, path);
  return targets.some((path) => holds(member.folder, path) && !isBuilt(path) && !holdsTests(path));
}
