import { open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { encodeGguf, type Tensor, type Value, value } from './gguf';
import { listTensors } from './safetensors';

const configSchema = z.object({
  hidden_size: z.int(),
  intermediate_size: z.int(),
  max_position_embeddings: z.int(),
  num_attention_heads: z.int(),
  num_key_value_heads: z.int(),
  num_hidden_layers: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
type Config = z.infer<typeof configSchema>;

const tokenizerSchema = z.object({
  added_tokens: z.array(z.object({ content: z.string() })),
  model: z.object({ vocab: z.record(z.string(), z.int()), merges: z.array(z.string()) }),
});
const chatSchema = z.object({ chat_template: z.string() });

/** What the conversion reads beside the weights. */
export const settingsFiles = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];

const tensorNames: Readonly<Record<string, string>> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};
const tokenTypes = { normal: 1, control: 3 };
const mostlyQ8FileType = 7;

/**
 * Turns a folder of SmolLM2's published weights into the GGUF file that llama.cpp reads.
 * llama.cpp's own converter needs Python and PyTorch, and the demo may count only on Node.
 */
export async function convertSmolLm(folder: string, destination: string): Promise<void> {
  const readJson = async (name: string): Promise<unknown> =>
    JSON.parse(await readFile(join(folder, name), 'utf8'));
  const config = configSchema.parse(await readJson('config.json'));
  const chat = chatSchema.parse(await readJson('tokenizer_config.json'));
  const metadata = {
    ...describeNetwork(config),
    ...describeTokenizer(tokenizerSchema.parse(await readJson('tokenizer.json')), config),
    'tokenizer.chat_template': value.string(chat.chat_template),
  };
  const weights = await open(join(folder, 'model.safetensors'));
  try {
    const tensors = (await listTensors(weights)).map((tensor) => forLlamaCpp(tensor, config));
    await writeFile(destination, encodeGguf(metadata, tensors));
  } finally {
    await weights.close();
  }
}

function describeNetwork(config: Config): Record<string, Value> {
  return {
    'general.architecture': value.string('llama'),
    'general.file_type': value.uint32(mostlyQ8FileType),
    'general.quantization_version': value.uint32(2),
    'llama.block_count': value.uint32(config.num_hidden_layers),
    'llama.context_length': value.uint32(config.max_position_embeddings),
    'llama.embedding_length': value.uint32(config.hidden_size),
    'llama.feed_forward_length': value.uint32(config.intermediate_size),
    'llama.attention.head_count': value.uint32(config.num_attention_heads),
    'llama.attention.head_count_kv': value.uint32(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': value.float32(config.rms_norm_eps),
    'llama.rope.dimension_count': value.uint32(headSize(config)),
    'llama.rope.freq_base': value.float32(config.rope_theta),
  };
}

function describeTokenizer(
  { added_tokens, model }: z.infer<typeof tokenizerSchema>,
  config: Config,
): Record<string, Value> {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const control = new Set(added_tokens.map(({ content }) => content));
  return {
    'tokenizer.ggml.model': value.string('gpt2'),
    'tokenizer.ggml.pre': value.string('smollm'),
    'tokenizer.ggml.tokens': value.strings(tokens),
    'tokenizer.ggml.token_type': value.naturals(
      tokens.map((token) => (control.has(token) ? tokenTypes.control : tokenTypes.normal)),
    ),
    'tokenizer.ggml.merges': value.strings(model.merges),
    'tokenizer.ggml.bos_token_id': value.uint32(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': value.uint32(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': value.bool(false),
  };
}

function forLlamaCpp(tensor: Tensor, config: Config): Tensor {
  let { name } = tensor;
  for (const [theirs, ours] of Object.entries(tensorNames)) name = name.replace(theirs, ours);
  if (!/attn_[qk]\./.test(name)) return { ...tensor, name };
  return { ...tensor, name, read: async () => interleaveHalves(await tensor.read(), config) };
}

/** Rotary embeddings pair rows: half a head apart in Transformers, side by side in llama.cpp. */
function interleaveHalves(weights: Float32Array, config: Config): Float32Array {
  const width = config.hidden_size;
  const size = headSize(config);
  const interleaved = new Float32Array(weights.length);
  for (let row = 0; row < weights.length / width; row++) {
    const inHead = row % size;
    const from = row - inHead + (inHead % 2) * (size / 2) + Math.floor(inHead / 2);
    interleaved.set(weights.subarray(from * width, (from + 1) * width), row * width);
  }
  return interleaved;
}

function headSize(config: Config): number {
  return config.hidden_size / config.num_attention_heads;
}
