import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { quantize } from '../../scripts/local-model/convert/quantize';
import { convertSmolLm } from '../../scripts/local-model/convert/smollm';
import { download } from '../../scripts/local-model/download';
import { obtainWeights } from '../../scripts/local-model/weights';
import { makeProject } from '../support/project';

async function startHub(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe('a download', () => {
  const content = 'the weights of a model';
  const sha256 = createHash('sha256').update(content).digest('hex');

  it.each([
    ['resumes', true],
    ['starts again if the hub cannot resume', false],
  ])('%s, and happens once', async (_, honoursRange) => {
    const ranges: string[] = [];
    const hub = await startHub(({ headers }, response) => {
      ranges.push(headers.range);
      response.writeHead(honoursRange ? 206 : 200).end(content.slice(honoursRange ? 4 : 0));
    });
    const path = join(makeProject(), 'model');
    await writeFile(`${path}.partial`, content.slice(0, 4));
    await download(hub, path, sha256);
    await download(hub, path, sha256);
    expect([await readFile(path, 'utf8'), ranges]).toEqual([content, ['bytes=4-']]);
  });

  it('is thrown away if its checksum is wrong', async () => {
    const hub = await startHub((_, response) => response.end('something else'));
    const path = join(makeProject(), 'model');
    await expect(download(hub, path, sha256)).rejects.toThrow(/checksum/);
    expect([path, `${path}.partial`].filter(existsSync)).toEqual([]);
  });

  it('goes down the list when the hub refuses, then says so', async () => {
    const asked: string[] = [];
    const hub = await startHub(({ url }, response) => {
      asked.push(url);
      response.writeHead(403).end();
    });
    vi.stubEnv('HF_ENDPOINT', hub).stubEnv('FALSEPASS_CACHE', makeProject());
    const log = vi.spyOn(console, 'log').mockReturnValue();
    onTestFinished(() => void vi.unstubAllEnvs().restoreAllMocks());
    await expect(obtainWeights()).rejects.toThrow(/No open model/);
    expect(asked.at(-1)).toContain('SmolLM2-360M');
    expect(log).toHaveBeenLastCalledWith(expect.stringContaining('HTTP 403'));
  });
});

/** One block of Q8_0, read as llama.cpp reads it. */
function dequantize(block: Buffer) {
  const bits = block.readUInt16LE();
  const [exponent, fraction] = [bits >> 10, (bits & 1023) / 1024];
  const scale = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return Array.from({ length: 32 }, (_, index) => block.readInt8(2 + index) * scale);
}

describe('converting weights', () => {
  it('keeps each within a step of its value', () => {
    const weight = fc.float({ min: -100, max: 100, noNaN: true });
    const block = fc.array(weight, { minLength: 32, maxLength: 32 });
    const property = fc.property(block, fc.constantFrom(1, 1e-3, 1e-5, 0), (numbers, size) => {
      const weights = Float32Array.from(numbers, (number) => number * size);
      const step = Math.max(...weights.map(Math.abs)) / 127 + 1e-5;
      const restored = dequantize(Buffer.from(quantize(weights)));
      return restored.every((value, index) => Math.abs(value - weights[index]) <= step * 0.6);
    });
    fc.assert(property, { seed: 20261225, numRuns: 500 });
  });

  it('renames a query matrix and puts its rows in the order llama.cpp expects', async () => {
    const folder = makeProject();
    // Every weight of a row is the row's number, which bfloat16 holds exactly.
    const floats = Float32Array.from({ length: 32 * 32 }, (_, at) => Math.floor(at / 32));
    const halves = Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
    const entry = { dtype: 'BF16', shape: [32, 32], data_offsets: [0, halves.byteLength] };
    const header = JSON.stringify({ 'model.layers.0.self_attn.q_proj.weight': entry });
    const config = {
      ...{ hidden_size: 32, intermediate_size: 32, max_position_embeddings: 8 },
      ...{ num_attention_heads: 8, num_key_value_heads: 8, num_hidden_layers: 1 },
      ...{ rms_norm_eps: 1e-5, rope_theta: 1e4, bos_token_id: 0, eos_token_id: 0 },
    };
    const tokenizer = { added_tokens: [], model: { vocab: { a: 0 }, merges: [] } };
    const files = {
      'model.safetensors': [BigUint64Array.of(BigInt(header.length)), header, halves],
      'config.json': JSON.stringify(config),
      'tokenizer.json': JSON.stringify(tokenizer),
      'tokenizer_config.json': '{"chat_template": ""}',
    };
    for (const [name, data] of Object.entries(files)) await writeFile(join(folder, name), data);

    await convertSmolLm(folder, join(folder, 'out.gguf'));
    const gguf = await readFile(join(folder, 'out.gguf'));
    expect(gguf.toString('latin1')).toMatch(/^GGUF.*blk\.0\.attn_q\.weight/s);
    const rows = gguf.subarray(-32 * 34);
    const firstOf = (row: number) => Math.round(dequantize(rows.subarray(row * 34))[0]);
    expect([0, 1, 2, 3, 4, 5, 6, 7].map(firstOf)).toEqual([0, 2, 1, 3, 4, 6, 5, 7]);
  });
});
