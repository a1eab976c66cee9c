import { loadFraming, type Framing } from '../../critics/framings';
import { loadStrategy, type Strategy } from '../../cycle/strategies';
import { UserError } from '../../support/errors';
import { controlStrategy } from '../store/records';
import type { Case } from './cases';
import type { RetrySettings, Settings } from './schema';

type CriticSettings = NonNullable<Settings['critics']>;

export interface CriticsDesign {
  framings: Framing[];
  drafts: NonNullable<CriticSettings['drafts']>;
}

export interface RetriesDesign extends Omit<RetrySettings, 'strategies' | 'unaided'> {
  /** The control comes first. */
  strategies: Strategy[];
  unaided?: { framing: Framing; strategy: Strategy };
}

const usualFramings = ['second-turn', 'fresh-call', 'someone-else'];
const usualStrategies = ['explanation', 'findings'];

export async function criticsDesign(
  root: string,
  settings: CriticSettings,
  cases: readonly Case[],
): Promise<CriticsDesign> {
  const unsourced = cases.find(({ sources }) => sources.length === 0);
  const names = settings.framings ?? [...usualFramings, ...(unsourced ? [] : ['quote'])];
  const framings = await Promise.all([...new Set(names)].map((name) => loadFraming(root, name)));
  const quoting = framings.find(({ answer }) => answer === 'quotes');
  if (quoting && unsourced) {
    throw new UserError(
      `The framing "${quoting.name}" quotes from sources, and the case ${unsourced.id} has none.`,
    );
  }
  const drafts = settings.drafts ?? usualDrafts(cases);
  if (drafts.includes('own') && cases.every(({ task }) => task === undefined)) {
    throw new UserError('For a model to write its own drafts, the cases need a task.');
  }
  return { framings, drafts };
}

function usualDrafts(cases: readonly Case[]): CriticsDesign['drafts'] {
  if (cases.every(({ text }) => text.trim() === '')) return ['own'];
  return cases.some(({ isGood }) => isGood === false) ? ['given'] : ['given', 'planted'];
}

export async function retriesDesign(root: string, settings: RetrySettings): Promise<RetriesDesign> {
  const names = new Set([controlStrategy, ...(settings.strategies ?? usualStrategies)]);
  const strategies = await Promise.all([...names].map((name) => loadStrategy(root, name)));
  if (settings.unaided === false) return { ...settings, strategies, unaided: undefined };
  const unaided = {
    framing: await loadFraming(root, settings.unaided === true ? 'second-turn' : settings.unaided),
    // With no anchor to be heard, the problems that it lists are the critic's objections.
    strategy: await loadStrategy(root, 'findings'),
  };
  return { ...settings, strategies, unaided };
}
