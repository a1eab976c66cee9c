import { createHash } from 'node:crypto';
import { utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { findTranscripts } from '../../src/transcripts/locate';
import { makeProject, writeFiles } from '../support/project';

test("finds each agent's transcripts for this workspace and no other, the newest first", async () => {
  const root = makeProject({ '.aider.chat.history.md': '# aider chat started at' });
  const other = `${root}-other`;
  const home = makeProject();
  const cwd = (folder: string, more = {}) => JSON.stringify({ payload: { cwd: folder, ...more } });
  const encoded = (folder: string) => folder.replace(/[^a-z\d]/gi, '-');
  const hash = createHash('sha256').update(root).digest('hex');
  const storage = '.config/Code/User/workspaceStorage';
  const task = '.config/Code/User/globalStorage/saoudrizwan.claude-dev/tasks';
  const ours = {
    [`.claude/projects/${encoded(root)}/a.jsonl`]: cwd(root),
    [`.claude/projects/${encoded(root)}-web/b.jsonl`]: cwd(join(root, 'web')),
    'moved/sessions/2026/01/02/rollout-a.jsonl': cwd(root),
    '.copilot/session-state/a/events.jsonl': cwd(root),
    [`.gemini/tmp/${hash}/chats/session-a.json`]: '{}',
    '.gemini/tmp/shop/chats/session-b.jsonl': '{}',
    [`${storage}/a/chatSessions/a.jsonl`]: '{}',
    [`${task}/1/api_conversation_history.json`]: JSON.stringify(
      `# Current Working Directory (${root}) Files`,
    ),
  };
  writeFiles(home, {
    ...ours,
    '.gemini/tmp/shop/.project_root': root,
    [`${storage}/a/workspace.json`]: JSON.stringify({ folder: pathToFileURL(root) }),
    [`${storage}/b/workspace.json`]: JSON.stringify({ folder: pathToFileURL(other) }),
    [`${storage}/b/chatSessions/b.jsonl`]: '{}',
    [`${storage}/c/workspace.json`]: '{"folder": "file:///a%2Fb"}',
    [`.claude/projects/${encoded(other)}/c.jsonl`]: cwd(other),
    'moved/sessions/2026/01/02/rollout-b.jsonl': cwd(other),
    'moved/sessions/2026/01/02/rollout-c.jsonl': cwd(root, { source: { subagent: {} } }),
  });
  Object.keys(ours).forEach((path, age) => utimesSync(join(home, path), 1000 - age, 1000 - age));

  const [newest, ...rest] = await findTranscripts(root, {
    home,
    env: { CODEX_HOME: join(home, 'moved') },
  });
  expect(newest?.agent).toBe('aider');
  expect(rest.map(({ path }) => relative(home, path).replaceAll('\\', '/'))).toEqual(
    Object.keys(ours),
  );
});
