import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { glob } from 'tinyglobby';

/** Bundled CommonJS dependencies call `require`, which an ES module does not have. */
const requireShim =
  "import { createRequire as __createRequire } from 'node:module';" +
  'const require = __createRequire(import.meta.url);';

async function entriesOf(pattern: string, nameOf: (path: string) => string): Promise<Entry[]> {
  return (await glob(pattern)).map((path) => ({ in: path, out: nameOf(path) }));
}

interface Entry {
  in: string;
  out: string;
}

await rm('dist', { recursive: true, force: true });
await Promise.all([
  // Splitting keeps start-up short: a dynamic import is a chunk that loads on first use.
  build({
    entryPoints: [
      ...(await entriesOf('src/*/main.ts', (path) => path.split('/')[1] ?? path)),
      ...(await entriesOf('src/**/*.worker.ts', (path) => basename(path, '.ts'))),
    ],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    loader: { '.wasm': 'file' },
    assetNames: 'assets/[name]',
    banner: { js: requireShim },
    logLevel: 'warning',
  }),
  build({
    entryPoints: await entriesOf('webview/main.tsx', () => 'webview'),
    outdir: 'dist',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    logLevel: 'warning',
  }),
]);
