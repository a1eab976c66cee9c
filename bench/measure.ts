/** One measured result. Speeds are ratios within one run, so they carry over between machines. */
export interface Figure {
  name: string;
  value: string;
  target?: string;
  met?: boolean;
}

export interface BenchOptions {
  /** Holds `grounding/`, `transcripts/` and `reflection/`. Without it, what needs it is skipped. */
  dataFolder?: string;
  /** Holds a git checkout of each real project, with its dependencies installed. */
  projectsFolder?: string;
  /** How many commits of each to measure. */
  commits: number;
  /** Whether the models' solutions in the data folder have been read, and may be run. */
  runsSolutions: boolean;
  /** A real model, and how many cases to put to it. Without one, what needs it is skipped. */
  model?: { name: string; baseUrl?: string; cases: number };
}

export type Benchmark = (options: BenchOptions) => Promise<Figure[]>;

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

export async function timeMs(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function medianMs(repeats: number, work: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < repeats; round++) times.push(await timeMs(work));
  return median(times);
}

export function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}
