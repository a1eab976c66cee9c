/** The part of node-llama-cpp that the demo uses. The package is installed only when it runs. */
export interface NodeLlamaCpp {
  getLlama(options: { build: 'never'; logLevel: 'error' }): Promise<Llama>;
  LlamaChat: new (options: { contextSequence: Sequence }) => Chat;
}

export type HistoryItem =
  { type: 'system' | 'user'; text: string } | { type: 'model'; response: string[] };

interface Llama {
  cpuMathCores: number;
  loadModel(options: { modelPath: string }): Promise<LoadedModel>;
  createGrammarForJsonSchema(schema: unknown): Promise<object>;
}

interface LoadedModel {
  createContext(options: {
    contextSize: number;
    threads: number;
  }): Promise<{ getSequence(): Sequence }>;
}

interface Sequence {
  nextTokenIndex: number;
}

interface Chat {
  sequence: Sequence;
  generateResponse(
    history: HistoryItem[],
    options: {
      grammar?: object;
      signal: AbortSignal;
      temperature: number;
      maxTokens: number;
      repeatPenalty: false;
      onToken: (tokens: readonly number[]) => void;
      onTextChunk: (text: string) => void;
    },
  ): Promise<{ metadata: { stopReason: string } }>;
}
