import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { UserError } from '../support/errors';

/** `--markdown notes.md` is easily taken to name a file to read. */
export async function spareInputs(
  inputs: readonly string[],
  outputs: readonly string[],
): Promise<void> {
  if (outputs.length === 0) return;
  const places = new Set(await Promise.all([...new Set(inputs)].map(placeOf)));
  for (const path of outputs) {
    if (places.has(await placeOf(path))) {
      throw new UserError(`An export cannot replace ${path}, which it is made from.`);
    }
  }
}

function placeOf(path: string): Promise<string> {
  return realpath(path).catch(() => resolve(path));
}
