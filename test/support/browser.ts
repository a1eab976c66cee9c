import { chromium } from 'playwright-core';
import { execaSync } from 'execa';
import { lacks } from './toolchain';

function locate(name: string) {
  const finder = process.platform === 'win32' ? 'where' : 'which';
  const { exitCode, stdout } = execaSync(finder, [name], { reject: false });
  return exitCode === 0 ? stdout.split(/\r?\n/)[0] : undefined;
}

const executablePath =
  process.env.FALSEPASS_CHROMIUM ??
  ['chromium', 'chromium-browser', 'google-chrome'].map(locate).find(Boolean) ??
  'chromium';

/** For `skipIf`. */
export function lacksBrowser() {
  return lacks(executablePath);
}

/** The system's Chromium: the one that `FALSEPASS_CHROMIUM` names, or else one on the PATH. */
export function launchBrowser() {
  return chromium.launch({ executablePath });
}
