/** A server that speaks OpenAI's protocol, and the ways in which it departs from it. */
export interface Preset {
  id: string;
  label: string;
  /** Absent where each user has an address of their own. */
  baseUrl?: string;
  /** What such an address looks like. */
  exampleUrl?: string;
  /** Recognises addresses whose host is the user's own. */
  hostSuffixes?: readonly string[];
  needsKey: boolean;
  /** How the key is sent, if not as a bearer token alone. */
  keyHeaders?: (key: string) => Record<string, string>;
  /** Only one is sent: some servers refuse both, and some ignore the other. */
  limitField: 'max_tokens' | 'max_completion_tokens';
  /** The strictest way of asking for JSON that the server honours. */
  jsonMode: 'json_schema' | 'json_object' | 'none';
  maxTemperature?: number;
  /** Sent when the caller gives none, where the server's own is a poor one. */
  defaultTemperature?: number;
  /** Assumed until the user or the server says otherwise. */
  contextTokens: number;
  /** It answers a prompt that does not fit as if it had read it all. */
  cutsSilently?: boolean;
  /** How the user gets a larger context window. */
  widen?: string;
  /** Its `system_fingerprint` or `Server` header, which gives it away on any port. */
  signature?: string;
}

const hosted = {
  needsKey: true,
  limitField: 'max_tokens',
  jsonMode: 'json_schema',
  contextTokens: 128_000,
} as const;
const local = { ...hosted, needsKey: false, contextTokens: 32_768 } as const;

export const openAiPreset: Preset = {
  ...hosted,
  id: 'openai',
  label: 'OpenAI',
  baseUrl: 'https://api.openai.com/v1',
  limitField: 'max_completion_tokens',
};

const customPreset: Preset = {
  ...local,
  id: 'custom',
  label: 'Another OpenAI-compatible server',
  exampleUrl: 'http://localhost:4000/v1',
};

export const presets: readonly Preset[] = [
  openAiPreset,
  {
    ...hosted,
    id: 'azure',
    label: 'Azure OpenAI',
    exampleUrl: 'https://RESOURCE.openai.azure.com/openai/v1',
    hostSuffixes: ['.openai.azure.com', '.cognitiveservices.azure.com', '.services.ai.azure.com'],
    keyHeaders: (key) => ({ 'api-key': key }),
    limitField: 'max_completion_tokens',
  },
  {
    ...hosted,
    id: 'anthropic',
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    // Its list of models belongs to its own API, which wants the last two.
    keyHeaders: (key) => ({
      authorization: `Bearer ${key}`,
      'x-api-key': key,
      'anthropic-version': '2023-06-01',
    }),
    jsonMode: 'none',
    maxTemperature: 1,
    contextTokens: 200_000,
  },
  {
    ...hosted,
    id: 'gemini',
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
  },
  { ...hosted, id: 'openrouter', label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1' },
  {
    ...hosted,
    id: 'deepseek',
    label: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    jsonMode: 'json_object',
  },
  {
    ...local,
    id: 'ollama',
    label: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    contextTokens: 4096,
    // Its /v1 would use 1, whatever the model asks for, and small models ramble at that.
    defaultTemperature: 0.3,
    signature: 'fp_ollama',
    cutsSilently: true,
    widen: 'restart Ollama with a larger OLLAMA_CONTEXT_LENGTH',
  },
  {
    ...local,
    id: 'llama.cpp',
    label: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    signature: 'llama.cpp',
    widen: 'restart llama-server with a larger --ctx-size',
  },
  {
    ...local,
    id: 'lmstudio',
    label: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    contextTokens: 4096,
    widen: 'load the model with a larger context length',
  },
  {
    ...local,
    id: 'vllm',
    label: 'vLLM',
    baseUrl: 'http://localhost:8000/v1',
    widen: 'restart vLLM with a larger --max-model-len',
  },
  customPreset,
];

/** Case and punctuation aside, so that "LM Studio" and "llama-cpp" are found too. */
export function presetById(id: string): Preset | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/[ ._-]/g, '');
  return presets.find((preset) => plain(preset.id) === plain(id));
}

/** A hosted service is known by its host, and a local server by its usual port on any host. */
export function presetFor(baseUrl: string): Preset {
  if (!URL.canParse(baseUrl)) return customPreset;
  const { hostname, host, port } = new URL(baseUrl);
  const serves = (preset: Preset): boolean => {
    if (preset.hostSuffixes?.some((suffix) => hostname.endsWith(suffix))) return true;
    if (preset.baseUrl === undefined) return false;
    const usual = new URL(preset.baseUrl);
    return usual.hostname === 'localhost' ? usual.port === port : usual.host === host;
  };
  return presets.find(serves) ?? customPreset;
}
