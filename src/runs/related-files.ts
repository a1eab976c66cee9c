import { posix } from 'node:path';
import { excerpt, linesMentioning } from '../cycle/excerpt';
import { withLf } from '../support/text';
import type { Finding, Passage } from '../trace/findings';
import { readThrough, type Overlay } from '../workspace/overlay';
import { staysInside } from '../workspace/project';

export interface Surroundings {
  root: string;
  target: string;
  state: Overlay;
  /** Files that must reach no prompt. */
  isHidden: (path: string) => boolean;
}

const maxFiles = 5;
const maxCharactersPerFile = 6000;
const smallestUsefulExcerpt = 300;

/** The files that the findings point at, then those that the target imports, cut to fit. */
export async function relatedFiles(
  { root, target, state, isHidden }: Surroundings,
  text: string,
  findings: readonly Finding[],
  limit: number,
): Promise<Passage[]> {
  const pointedAt = findings.flatMap(({ file }) => file ?? []);
  const files = new Map<string, string>();
  for (const path of new Set([...pointedAt, ...importedPaths(target, text)])) {
    if (files.size >= Math.min(maxFiles, Math.floor(limit / smallestUsefulExcerpt))) break;
    if (path === target || isHidden(path) || !staysInside(root, path)) continue;
    const content = await readThrough(root, state, path).catch(() => null);
    if (content) files.set(path, withLf(content));
  }
  const share = Math.min(Math.floor(limit / files.size), maxCharactersPerFile);
  return [...files].map(([source, content]) => {
    const lines = findings.flatMap(({ file, line }) => (file === source ? (line ?? []) : []));
    const focus = lines.length > 0 ? lines.slice(0, 6) : linesMentioning(content, text);
    return { source, text: excerpt(content, focus, share) };
  });
}

const scriptEndings = [
  '.ts',
  '.tsx',
  '.mts',
  '.js',
  '.jsx',
  '.mjs',
  '.cjs',
  '/index.ts',
  '/index.js',
];

/** Guesses, since a wrong one costs only a file that is not there. Only source files are named. */
function importedPaths(target: string, text: string): string[] {
  const folder = posix.dirname(target);
  if (target.endsWith('.py')) {
    const imports = [...text.matchAll(/^(?:from|import) (\.*)(\w[\w.]*)/gm)];
    return imports.flatMap(([, dots = '', name = '']) => {
      const file = `${name.replaceAll('.', '/')}.py`;
      const beside = posix.join(folder, '../'.repeat(Math.max(dots.length - 1, 0)), file);
      return dots === '' ? [beside, file, `src/${file}`] : [beside];
    });
  }
  const imports = [...text.matchAll(/\b(?:from |require\()['"](\.\.?\/[^'"\n]{1,200})['"]/g)];
  return imports.flatMap(([, specifier = '']) => {
    const stem = posix.join(folder, specifier).replace(/\.[cm]?[jt]sx?$/, '');
    return scriptEndings.map((ending) => stem + ending);
  });
}
