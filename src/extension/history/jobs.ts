import { realpath } from 'node:fs/promises';
import type { ToReview } from '../../../webview/protocol';
import { facetValues, filterRuns, type Facet, type Filter } from '../../history/filter';
import { loadHistory, type History } from '../../history/history';
import { importTrace } from '../../history/import-trace';
import { labelsOfRun } from '../../history/labels';
import { openTraceFile, type OpenedRun } from '../../history/open-run';
import { overviewOf, type Overview } from '../../history/overview';
import { applyRetention } from '../../history/retention';
import { agreementsIn, type Agreement } from '../../history/review/agreement';
import { BlindReview, type Disclosure } from '../../history/review/blind';
import { drawSample, saveSample, type SampleRequest } from '../../history/review/sample';
import { listExperiments, type StoredExperiment } from '../../lab/store/list';
import { loadLessons } from '../../lessons/lessons';
import { UserError } from '../../support/errors';
import { standingLabels, type Ruling } from '../../trace/labels';
import { loadConfig } from '../../workspace/config/config';

interface Roots {
  roots: string[];
}

interface Session {
  root: string;
  reviewer: string;
}

interface Answer extends Session {
  sampledAt: number;
  item: number;
  ruling: Ruling;
  note: string;
}

/** The view shows what is indexed by then, and asks again for the rest. */
const sliceMs = 250;

async function loadAll(roots: readonly string[], budgetMs?: number): Promise<History> {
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
  async overview({ roots }: Roots): Promise<{ overview: Overview; agreements: Agreement[] }> {
    const { runs } = await loadAll(roots);
    return { overview: overviewOf(runs), agreements: agreementsIn(runs) };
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
  async draw({ root, ...request }: SampleRequest & { root: string }) {
    await saveSample(root, drawSample((await loadHistory(root)).runs, request));
  },
  async nextItem({
    root,
    reviewer,
  }: Session): Promise<(ToReview & { sampledAt: number }) | undefined> {
    const review = await BlindReview.open(root, reviewer);
    if (!review) return undefined;
    const { progress, strata, sampledAt } = review;
    const item = await review.next();
    const agreements = item ? [] : agreementsIn((await loadHistory(root)).runs);
    return { ...progress, reviewer, item, strata, agreements, sampledAt };
  },
  async answer({ root, reviewer, sampledAt, item, ruling, note }: Answer): Promise<Disclosure> {
    const review = await BlindReview.open(root, reviewer);
    if (review?.sampledAt !== sampledAt) {
      throw new UserError('Another sample has been drawn meanwhile. Start the review again.');
    }
    return review.answer(item, ruling, note);
  },
  async lessons({ root }: { root: string }) {
    const config = await loadConfig(root);
    const project = { root: await realpath(root), config };
    return { project, lessons: await loadLessons(project) };
  },
};

export type HistoryJobs = typeof historyJobs;
