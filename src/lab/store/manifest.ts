import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../../support/errors';
import { parseJson } from '../../support/json-lines';
import { readTextFile } from '../../workspace/text-file';
import { manifestSchema, storeFormat, type Manifest } from './records';

export const experimentsFolder = 'experiments';

export function manifestPath(folder: string): string {
  return join(folder, 'experiment.json');
}

export async function readManifest(folder: string): Promise<Manifest> {
  const json = parseJson((await readTextFile(manifestPath(folder))).text);
  const format = z.object({ format: z.number() }).safeParse(json).data?.format ?? 0;
  if (format > storeFormat) {
    throw new UserError(`${folder} is from a newer Falsepass. Update Falsepass to open it.`);
  }
  const { data } = manifestSchema.safeParse(json);
  if (!data) throw new UserError(`${manifestPath(folder)} is not a Falsepass experiment.`);
  return data;
}
