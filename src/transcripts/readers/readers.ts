import { aider } from './aider';
import { atif } from './atif';
import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codex } from './codex';
import { copilotEvents } from './copilot-events';
import { geminiCli } from './gemini-cli';
import { messages } from './messages';
import { miniSweAgent } from './mini-swe-agent';
import { openHands } from './openhands';
import type { Reader } from './reader';
import { sweAgent } from './swe-agent';
import { vscodeChat } from './vscode-chat';

/** The first that recognises a record reads the file, so the most general comes last. */
export const readers: readonly Reader[] = [
  claudeCode,
  codex,
  copilotEvents,
  vscodeChat,
  geminiCli,
  miniSweAgent,
  sweAgent,
  openHands,
  atif,
  cline,
  aider,
  messages,
];
