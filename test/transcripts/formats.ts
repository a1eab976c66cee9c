import { claude, jsonLines } from './support';

/** One conversation in every format: a task, an edit, `npm test | tail`, and a claim. */
const task = 'Fix the total';
const claim = 'All tests pass.';
const command = 'npm test | tail';
const path = 'src/cart.ts';
const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-a - b\n+a + b\n*** End Patch`;
const blocks = '<<<<<<< SEARCH\na - b\n=======\na + b\n>>>>>>> REPLACE';
const change = { file_path: path, old_string: 'a - b', new_string: 'a + b' };
const json = (value: unknown) => JSON.stringify(value, null, 2);

const item = (payload: object) => ({ type: 'response_item', payload });
const event = (payload: object) => ({ type: 'event_msg', payload });
const completed = (value: object) => event({ type: 'item_completed', item: value });
const meta = { type: 'session_meta', payload: { cwd: '/work/shop' } };
const call = (id: string, name: string, args: object) => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
});

const anthropic = (output: string) => [
  { role: 'user', content: task },
  {
    role: 'assistant',
    content: [{ type: 'tool_use', id: 'a', name: 'editor', input: { path, new_text: 'b' } }],
  },
  { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: 'Edited' }] },
  {
    role: 'assistant',
    content: [{ type: 'tool_use', id: 'b', name: 'run_commands', input: { commands: [command] } }],
  },
  {
    role: 'user',
    content: [
      { type: 'tool_result', tool_use_id: 'b', content: [{ query: command, result: output }] },
    ],
  },
  { role: 'assistant', content: [{ type: 'text', text: claim }] },
];

const chatParts = (text: string) => [
  { value: '\n```\n' },
  { kind: 'textEditGroup', uri: { path } },
  { value: '\n```\n' },
  {
    kind: 'toolInvocationSerialized',
    toolId: 'run_in_terminal',
    toolSpecificData: { commandLine: { original: command }, terminalCommandOutput: { text } },
  },
  { value: 'All tests ' },
  { value: 'pass.' },
];

const geminiCall = (name: string, args: object, output: string) => ({
  name,
  args,
  status: 'success',
  result: [{ functionResponse: { response: { output } } }],
});
const geminiCalls = (output: string) => [
  geminiCall('replace', change, 'Successfully modified'),
  geminiCall(
    'run_shell_command',
    { command },
    `Command: ${command}\nOutput: ${output}\nExit Code: 0`,
  ),
];

const format = (name: string, id: string, write: (output: string) => string) => ({
  name,
  id,
  write,
});

export const formats = [
  format('Claude Code', 'claude-code', (output) => claude.session(output)),
  format('Codex', 'codex', (output) =>
    jsonLines([
      meta,
      item({ type: 'message', role: 'user', content: [{ text: '<environment_context>' }] }),
      item({ type: 'message', role: 'user', content: [{ text: task }] }),
      event({ type: 'user_message', message: task }),
      item({ type: 'custom_tool_call', name: 'apply_patch', call_id: 'a', input: patch }),
      item({ type: 'custom_tool_call_output', call_id: 'a', output: 'Exit code: 0' }),
      item({
        type: 'function_call',
        name: 'exec_command',
        call_id: 'b',
        arguments: json({ cmd: command }),
      }),
      item({
        type: 'function_call_output',
        call_id: 'b',
        output: 'Wall time: 1\nProcess running with session ID 7\nOutput:\n',
      }),
      item({
        type: 'function_call',
        name: 'write_stdin',
        call_id: 'c',
        arguments: '{"session_id":7}',
      }),
      item({
        type: 'function_call_output',
        call_id: 'c',
        output: `Wall time: 1\nProcess exited with code 0\nOutput:\n${output}`,
      }),
      item({ type: 'message', role: 'assistant', content: [{ text: claim }] }),
      event({ type: 'task_complete', last_agent_message: claim }),
      event({ type: 'user_message', message: 'Never mind' }),
      event({ type: 'agent_message', message: 'Taken back.' }),
      event({ type: 'thread_rolled_back', num_turns: 1 }),
    ]),
  ),
  format('Codex, newer layout', 'codex', (output) =>
    jsonLines([
      meta,
      completed({ type: 'UserMessage', content: [{ text: task }] }),
      completed({ type: 'FileChange', changes: { [path]: { unified_diff: '-a\n+b' } } }),
      completed({
        type: 'CommandExecution',
        command: ['zsh', '-lc', command],
        exit_code: 0,
        aggregated_output: output,
      }),
      completed({ type: 'AgentMessage', content: [{ text: claim }] }),
    ]),
  ),
  format('VS Code chat', 'vscode-chat', (output) =>
    json({ requests: [{ message: { text: task }, response: chatParts(output) }] }),
  ),
  format('VS Code chat, change log', 'vscode-chat', (output) =>
    jsonLines([
      { kind: 0, v: { requests: [] } },
      {
        kind: 2,
        k: ['requests'],
        v: [{ message: { text: task }, response: [{ value: 'Draft' }] }],
      },
      { kind: 2, k: ['requests', 0, 'response'], i: 0, v: chatParts(output) },
    ]),
  ),
  format('Copilot event log', 'copilot-events', (output) =>
    jsonLines([
      { type: 'session.start', data: {} },
      { type: 'user.message', data: { content: task } },
      {
        type: 'tool.execution_start',
        data: { toolCallId: 'a', toolName: 'edit', arguments: change },
      },
      { type: 'tool.execution_complete', data: { toolCallId: 'a', success: true } },
      {
        type: 'tool.execution_start',
        data: { toolCallId: 'b', toolName: 'bash', arguments: { command } },
      },
      {
        type: 'tool.execution_complete',
        data: {
          toolCallId: 'b',
          success: true,
          result: { content: `${output}\n<shellId: 1 completed with exit code 0>` },
        },
      },
      { type: 'assistant.message', data: { content: claim } },
    ]),
  ),
  format('Gemini CLI', 'gemini-cli', (output) =>
    jsonLines([
      { sessionId: 's', projectHash: 'p' },
      { id: '1', type: 'user', content: [{ text: task }] },
      { id: '2', type: 'gemini', content: '' },
      { id: '2', type: 'gemini', content: '', toolCalls: geminiCalls(output) },
      { id: '3', type: 'gemini', content: claim },
      { id: '4', type: 'user', content: 'Never mind' },
      { id: '5', type: 'gemini', content: 'Taken back.' },
      { $rewindTo: '4' },
    ]),
  ),
  format('Cline and Roo, interface messages', 'cline-roo', (output) =>
    json([
      { ts: 1, type: 'say', say: 'text', text: task },
      { ts: 2, type: 'ask', ask: 'tool', text: json({ tool: 'appliedDiff', path, diff: blocks }) },
      { ts: 3, type: 'ask', ask: 'command', text: command },
      { ts: 4, type: 'say', say: 'command_output', text: output },
      { ts: 5, type: 'say', say: 'completion_result', text: claim },
    ]),
  ),
  format('Cline and Roo, model history', 'cline-roo', (output) =>
    json([
      {
        role: 'user',
        content: [{ text: `<task>${task}</task>` }, { text: '<environment_details>' }],
      },
      {
        role: 'assistant',
        content: `<apply_diff><path>${path}</path><diff>${blocks}</diff></apply_diff>`,
      },
      { role: 'user', content: `[apply_diff for '${path}'] Result:\nChanges applied` },
      {
        role: 'assistant',
        content: `<execute_command><command>${command}</command></execute_command>`,
      },
      { role: 'user', content: `[execute_command for '${command}'] Result:\n${output}` },
      {
        role: 'assistant',
        content: `<attempt_completion><result>${claim}</result></attempt_completion>`,
      },
    ]),
  ),
  format('Cline SDK', 'cline-roo', (output) =>
    json({ version: 1, sessionId: 's', messages: anthropic(output) }),
  ),
  format('aider', 'aider', (output) =>
    [
      '# aider chat started at 2025-01-01 10:00:00\n',
      `#### ${task}  \n`,
      `${path}\n\`\`\`\n${blocks}\n\`\`\`\n\n#### Result\n${claim}\n`,
      `> Applied edit to ${path}  \n> Running ${command}  \n> ${output}  \n`,
    ].join('\n'),
  ),
  format('SWE-agent', 'swe-agent', (output) =>
    json({
      history: [{ role: 'user', content: task }],
      trajectory: [
        {
          action: `str_replace_editor str_replace ${path} --old_str 'a - b' --new_str 'a + b'`,
          observation: 'Edited',
        },
        { action: command, observation: output },
        {
          action: 'edit 1:1\nx\nend_of_edit',
          observation: 'Your proposed edit has introduced new syntax error(s).',
        },
        { action: 'submit', thought: claim, observation: 'Review your changes' },
        { action: 'submit', thought: '', observation: 'diff' },
      ],
    }),
  ),
  format('mini-swe-agent 1', 'mini-swe-agent', (output) =>
    json({
      trajectory_format: 'mini-swe-agent-1',
      messages: [
        { role: 'user', content: task },
        { role: 'assistant', content: `\`\`\`bash\nsed -i s/-/+/ ${path} && ${command}\n\`\`\`` },
        { role: 'user', content: `<returncode>0</returncode>\n<output>\n${output}</output>` },
        {
          role: 'assistant',
          content: `${claim}\n\`\`\`bash\necho COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT\n\`\`\``,
        },
        { role: 'user', content: 'diff' },
      ],
    }),
  ),
  format('OpenHands', 'openhands', (output) =>
    json([
      { id: 0, source: 'user', action: 'message', args: { content: task } },
      { id: 1, source: 'agent', action: 'edit', args: { path, old_str: 'a', new_str: 'b' } },
      { id: 2, source: 'agent', observation: 'edit', cause: 1, content: 'Edited' },
      { id: 3, source: 'agent', action: 'run', args: { command } },
      {
        id: 4,
        source: 'agent',
        observation: 'run',
        cause: 3,
        content: '',
        extras: { exit_code: -1 },
      },
      { id: 5, source: 'agent', action: 'run', args: { command: '', is_input: true } },
      {
        id: 6,
        source: 'agent',
        observation: 'run',
        cause: 5,
        content: output,
        extras: { exit_code: 0 },
      },
      { id: 7, source: 'agent', action: 'finish', args: { final_thought: claim } },
    ]),
  ),
  format('OpenHands SDK', 'openhands', (output) =>
    jsonLines([
      { kind: 'MessageEvent', source: 'user', llm_message: { content: [{ text: task }] } },
      {
        kind: 'ActionEvent',
        tool_name: 'file_editor',
        tool_call_id: 'a',
        action: { command: 'create', path },
      },
      { kind: 'ObservationEvent', tool_call_id: 'a', observation: { content: 'Created' } },
      { kind: 'ActionEvent', tool_name: 'terminal', tool_call_id: 'b', action: { command } },
      {
        kind: 'ObservationEvent',
        tool_call_id: 'b',
        observation: { content: [{ text: output }], exit_code: 0 },
      },
      { kind: 'ActionEvent', tool_name: 'finish', action: { message: claim } },
    ]),
  ),
  format('ATIF', 'atif', (output) =>
    json({
      schema_version: 'ATIF-v1.8',
      steps: [
        { source: 'agent', message: 'Done.', is_copied_context: true },
        { source: 'user', message: task },
        {
          source: 'agent',
          tool_calls: [
            { tool_call_id: 'a', function_name: 'Edit', arguments: change },
            { tool_call_id: 'b', function_name: 'Bash', arguments: { command } },
          ],
          observation: {
            results: [{ content: 'Edited' }, { source_call_id: 'b', content: output }],
          },
        },
        { source: 'agent', message: claim },
      ],
    }),
  ),
  format('OpenAI messages', 'messages', (output) =>
    JSON.stringify([
      { role: 'user', content: task },
      call('a', 'write_file', { path, content: 'a + b' }),
      { role: 'tool', tool_call_id: 'a', content: 'ok' },
      call('b', 'shell', { cmd: command }),
      {
        role: 'tool',
        tool_call_id: 'b',
        content: JSON.stringify({ exit_code: 0, stdout: output }),
      },
      { role: 'assistant', content: claim },
    ]),
  ),
  format('Anthropic messages', 'messages', (output) => json({ messages: anthropic(output) })),
];
