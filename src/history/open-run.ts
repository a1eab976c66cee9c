import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../support/errors';
import { foldRun } from '../trace/fold';
import type { Run } from '../trace/run';
import { readTraceText } from '../workspace/trace-store';
import { loadHistory } from './history';
import { parseLabelledTrace, type LabelledTrace } from './labelled-trace';

export interface OpenedRun extends LabelledTrace {
  run: Run;
  trace: string;
}

/** A trace file, with the labels that it carries itself. */
export async function openTraceFile(trace: string): Promise<OpenedRun> {
  const parsed = parseLabelledTrace(await readTraceText(trace), trace);
  return { ...parsed, run: foldRun(parsed.events), trace };
}

/** `name` is the path of a trace, a run's id or a part that only one has, or `last`. */
export async function openRun(root: string, name: string): Promise<OpenedRun> {
  if (isPath(name)) return openTraceFile(resolve(name));
  const { runs } = await loadHistory(root);
  const named = name === 'last' ? runs[0] : runs.find(({ id }) => id === name);
  const [found, another] = named ? [named] : runs.filter(({ id }) => id.includes(name));
  if (!found) throw new UserError(`There is no run "${name}". \`falsepass history\` lists them.`);
  if (another) throw new UserError(`"${name}" fits both ${found.id} and ${another.id}.`);
  return openTraceFile(found.trace);
}

function isPath(name: string): boolean {
  if (name.endsWith('.jsonl')) return true;
  return name !== 'last' && statSync(name, { throwIfNoEntry: false })?.isFile() === true;
}
