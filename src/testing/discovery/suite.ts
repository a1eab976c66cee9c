import { posix } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../../support/json-lines';
import { segmentsOf, unquote, type Segment } from '../../toolchain/shell';
import type { Runner } from '../runners/runner';
import { runners } from '../runners/runners';
import type { Files, TestCommand } from './ecosystem';

/** One command of a suite. With a runner it gives each test's result; otherwise only its exit. */
export interface Step {
  /** Commands such as `cd` that came earlier on the line and must come before this one too. */
  setUp: string[];
  words: string[];
  runner?: Runner;
}

/** A test command, taken apart into the steps that are run. */
export interface Suite extends Omit<TestCommand, 'lines'> {
  steps: Step[];
}

const versionSchema = z.object({ version: z.string() });
const changesTheShell = new Set(['cd', 'export', 'set', 'unset', 'source', '.']);

/**
 * The steps of command lines that run one after another. Each runs alone, so that an old failure
 * in one runner hides nothing in the next and `|| true` hides nothing at all.
 */
export function stepsOf(lines: readonly string[], chosen?: Runner): Step[] {
  const steps = lines.flatMap((line) => stepsOfLine(line));
  return !chosen && steps.some(({ runner }) => runner) ? steps : asOneStep(lines, chosen);
}

/** As `stepsOf`, but a runner that is too old to report each test is judged by its exit status. */
export async function stepsIn(
  files: Files,
  folder: string,
  lines: readonly string[],
): Promise<Step[]> {
  const steps = stepsOf(lines);
  for (const since of steps.flatMap(({ runner }) => runner?.since ?? [])) {
    const manifests = [folder, '.'].map((each) =>
      posix.join(each, 'node_modules', since.package, 'package.json'),
    );
    const text = (await Promise.all(manifests.map((path) => files.read(path)))).find(Boolean);
    const installed = versionSchema.safeParse(parseJson(text ?? '')).data;
    const order = installed?.version.localeCompare(since.version, 'en', { numeric: true }) ?? 0;
    if (order < 0) return asOneStep(lines);
  }
  return steps;
}

function asOneStep(lines: readonly string[], runner?: Runner): Step[] {
  const whole = lines.map((line) => (lines.length > 1 && !isSimple(line) ? `(${line})` : line));
  return [{ setUp: [], words: [whole.join(' && ')], runner }];
}

function isSimple(line: string): boolean {
  return segmentsOf(line)?.length === 1;
}

function stepsOfLine(line: string): Step[] {
  const segments = segmentsOf(line);
  if (!segments) return [{ setUp: [], words: [line] }];
  const setUp: string[] = [];
  const steps: Step[] = [];
  for (const chain of chainsOf(segments)) {
    const words = chain[0]?.words ?? [];
    const runner = runners.find((known) => known.find(words) !== -1);
    const text = chain
      .flatMap((link, at) => [...link.words, at < chain.length - 1 ? link.operator : []].flat())
      .join(' ');
    if (changesTheShell.has(words[0] ?? '')) setUp.push(text);
    else steps.push({ setUp: [...setUp], words: runner ? words : [text], runner });
  }
  return steps;
}

/** Groups each command with those that its `|` and `||` lead to. */
function chainsOf(segments: readonly Segment[]): Segment[][] {
  const chains: Segment[][] = [];
  let isOpen = false;
  for (const segment of segments) {
    if (isOpen) chains.at(-1)?.push(segment);
    else chains.push([segment]);
    isOpen = segment.operator === '|' || segment.operator === '||';
  }
  return chains;
}

/** The programs that a step with no known runner names, relative to the suite's folder. */
export function scriptsOf({ runner, words }: Step): string[] {
  if (runner) return [];
  const named = words.flatMap((word) => word.split(/[\s()]+/)).map(unquote);
  return named.filter((word) => /\.(?:[cm]?[jt]s|py)$/.test(word));
}

/** The files that are tests whatever they are called: a test command runs them, and they assert. */
export async function testScriptsOf(suites: readonly Suite[], files: Files): Promise<Set<string>> {
  const scripts = new Set<string>();
  for (const { folder, steps } of suites) {
    for (const path of steps.flatMap(scriptsOf).map((script) => posix.join(folder, script))) {
      if (/\b(?:assert|expect)\b/.test(await files.read(path))) scripts.add(path);
    }
  }
  return scripts;
}
