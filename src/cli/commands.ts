import type { Command } from 'commander';

interface CommandModule {
  /** Gives the command its description, arguments and action. */
  define(command: Command): void;
}

/** In the order that help lists them. */
export const commands: Record<string, () => Promise<CommandModule>> = {
  run: () => import('./commands/run'),
  check: () => import('./commands/check'),
  audit: () => import('./commands/audit'),
  hook: () => import('./commands/hook'),
  mcp: () => import('./commands/mcp'),
  apply: () => import('./commands/apply'),
  replay: () => import('./commands/replay'),
  report: () => import('./commands/report'),
  history: () => import('./commands/history'),
  review: () => import('./commands/review'),
  import: () => import('./commands/import'),
  lessons: () => import('./commands/lessons'),
  compare: () => import('./commands/compare'),
  merge: () => import('./commands/merge'),
  stats: () => import('./commands/stats'),
};
