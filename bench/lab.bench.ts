import { caseCount, overheadAt } from './lab/overhead';
import { shareReportingADifference, type World } from './lab/simulation';
import { percent, type Benchmark, type Figure } from './measure';

const experiments = 1000;
const equal = { retry: 0, keywords: 0, explanation: 0, instructions: 0 };

function falseDiscoveries(name: string, world: World): Figure {
  const share = shareReportingADifference(world, experiments);
  return {
    name: `Equal strategies reported as different: ${name}`,
    value: `${percent(share)} of ${experiments} simulations`,
    target: 'about 5% (2.5% to 6%)',
    met: share >= 0.025 && share <= 0.06,
  };
}

function discoveries(): Figure {
  const world = { cases: 200, samples: 1, advantages: { ...equal, explanation: 0.2 } };
  const share = shareReportingADifference(world, experiments);
  return {
    name: 'A planted difference of 20 points found: 4 strategies, 200 cases',
    value: `${percent(share)} of ${experiments} simulations`,
    target: 'at least 80%',
    met: share >= 0.8,
  };
}

async function overhead(concurrency: number): Promise<Figure> {
  const { labMs, bareMs } = await overheadAt(concurrency);
  return {
    name: `${caseCount} one-call cases against a bare fetch loop, ${concurrency} at a time`,
    value: `${(labMs / bareMs).toFixed(2)} times (${Math.round(labMs)} ms, ${Math.round(bareMs)} ms)`,
    target: 'at most 2 times',
    met: labMs <= 2 * bareMs,
  };
}

export const benchmark: Benchmark = async () => [
  await overhead(1),
  await overhead(4),
  falseDiscoveries('4 strategies, 200 cases', { cases: 200, samples: 1, advantages: equal }),
  falseDiscoveries('2 strategies, 100 cases sampled 3 times', {
    ...{ cases: 100, samples: 3, caseQuirk: 0.2 },
    advantages: { retry: 0, explanation: 0 },
  }),
  discoveries(),
];
