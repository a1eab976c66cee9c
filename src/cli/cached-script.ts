// An `import` of a built-in module would load all that it could ever need, such as streams for `fs`.
const fs = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const paths = process.getBuiltinModule('node:path');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

type Importer = (path: string) => Promise<unknown>;
type Body = (require: NodeJS.Require, scriptUrl: string, importChunk: Importer) => void;

/**
 * Runs a CommonJS script, and keeps what V8 compiled in `cacheFolder` for the next start.
 * Node does this by itself from version 22 only.
 */
export function runCached(url: URL, cacheFolder: URL): void {
  const filename = fileURLToPath(url);
  const text = fs.readFileSync(filename, 'utf8');
  // V8 would take the cache of any text of the same length, so the build ends the text with a hash.
  const cache = fileURLToPath(new URL(text.trimEnd().slice(-16), cacheFolder));
  const cachedData = readIfPossible(cache);
  const script = new Script(`(function (require, scriptUrl, importChunk) {${text}\n})`, {
    filename,
    cachedData,
  });
  if (!cachedData || script.cachedDataRejected) {
    // Only what has run is compiled, so showing the help or an error is no time to save.
    process.once('exit', () => {
      if (process.exitCode === 0 || process.exitCode === 1) save(cache, script.createCachedData());
    });
  }
  const importChunk: Importer = (path) => import(new URL(path, url).href);
  (script.runInThisContext() as Body)(createRequire(url), url.href, importChunk);
}

function readIfPossible(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Whole or not at all. Where the folder is read-only or full, the next start is merely slower. */
function save(path: string, bytes: Buffer): void {
  const draft = `${path}.${process.pid}`;
  try {
    fs.mkdirSync(paths.dirname(path), { recursive: true });
    fs.writeFileSync(draft, bytes);
    fs.renameSync(draft, path);
  } catch {
    if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}
