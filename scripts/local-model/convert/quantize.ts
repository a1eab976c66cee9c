const blockWeights = 32;
const blockBytes = 2 + blockWeights;

export function quantizedBytes(weights: number): number {
  return (weights / blockWeights) * blockBytes;
}

/** llama.cpp's Q8_0: each block of 32 weights is one float16 scale and 32 signed bytes. */
export function quantize(weights: Float32Array): Uint8Array {
  const output = new DataView(new ArrayBuffer(quantizedBytes(weights.length)));
  for (let start = 0, at = 0; start < weights.length; start += blockWeights, at += blockBytes) {
    let largest = 0;
    for (let index = 0; index < blockWeights; index++) {
      largest = Math.max(largest, Math.abs(weights[start + index] ?? 0));
    }
    output.setUint16(at, toFloat16(largest / 127), true);
    const factor = largest === 0 ? 0 : 127 / largest;
    for (let index = 0; index < blockWeights; index++) {
      output.setInt8(at + 2 + index, Math.floor((weights[start + index] ?? 0) * factor + 0.5));
    }
  }
  return new Uint8Array(output.buffer);
}

/** The bits of the nearest float16, for a value from 0 to 65,504. */
function toFloat16(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  // The leading 1 of a normal number carries into the exponent's bits; a subnormal has none.
  return (exponent + 14) * 1024 + Math.round((value / 2 ** exponent) * 1024);
}
