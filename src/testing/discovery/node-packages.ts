import { posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import type { Files } from './ecosystem';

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

export interface Package extends z.infer<typeof manifestSchema> {
  folder: string;
}

export async function readPackage(files: Files, folder: string): Promise<Package> {
  const json: unknown = parseJson(await files.read(posix.join(folder, 'package.json')));
  return { ...(manifestSchema.safeParse(json).data ?? manifestSchema.parse({})), folder };
}

export async function membersOf(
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
export function dependentsOf(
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

export function dependsOn(manifest: Package, name: string): boolean {
  const { dependencies, devDependencies, peerDependencies } = manifest;
  return [dependencies, devDependencies, peerDependencies].some((all) => Object.hasOwn(all, name));
}
