import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { configFileName, loadConfig, type Config } from './config/config';

export interface Project {
  /** Absolute, with links resolved. */
  root: string;
  config: Config;
}

const rootMarks = [
  configFileName,
  '.git',
  'pnpm-workspace.yaml',
  'go.work',
  'package.json',
  'tsconfig.json',
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'pytest.ini',
  'go.mod',
  'Cargo.toml',
];

/** The project that holds a folder. */
export async function openProject(folder: string): Promise<Project> {
  const root = findProjectRoot(await realpath(folder));
  return { root, config: await loadConfig(root) };
}

export function findProjectRoot(folder: string): string {
  const isMarked = (place: string): boolean =>
    rootMarks.some((mark) => existsSync(join(place, mark)));
  return ancestorsOf(folder).find(isMarked) ?? folder;
}

/** The folder itself, then each of its parents. */
export function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}

/** A path as traces and overlays hold it: relative to the root, with forward slashes. */
export function projectPath(root: string, path: string): string {
  return relative(root, resolve(root, path)).split(sep).join('/');
}

export function isInside(root: string, path: string): boolean {
  const route = relative(root, resolve(root, path));
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}
