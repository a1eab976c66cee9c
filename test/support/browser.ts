import { chromium, type BrowserContextOptions } from 'playwright-core';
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

/** With a profile on disk, its pages share what any of them has fetched and compiled. */
export function launchProfile(folder: string, options: BrowserContextOptions) {
  // A test's window closes before optimising its code could pay off.
  const args = ['--disable-gpu', '--js-flags=--no-maglev --no-turbofan --liftoff-only'];
  return chromium.launchPersistentContext(folder, { executablePath, args, ...options });
}
