import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';

const rowSchema = z.object({
  source: z.string(),
  output: z.string(),
  label: z.enum(['faithful', 'unfaithful']),
  spans: z.array(z.object({ start: z.number(), end: z.number(), text: z.string() })).default([]),
});

export type Row = z.infer<typeof rowSchema> & {
  file: string;
  /** A third of the sources, with all their rows, was not looked at while the rules were written. */
  isHeldAside: boolean;
};

export function readRows(folder: string): Row[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.jsonl'));
  return files.flatMap((file) => {
    const lines = readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean);
    return lines.map((line) => {
      const row = rowSchema.parse(JSON.parse(line));
      const isHeldAside =
        createHash('sha256').update(row.source).digest().readUInt32BE(4) % 3 === 0;
      return { ...row, file, isHeldAside };
    });
  });
}
