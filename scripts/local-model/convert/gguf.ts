import { quantize, quantizedBytes } from './quantize';

/** The format's own numbers for the types of metadata and of tensors. */
const valueTypes = { uint32: 4, int32: 5, float32: 6, bool: 7, string: 8, array: 9 };
const tensorTypes = { float32: 0, q8: 8 };
const version = 3;
const alignment = 32;

export interface Tensor {
  name: string;
  /** Rows first. */
  shape: readonly number[];
  read(): Promise<Float32Array>;
}

/** A metadata value with its type, encoded. */
export type Value = Buffer;

export const value = {
  uint32: (number: number): Value => typed('uint32', uint32(number)),
  float32: (number: number): Value => typed('float32', Buffer.from(Float32Array.of(number).buffer)),
  bool: (flag: boolean): Value => typed('bool', Buffer.of(Number(flag))),
  string: (text: string): Value => typed('string', string(text)),
  strings: (texts: readonly string[]): Value => array('string', texts.map(string)),
  naturals: (numbers: readonly number[]): Value => array('int32', numbers.map(uint32)),
};

/** The bytes of a GGUF file, a tensor at a time. Matrices are quantised; vectors stay exact. */
export async function* encodeGguf(
  metadata: Readonly<Record<string, Value>>,
  tensors: readonly Tensor[],
): AsyncGenerator<Uint8Array> {
  yield* padded(header(metadata, tensors));
  for (const tensor of tensors) {
    const weights = await tensor.read();
    yield* padded(isMatrix(tensor) ? quantize(weights) : new Uint8Array(weights.buffer));
  }
}

function header(metadata: Readonly<Record<string, Value>>, tensors: readonly Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(version), uint64(tensors.length)];
  parts.push(uint64(entries.length), ...entries.flatMap(([key, entry]) => [string(key), entry]));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape } = tensor;
    parts.push(string(name), uint32(shape.length), ...shape.toReversed().map(uint64));
    parts.push(uint32(isMatrix(tensor) ? tensorTypes.q8 : tensorTypes.float32), uint64(offset));
    const weights = shape.reduce((product, size) => product * size);
    offset += aligned(isMatrix(tensor) ? quantizedBytes(weights) : weights * 4);
  }
  return Buffer.concat(parts);
}

function isMatrix({ shape }: Tensor): boolean {
  return shape.length > 1;
}

function aligned(length: number): number {
  return Math.ceil(length / alignment) * alignment;
}

function padded(bytes: Uint8Array): Uint8Array[] {
  return [bytes, new Uint8Array(aligned(bytes.length) - bytes.length)];
}

function typed(type: keyof typeof valueTypes, ...parts: readonly Buffer[]): Value {
  return Buffer.concat([uint32(valueTypes[type]), ...parts]);
}

function array(type: keyof typeof valueTypes, items: readonly Buffer[]): Value {
  return typed('array', uint32(valueTypes[type]), uint64(items.length), Buffer.concat(items));
}

function string(text: string): Buffer {
  return Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
}

function uint32(number: number): Buffer {
  return Buffer.from(Uint32Array.of(number).buffer);
}

function uint64(number: number): Buffer {
  return Buffer.from(BigUint64Array.of(BigInt(number)).buffer);
}
