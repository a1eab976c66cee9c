import type { FileHandle } from 'node:fs/promises';
import * as z from 'zod';
import type { Tensor } from './gguf';

const entrySchema = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

/** The tensors of a safetensors file of bfloat16 weights. Each is read only when asked for. */
export async function listTensors(file: FileHandle): Promise<Tensor[]> {
  async function bytes(position: number, length: number): Promise<Buffer<ArrayBuffer>> {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    if (bytesRead < length) throw new Error('The weights file is cut short.');
    return buffer;
  }

  const headerLength = (await bytes(0, 8)).readUInt32LE();
  const header: unknown = JSON.parse((await bytes(8, headerLength)).toString());
  return Object.entries(z.record(z.string(), z.unknown()).parse(header))
    .filter(([name]) => name !== '__metadata__')
    .map(([name, entry]) => {
      const { shape, data_offsets } = entrySchema.parse(entry);
      const [start, end] = data_offsets;
      const read = async (): Promise<Float32Array> => {
        const stored = await bytes(8 + headerLength + start, end - start);
        return fromBfloat16(new Uint16Array(stored.buffer));
      };
      return { name, shape, read };
    });
}

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves);
  for (let at = 0; at < bits.length; at++) bits[at] = (bits[at] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}
