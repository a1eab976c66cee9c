import type { Workbench } from '../test/e2e/support/workbench';

/** In milliseconds. */
export interface Activation {
  own: number;
  /** The editor's figure, which includes the extensions that start at the same moment. */
  reported: number;
}

export async function activationOf(window: Workbench): Promise<Activation> {
  await window.command('Developer: Startup Performance');
  await window.page.getByText('System Info').waitFor();
  const [own = NaN, reported = NaN] = await ask(window, 'Activation');
  return { own, reported };
}

/** The longest that the extension host has been busy since it was last asked. */
export async function longestPause(window: Workbench): Promise<number> {
  const [pause = NaN] = await ask(window, 'Longest Pause');
  return pause;
}

/** The stand-in extension answers in a notification. */
async function ask(window: Workbench, figure: string): Promise<number[]> {
  await window.command('Notifications: Clear All Notifications');
  await window.command(`Report the ${figure}`);
  const answer = await window.notification(figure).innerText();
  return [...answer.matchAll(/\d+/g)].map(Number);
}
