import { homedir } from 'node:os';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import type { JSONPath } from 'jsonc-parser';
import * as z from 'zod';
import { describeIssues, UserError } from '../../support/errors';
import { readJsonc, withField } from '../../support/jsonc';
import { readOrStartFile } from '../../workspace/edit-file';
import type { TextFile } from '../../workspace/text-file';
import { hookAgents, type AgentId } from './agents';

export interface Installation {
  agent: AgentId;
  /** The project's root, or nothing for the user's own settings. */
  root?: string;
  /** The whole command line of the hook. */
  command: string;
  timeoutSeconds: number;
}

export interface SettingsChange extends TextFile {
  path: string;
  /** A unified diff, which is empty where the hook is already there. */
  diff: string;
}

const commandSchema = z.looseObject({ command: z.string().optional() });
const entrySchema = commandSchema.extend({ hooks: z.array(commandSchema).optional() });
const entriesSchema = z.array(entrySchema).optional();
const settingsSchema = z.looseObject({ hooks: z.record(z.string(), z.unknown()).optional() });

/** Works out the merged settings, keeping their comments and layout. Nothing is written. */
export async function planInstallation(installation: Installation): Promise<SettingsChange> {
  const { command, timeoutSeconds } = installation;
  const agent = hookAgents[installation.agent];
  const timeout = timeoutSeconds * (agent.timesInMilliseconds ? 1000 : 1);
  const path = settingsPath(installation);
  const { text: before, encoding } = await readOrStartFile(path);
  let text = before.trim() === '' ? '{}\n' : before;
  const settings = checked(settingsSchema, parseSettings(text, path), path);

  for (const [key, value] of Object.entries(agent.required ?? {})) {
    if (!(key in settings)) text = withField(text, [key], value);
  }
  for (const event of agent.events) {
    const entries = checked(entriesSchema, settings.hooks?.[event], path) ?? [];
    const ours = findHook(entries, command);
    if (!ours) {
      text = withField(text, ['hooks', event, -1], agent.entry(command, timeout));
    } else if (ours.command !== command) {
      text = withField(text, ['hooks', event, ...ours.path, 'command'], command);
      text = withField(text, ['hooks', event, ...ours.path, 'timeout'], timeout);
    }
  }
  const patch = text === before ? '' : createTwoFilesPatch(path, path, before, text);
  return { path, text, encoding, diff: patch.slice(patch.indexOf('---')) };
}

function settingsPath({ agent, root }: Installation): string {
  const { settings, homeVariable } = hookAgents[agent];
  if (root !== undefined) return join(root, settings.project);
  const moved = homeVariable && process.env[homeVariable];
  return moved ? join(moved, ...settings.user.split('/').slice(1)) : join(homedir(), settings.user);
}

function parseSettings(text: string, path: string): unknown {
  const { value, error } = readJsonc(text);
  if (!error) return value;
  throw new UserError(
    `${path} is not valid JSON (${error.problem}, line ${error.line}), so it was left alone.`,
  );
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, path: string): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UserError(
    `${path} has an unexpected shape (${describeIssues(error)}), so it was left alone.`,
  );
}

function findHook(
  entries: readonly z.infer<typeof entrySchema>[],
  wanted: string,
): { path: JSONPath; command?: string } | undefined {
  const launcher = wanted.slice(0, wanted.lastIndexOf(' hook') + ' hook'.length);
  return entries
    .flatMap((entry, index) => [
      { path: [index], command: entry.command },
      ...(entry.hooks ?? []).map(({ command }, inner) => ({
        path: [index, 'hooks', inner],
        command,
      })),
    ])
    .find(
      ({ command = '' }) =>
        command.startsWith(launcher) || /falsepass\S{0,200} hook\b/i.test(command),
    );
}
