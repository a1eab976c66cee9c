import type { Results } from '../store/records';
import type { CriticsAnalysis } from './critics';
import type { EffectsAnalysis } from './effects';
import type { RepeatsAnalysis } from './repeats';
import type { StrategiesAnalysis } from './strategies';

/** Every figure of an experiment. A question that was not asked is absent. */
export interface Analysis {
  critics?: CriticsAnalysis;
  retries?: StrategiesAnalysis;
  repeats?: RepeatsAnalysis;
  effects?: EffectsAnalysis;
}

/** The same results always give the same figures. Only the statistics that are needed are loaded. */
export async function analyse({ manifest, units }: Results): Promise<Analysis> {
  const analysis: Analysis = {};
  if (manifest.framings.length > 0) {
    const { analyseCritics } = await import('./critics');
    analysis.critics = analyseCritics(units.flatMap(({ reviews }) => reviews));
  }
  if (manifest.strategies.length > 0) {
    const items = units.flatMap((unit) => unit.items);
    analysis.retries = (await import('./strategies')).analyseStrategies(items, manifest);
    analysis.repeats = (await import('./repeats')).analyseRepeats(items, manifest);
    analysis.effects = (await import('./effects')).analyseEffects(items, manifest);
  }
  return analysis;
}
