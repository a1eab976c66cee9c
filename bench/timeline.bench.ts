import type { Browser } from 'playwright-core';
import { standalonePage } from '../src/share/page';
import { launchBrowser } from '../test/support/browser';
import { cycle } from '../test/webview/traces';
import { median, type Benchmark } from './measure';

/** Runs in the page: scrolls down and up again, and returns the time between frames. */
const scrollFrames = `(async () => {
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 120; frame++) {
    scrollBy(0, frame < 60 ? 90 : -90);
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
})()`;

async function frameMs(browser: Browser, attempts: number): Promise<number> {
  const page = await browser.newPage();
  const run = { events: cycle({ attempts }), live: false, actionable: false, notices: [] };
  await page.setContent(await standalonePage('Timeline', { type: 'show-run', ...run }));
  await page.waitForSelector('h1', { timeout: 120_000 });
  const times = await page.evaluate<number[]>(scrollFrames);
  await page.close();
  return median(times);
}

export const benchmark: Benchmark = async () => {
  const browser = await launchBrowser();
  try {
    const short = await frameMs(browser, 200);
    const long = await frameMs(browser, 2000);
    return [
      {
        name: 'Median frame while scrolling 2,000 attempts, against 200',
        value: `${(long / short).toFixed(2)}× (${long.toFixed(1)} ms, ${short.toFixed(1)} ms)`,
        target: '≤ 1.5×',
        met: long <= short * 1.5,
      },
    ];
  } finally {
    await browser.close();
  }
};
