import { realpath } from 'node:fs/promises';
import { facetValues, filterRuns, type Facet, type Filter } from '../../history/filter';
import { loadHistory, type History } from '../../history/history';
import { importTrace } from '../../history/import-trace';
import { labelsOfRun } from '../../history/labels';
import { openTraceFile, type OpenedRun } from '../../history/open-run';
import { applyRetention } from '../../history/retention';
import { listExperiments, type StoredExperiment } from '../../lab/store/list';
import { loadLessons } from '../../lessons/lessons';
import { standingLabels } from '../../trace/labels';
import { loadConfig } from '../../workspace/config/config';

export interface Roots {
  roots: string[];
}

/** The view shows what is indexed by then, and asks again for the rest. */
const sliceMs = 250;

export async function loadAll(roots: readonly string[], budgetMs?: number): Promise<History> {
  const parts = await Promise.all(roots.map((root) => loadHistory(root, { budgetMs })));
  return {
    runs: parts.flatMap(({ runs }) => runs).sort((a, b) => b.savedAt - a.savedAt),
    unreadable: parts.flatMap(({ unreadable }) => unreadable),
    pending: parts.reduce((sum, { pending }) => sum + pending, 0),
  };
}

async function experimentsIn(roots: readonly string[]): Promise<StoredExperiment[]> {
  return (await Promise.all(roots.map(listExperiments))).flat();
}

/** The history's work in the engine's thread, which keeps the index in memory between jobs. */
export const historyJobs = {
  async list({ roots, filter, limit }: Roots & { filter: Filter; limit: number }) {
    const { runs, unreadable, pending } = await loadAll(roots, sliceMs);
    const found = filterRuns(runs, filter);
    return {
      runs: found.slice(0, limit),
      found: found.length,
      all: runs.length,
      unreadable,
      pending,
    };
  },
  async experiments({ roots }: Roots) {
    return experimentsIn(roots);
  },
  async facet({ roots, facet }: Roots & { facet: Facet }) {
    const counts = new Map(facetValues((await loadAll(roots)).runs, facet));
    for (const { models } of await experimentsIn(roots)) {
      const values = facet === 'model' ? models : facet === 'origin' ? ['experiment'] : [];
      for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    return [...counts];
  },
  async rebuild({ roots }: Roots) {
    for (const root of roots) await loadHistory(root, { rebuild: true });
  },
  async prune({ root }: { root: string }) {
    return (await applyRetention({ root, config: await loadConfig(root) })).length;
  },
  async locate({ root, run }: { root: string; run: string }) {
    return (await loadHistory(root)).runs.find(({ id }) => id === run)?.trace;
  },
  /** With the labels that the file carries and those that the project holds. */
  async open({ trace, root }: { trace: string; root?: string }): Promise<OpenedRun> {
    const opened = await openTraceFile(trace);
    const stored = root === undefined ? [] : await labelsOfRun(root, opened.run.header.id);
    return { ...opened, labels: standingLabels([...opened.labels, ...stored]) };
  },
  async import({ trace, root }: { trace: string; root: string }) {
    const opened = await openTraceFile(trace);
    return { ...(await importTrace(root, opened)), skipped: opened.skipped };
  },
  async lessons({ root }: { root: string }) {
    const config = await loadConfig(root);
    const project = { root: await realpath(root), config };
    return { project, lessons: await loadLessons(project) };
  },
};

export type HistoryJobs = typeof historyJobs;
