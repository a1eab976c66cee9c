import { appendFile, cp, readFile, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { glob } from 'tinyglobby';
import { hashOf } from '../src/support/hash';
import { writeSchemas } from './schemas';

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

/** The integrity anchor's parser and its grammars. */
const wasmFiles = [
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  ...['typescript', 'tsx', 'python', 'go', 'rust'].map(
    (name) => `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`,
  ),
];

const forNode: BuildOptions = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its Node build is CommonJS, which has no named exports once it is a lazy chunk.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  logLevel: 'warning',
};

/** Splitting keeps start-up short: a dynamic import is a chunk that loads on first use. */
async function buildModules(): Promise<Metafile> {
  const { metafile } = await build({
    ...forNode,
    entryPoints: [
      { in: 'src/cli/program.ts', out: 'program' },
      { in: 'src/extension/features.ts', out: 'features' },
      ...(await entriesOf('src/**/*.worker.ts', (path) => basename(path, '.ts'))),
    ],
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    external: ['vscode'],
    banner: { js: requireShim },
    metafile: true,
  });
  return metafile;
}

/** The dynamic imports that every `falsepass check` makes. */
const alwaysLoadedByCheck = [
  'src/cli/commands/check.ts',
  'src/anchors/commands/detect.ts',
  'src/anchors/grounding/detect.ts',
  'src/anchors/rules/detect.ts',
];

/**
 * Joins those chunks into the one script that `src/cli/main.ts` runs. Any other chunk that a check
 * needs is loaded as it stands, with its own copy of the modules that it shares with the script.
 */
async function buildCheckScript({ outputs }: Metafile): Promise<void> {
  const entryPoints = Object.values(outputs).map(({ entryPoint }) => entryPoint);
  const gone = alwaysLoadedByCheck.find((path) => !entryPoints.includes(path));
  if (gone) throw new Error(`${gone} is no longer a dynamic import.`);
  // A script that `node:vm` runs cannot import, so it is handed a function that can.
  const handOver = (call: string, name: string): string => {
    const { entryPoint = '' } = outputs[`dist/chunks/${name}`] ?? {};
    return alwaysLoadedByCheck.includes(entryPoint) ? call : `importChunk("./chunks/${name}")`;
  };
  const joinChunks: Plugin['setup'] = (bundler) =>
    bundler.onLoad({ filter: /\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8'))
        .replace(requireShim, '')
        .replace(/import\("\.\/(?:chunks\/)?([\w.-]+)"\)/g, handOver),
    }));
  await build({
    ...forNode,
    entryPoints: ['dist/program.js'],
    outfile: 'dist/check.cjs',
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'scriptUrl' },
    plugins: [{ name: 'join-chunks', setup: joinChunks }],
  });
  await appendFile('dist/check.cjs', `// ${hashOf(await readFile('dist/check.cjs', 'utf8'))}\n`);
}

for (const built of ['dist', 'node_modules/.cache/falsepass']) {
  await rm(built, { recursive: true, force: true });
}
await Promise.all([
  writeSchemas(),
  ...wasmFiles.map((path) => cp(path, `dist/wasm/${basename(path)}`)),
  buildModules().then(buildCheckScript),
  build({
    ...forNode,
    entryPoints: ['src/cli/main.ts'],
    outfile: 'dist/cli.js',
    format: 'esm',
    external: ['./program.js'],
  }),
  // An ES module would load behind every other extension's start, so the registrations are not one.
  build({
    ...forNode,
    entryPoints: ['src/extension/main.ts'],
    outfile: 'dist/extension.cjs',
    format: 'cjs',
    external: ['vscode', './features.js'],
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
