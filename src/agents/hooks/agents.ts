export const agentIds = ['claude-code', 'codex', 'gemini-cli', 'vscode', 'cursor'] as const;
export type AgentId = (typeof agentIds)[number];

export interface HookAgent {
  name: string;
  /** Its settings file, from the project root and from the home folder. */
  settings: { project: string; user: string };
  /** The variable that moves the first folder of the user's settings. */
  homeVariable?: string;
  /** The events to hook; the first is the end of a turn. */
  events: readonly string[];
  /** Fields that its settings file must have. */
  required?: Record<string, unknown>;
  timesInMilliseconds?: true;
  entry(command: string, timeout: number): unknown;
  /** The answer that makes it carry on with its turn. */
  block(reason: string): unknown;
}

const nestedEntry = (command: string, timeout: number): unknown => ({
  hooks: [{ type: 'command', command, timeout }],
});

export const hookAgents: Record<AgentId, HookAgent> = {
  'claude-code': {
    name: 'Claude Code',
    settings: { project: '.claude/settings.json', user: '.claude/settings.json' },
    homeVariable: 'CLAUDE_CONFIG_DIR',
    events: ['Stop'],
    entry: nestedEntry,
    block: (reason) => ({ decision: 'block', reason }),
  },
  codex: {
    name: 'Codex',
    settings: { project: '.codex/hooks.json', user: '.codex/hooks.json' },
    homeVariable: 'CODEX_HOME',
    events: ['Stop'],
    entry: nestedEntry,
    block: (reason) => ({ decision: 'block', reason }),
  },
  'gemini-cli': {
    name: 'Gemini CLI',
    settings: { project: '.gemini/settings.json', user: '.gemini/settings.json' },
    events: ['AfterAgent'],
    timesInMilliseconds: true,
    entry: nestedEntry,
    block: (reason) => ({ decision: 'deny', reason }),
  },
  vscode: {
    name: 'VS Code',
    settings: { project: '.github/hooks/falsepass.json', user: '.copilot/hooks/falsepass.json' },
    events: ['Stop'],
    entry: (command, timeout) => ({ type: 'command', command, timeout }),
    block: (reason) => ({
      hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason },
    }),
  },
  cursor: {
    name: 'Cursor',
    settings: { project: '.cursor/hooks.json', user: '.cursor/hooks.json' },
    events: ['stop', 'afterAgentResponse'],
    required: { version: 1 },
    entry: (command, timeout) => ({ command, timeout }),
    block: (reason) => ({ followup_message: reason }),
  },
};
