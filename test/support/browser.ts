import { chromium } from 'playwright-core';
import { lacks, locate } from './toolchain';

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
