import { open } from 'node:fs/promises';
import { detectEncoding } from '../../workspace/text-file';

const chunkBytes = 1024 * 1024;
const newline = 0x0a;

/** Far above the largest record seen, and below the longest string that the engine can hold. */
export const maxRecordBytes = 256 * 1024 * 1024;

/** Stands in for a line over the limit. No reader understands it, so it is counted as skipped. */
const overlongLine = '\0';

/** The lines of a file in batches, holding little more than one batch in memory. */
export async function* readLines(path: string): AsyncGenerator<string[]> {
  let unended: Buffer[] = [];
  let unendedBytes = 0;
  const endLine = (last: Buffer): string => {
    const bytes = unended.length === 0 ? last : Buffer.concat([...unended, last]);
    const line = unendedBytes > maxRecordBytes ? overlongLine : bytes.toString();
    unended = [];
    unendedBytes = 0;
    return line;
  };

  for await (const chunk of readUtf8(path)) {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      lines.push(endLine(chunk.subarray(start, end)));
      start = end + 1;
    }
    unendedBytes += chunk.length - start;
    if (unendedBytes > maxRecordBytes) unended = [];
    else if (start < chunk.length) unended.push(Buffer.from(chunk.subarray(start)));
    if (lines.length > 0) yield lines;
  }
  if (unendedBytes > 0) yield [endLine(Buffer.alloc(0))];
}

/** Chunks of UTF-8, whether the file has a byte-order mark or was redirected by PowerShell. */
async function* readUtf8(path: string): AsyncGenerator<Buffer> {
  const file = await open(path);
  // One buffer fills while the other is being read.
  let [filling, spare] = [Buffer.allocUnsafe(chunkBytes), Buffer.allocUnsafe(chunkBytes)];
  let reading = file.read(filling, 0, chunkBytes, null);
  const next = async (): Promise<Buffer> => {
    const chunk = filling.subarray(0, (await reading).bytesRead);
    [filling, spare] = [spare, filling];
    reading = file.read(filling, 0, chunkBytes, null);
    // Its failure is met at the next call, if there is one.
    reading.catch(() => undefined);
    return chunk;
  };
  try {
    let chunk = await next();
    const { name, bom } = detectEncoding(chunk.subarray(0, 512));
    const utf16 = name.startsWith('utf16') ? new TextDecoder(name.replace('16', '-16')) : undefined;
    if (bom && !utf16) chunk = chunk.subarray(3);
    for (; chunk.length > 0; chunk = await next()) {
      yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
    }
  } finally {
    await file.close();
  }
}
