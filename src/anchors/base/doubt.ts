import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { readJsonc } from '../../support/jsonc';
import { memoize } from '../../support/memoize';
import { nameSome } from '../../support/text';
import { includesAll } from '../../syntax/terms';
import { fixtureFolders } from '../../workspace/ignored-folders';
import { asOnDisk, readThrough } from '../../workspace/overlay';
import type { Subject } from '../anchor';

/** Manifests and lock files, which decide what is installed beside the code. */
const dependencyFiles = [
  /^(?:package\.json|npm-shrinkwrap\.json|pnpm-workspace\.yaml|deno\.jsonc?|\.pnp\.cjs)$/,
  /\.lock(?:b|file|ed)?$|[.-]lock\.(?:json|ya?ml)$/,
  /^(?:pyproject\.toml|pylock\..*toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|pixi\.toml)$/,
  /(?:requirements|constraints).{0,100}\.(?:txt|in)$/,
  /^(?:go\.(?:mod|sum|work|work\.sum)|Cargo\.toml|Gemfile|composer\.json|mix\.exs|pubspec\.yaml)$/,
  /^(?:pom\.xml|build\.sbt|libs\.versions\.toml|deps\.edn|project\.clj|stack\.yaml|MODULE\.bazel)$/,
  /^(?:Package\.(?:swift|resolved)|Podfile|vcpkg\.json|conanfile\.\w+|packages\.config)$/,
  /\.(?:gradle(?:\.kts)?|gemspec|cabal|[cf]sproj|Packages\.props)$|\.patch$/,
];
const dependencyKey =
  /dependenc|requires|overrides|resolutions|workspace|sources|^(?:pnpm|uv|patch|catalogs?)$/i;
const document = /\.(?:md|markdown|rst|adoc)$/i;

/**
 * The base is rebuilt by putting back the text files under the root. Where the changes go further,
 * a failure seen there may be theirs, and this is the sentence that says so.
 */
export const doubtAboutBase = memoize(async (subject: Subject): Promise<string | undefined> => {
  const { base, purpose } = subject;
  if (!base || purpose !== 'check') return undefined;
  const paths = [
    ...(base.unrestored ?? []).filter((path) => !document.test(path)),
    ...(await dependencyChangesOf(subject)).map(({ path }) => path),
  ];
  if (paths.length === 0) return undefined;
  return `No failure is excused as old, because the base cannot be rebuilt without the changes to ${nameSome(paths)}.`;
});

/**
 * The files that no longer ask for something that the base depended on. The base runs with what is
 * installed now, so its tests may fail for that alone. Adding a dependency breaks none of them.
 */
export async function replacedDependencies(subject: Subject): Promise<string[]> {
  const piecesOf = (text = ''): string[] => text.split(/[\s,{}[\]]+/).filter(Boolean);
  return (await dependencyChangesOf(subject))
    .filter(({ before, after }) => !includesAll(piecesOf(after), piecesOf(before)))
    .map(({ path }) => path);
}

/** What a file said of dependencies and says now; nothing where it is absent or unreadable. */
interface DependencyChange {
  path: string;
  before?: string;
  after?: string;
}

const dependencyChangesOf = memoize(async ({ project, base }: Subject) => {
  const changes: DependencyChange[] = [];
  for (const [path, old] of base?.files ?? []) {
    if (!isDependencyFile(path)) continue;
    const now = await readThrough(project.root, asOnDisk, path).catch(() => undefined);
    const [before, after] = [old, now ?? null].map(
      (text) => dependenciesIn(path, text) ?? undefined,
    );
    if (now === undefined || before !== after) changes.push({ path, before, after });
  }
  return changes;
});

function isDependencyFile(path: string): boolean {
  if (path.split('/').some((folder) => fixtureFolders.includes(folder))) return false;
  const isInRequirements = /(?:^|\/)requirements\/[^/]+\.(?:txt|in)$/.test(path);
  return isInRequirements || dependencyFiles.some((name) => name.test(posix.basename(path)));
}

/** What a file says of dependencies: all of it, unless it is known to hold other settings too. */
function dependenciesIn(path: string, text: string | null): string | null {
  const name = posix.basename(path);
  try {
    if (name === 'package.json') return dependencyFields(readJsonc(text ?? '').value).join();
    const isToml = name === 'pyproject.toml' || name === 'Cargo.toml';
    return isToml ? dependencyFields(parseToml(text ?? '')).join() : text;
  } catch {
    return text;
  }
}

function dependencyFields(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    dependencyKey.test(key) ? JSON.stringify([key, inner]) : dependencyFields(inner),
  );
}
