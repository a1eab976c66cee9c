import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, posix, win32 } from 'node:path';
import { glob } from 'tinyglobby';
import { loadTestPrefix } from '../../syntax/languages/rust-execution';
import { findSubcommand } from '../../toolchain/programs';
import { quote } from '../../toolchain/shell';
import { foldersFor, foldersWith, nearest, type Ecosystem } from '../discovery/ecosystem';
import { maxSelectionLength } from '../results';
import type { Invocation, NamedTest, Report, ReportedResult, Runner } from './runner';

const cargoCrates: Ecosystem = {
  sources: /\.rs$/,
  manifests: ['Cargo.toml'],
  async find(files, targets) {
    const crates = foldersWith(files, 'Cargo.toml');
    const texts = await Promise.all(
      crates.map((folder) => files.read(posix.join(folder, 'Cargo.toml'))),
    );
    const workspaces = crates.filter((_, at) => /^\[workspace[.\]]/m.test(texts[at] ?? ''));
    const folders = foldersFor(crates, targets).map((crate) => nearest(workspaces, crate) ?? crate);
    return [...new Set(folders)].map((folder) => ({
      folder,
      lines: [workspaces.includes(folder) ? 'cargo test --workspace' : 'cargo test'],
    }));
  },
};

export const cargo: Runner = {
  probedLanguages: ['rust'],
  ecosystem: cargoCrates,
  find: (words) => findSubcommand(words, 'cargo', 'test'),
  // Without capture, what tests print breaks up the lines that give their results.
  dropped: {
    flags: ['--no-fail-fast', '--quiet', '-q', '--nocapture', '--no-capture', '--verbose', '-v'],
    options: ['--color'],
  },
  invoke: ({ head, args }) => [...head, '--no-fail-fast', '--color=never', ...args, '2>&1'],
  invokeTests,
  didNotBuild: ({ stdout }) =>
    /^error: could not compile /m.test(stdout) && !/^running \d+ tests?$/m.test(stdout),
  selects: false,
  async read({ stdout, cwd, isCut }) {
    const crates = await cratesIn(cwd);
    const { results, isComplete } = parseCargoOutput(stdout, (program, file) => {
      const holders = crates.filter(({ folder }) => existsSync(join(cwd, folder, file)));
      return (holders.find(({ names }) => names.includes(program)) ?? holders[0])?.folder ?? '.';
    });
    return { results, isComplete: isComplete && !isCut };
  },
};

const targetFlag = /^--(?:lib|doc|all-targets|(?:bin|test|example)s?|bench(?:es)?)(?:=|$)/;

/** Cargo stops after the first test program that fails. Documentation tests cannot be named. */
function invokeTests({ head, args }: Invocation, tests: readonly NamedTest[]): string[] {
  const names = [...new Set(tests.map(({ name }) => quote(name.replaceAll(' > ', '::'))))];
  const hasDocTest = tests.some(({ name }) => name.startsWith('doc > '));
  if (hasDocTest || names.join(' ').length > maxSelectionLength) {
    // A test that was failing already must not keep the later programs from running.
    return [...head, '--no-fail-fast', '--color=never', ...args, '2>&1'];
  }
  const isInLibrary = tests.every(({ file = '' }) => /(?:^|\/)src\/lib\.rs$/.test(file));
  const hasTargets = args.some((word) => targetFlag.test(word));
  const targets = hasTargets ? [] : [isInLibrary ? '--lib' : '--tests'];
  const separator = args.includes('--') ? [] : ['--'];
  const exact = args.includes('--exact') ? [] : ['--exact'];
  return [...head, '--color=never', ...targets, ...args, ...separator, ...exact, ...names, '2>&1'];
}

/** Cargo gives a test's file from its own crate, which in a workspace is one of several. */
async function cratesIn(cwd: string): Promise<{ folder: string; names: string[] }[]> {
  const manifests = await glob('**/Cargo.toml', { cwd, followSymbolicLinks: false });
  return Promise.all(
    manifests.sort().map(async (path) => {
      const declared = (await readFile(join(cwd, path), 'utf8')).matchAll(
        /^name ?= ?"([^"\n]*)"/gm,
      );
      const names = [...declared].map(([, name = '']) => name.replaceAll('-', '_'));
      return { folder: dirname(path), names };
    }),
  );
}

const programStart = /^ +(?:Running (?:unittests )?(\S+) \((.*)\)$|Doc-tests )/;
const testLine = /^test (.{1,500}?) \.\.\. (ok|FAILED|ignored)\b/;

/** The folder of the crate that a test program belongs to, given the program's name. */
type CrateFinder = (program: string, file: string) => string;

/** Reads the text of `cargo test`, with standard error and output interleaved. */
export function parseCargoOutput(text: string, crateOf: CrateFinder): Report {
  const programs: string[][] = [];
  for (const line of text.split(/\r?\n/)) {
    if (programStart.test(line)) programs.push([]);
    programs.at(-1)?.push(line);
  }
  const reports = programs.map((lines) => parseProgram(lines, crateOf));
  const isComplete = reports.length > 0 && reports.every((report) => report.isComplete);
  return { results: reports.flatMap(({ results }) => results), isComplete };
}

function parseProgram(lines: readonly string[], crateOf: CrateFinder): Report {
  const [, source, path = ''] = programStart.exec(lines[0] ?? '') ?? [];
  const program = win32.basename(path).replace(/-[\da-f]{16}(?:\.exe)?$/, '');
  const file = source && join(crateOf(program, source), source);
  const outputs = outputsIn(lines);
  const results: ReportedResult[] = [];
  /** Runs that began and have not given their totals. A test with its own harness has none. */
  let open = 0;
  let isListing = false;
  for (const line of lines) {
    if (/^running \d+ tests?$/.test(line)) [open, isListing] = [open + 1, true];
    if (line.startsWith('test result: ')) open = Math.max(open - 1, 0);
    if (line === 'failures:' || line === 'successes:') isListing = false;
    const [, title, word] = (isListing && testLine.exec(line)) || [];
    if (title === undefined || title.includes(loadTestPrefix)) continue;
    const status = word === 'ok' ? 'passed' : word === 'FAILED' ? 'failed' : 'skipped';
    const bare = title.replace(/ - (?:should panic|compile(?: fail)?)$/, '');
    const detail = status === 'failed' ? outputs.get(bare)?.join('\n').trim() : undefined;
    results.push({ ...nameOf(bare, file), status, detail, error: detail && reasonIn(detail) });
  }
  return { results, isComplete: open === 0 };
}

/** What each failed test printed. */
function outputsIn(lines: readonly string[]): Map<string, string[]> {
  const outputs = new Map<string, string[]>();
  let current: string[] = [];
  for (const line of lines) {
    const title = /^---- (.{1,500}) stdout ----$/.exec(line)?.[1];
    if (title !== undefined || line === 'failures:') current = [];
    if (title !== undefined) outputs.set(title, current);
    else if (!line.startsWith('note: run with'))
      current.push(line.replace(/' \(\d+\) panicked/, "' panicked"));
  }
  return outputs;
}

/** A documentation test is named after its line, which moves. */
function nameOf(title: string, file: string | undefined): Pick<ReportedResult, 'file' | 'name'> {
  if (file !== undefined) return { file, name: title.replaceAll('::', ' > ') };
  const [source, ...item] = title.replace(/\(line \d+\)/, '').split(' - ');
  return { file: source, name: `doc > ${item.join(' - ').trim() || source}` };
}

function reasonIn(detail: string): string | undefined {
  const panicAt = detail.indexOf('panicked at ');
  if (panicAt === -1) return undefined;
  const message =
    detail.slice(detail.indexOf('\n', panicAt) + 1).split('\nstack backtrace:')[0] ?? '';
  return message.startsWith('assertion') ? message : `panic: ${message}`;
}
