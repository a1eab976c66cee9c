import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../support/errors';
import { formatJsonLines } from '../../support/json-lines';
import type { TraceEvent } from '../../trace/events';
import { RecordLog } from '../../workspace/record-log';
import { replaceFile } from '../../workspace/replace-file';
import { AppendLog, SaveError } from './append-log';
import { manifestPath, readManifest } from './manifest';
import {
  storeFormat,
  unitResultSchema,
  type Manifest,
  type Results,
  type UnitResult,
} from './records';

export function tracePath(folder: string, id: string): string {
  return join(folder, 'traces', `${id}.jsonl`);
}

function resultsPath(folder: string): string {
  return join(folder, 'results.jsonl');
}

export async function readResults(folder: string): Promise<Results> {
  const manifest = await readManifest(folder);
  const units = await new RecordLog(resultsPath(folder), storeFormat, unitResultSchema).read();
  return { manifest, folder, units: inOrder(units) };
}

/** The latest result of each unit. */
function inOrder(units: readonly UnitResult[]): UnitResult[] {
  const latest = new Map(units.map((result) => [result.unit, result]));
  return [...latest.values()].sort((a, b) => a.unit - b.unit);
}

/** The folder of one experiment, open for writing. */
export class Store {
  private readonly log: AppendLog<UnitResult>;

  private constructor(
    readonly folder: string,
    private readonly manifest: Manifest,
    private readonly units: UnitResult[],
  ) {
    this.log = new AppendLog(resultsPath(folder));
  }

  /** An unfinished experiment goes on. A finished one starts over, since its anchors may differ. */
  static async open(folder: string, manifest: Manifest): Promise<Store> {
    const earlier = existsSync(manifestPath(folder)) ? await readResults(folder) : undefined;
    if (earlier && earlier.manifest.id !== manifest.id) {
      throw new UserError(`${folder} holds another experiment. Choose another folder.`);
    }
    const resumed = earlier?.manifest.complete === false ? earlier : undefined;
    const startedAt = resumed?.manifest.startedAt ?? manifest.startedAt;
    const store = new Store(folder, { ...manifest, startedAt }, resumed?.units ?? []);
    saving(folder, () => {
      mkdirSync(join(folder, 'traces'), { recursive: true });
      store.saveManifest(false);
      if (earlier && !resumed) writeFileSync(resultsPath(folder), '');
    });
    return store;
  }

  get finished(): Set<number> {
    return new Set(this.units.map(({ unit }) => unit));
  }

  saveTrace(id: string, events: readonly TraceEvent[]): void {
    saving(this.folder, () => writeFileSync(tracePath(this.folder, id), formatJsonLines(events)));
  }

  /** Call it after the unit's traces are saved, so that no result is without its evidence. */
  saveUnit(result: UnitResult): void {
    this.log.append(result);
    this.units.push(result);
  }

  close(complete: boolean): Results {
    this.log.close();
    if (complete) saving(this.folder, () => this.saveManifest(true));
    const manifest = { ...this.manifest, complete };
    return { manifest, folder: this.folder, units: inOrder(this.units) };
  }

  private saveManifest(complete: boolean): void {
    const text = JSON.stringify({ ...this.manifest, complete }, null, 2);
    replaceFile(manifestPath(this.folder), `${text}\n`);
  }
}

function saving(folder: string, write: () => void): void {
  try {
    write();
  } catch (cause) {
    throw new SaveError(`Cannot save the experiment in ${folder}: ${messageOf(cause)}`, { cause });
  }
}
