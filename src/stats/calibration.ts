import { groupBy } from '../support/group-by';
import { mean, sum } from './descriptive';

export interface Forecast {
  confidence: number;
  wasRight: boolean;
}

/** One point of a reliability plot. */
export interface CalibrationBin {
  count: number;
  right: number;
  meanConfidence: number;
}

export interface Calibration {
  bins: CalibrationBin[];
  /** The gap between confidence and accuracy, averaged over the forecasts. */
  expectedError: number;
}

/** In bins of equal width, of which only those with a forecast are given. */
export function calibrationOf(forecasts: readonly Forecast[], binCount = 10): Calibration {
  const binOf = ({ confidence }: Forecast): number =>
    Math.min(Math.floor(confidence * binCount), binCount - 1);
  const bins = [...groupBy(forecasts, binOf).values()]
    .map((members) => ({
      count: members.length,
      right: members.filter(({ wasRight }) => wasRight).length,
      meanConfidence: mean(members.map(({ confidence }) => confidence)),
    }))
    .sort((a, b) => a.meanConfidence - b.meanConfidence);
  const gaps = bins.map((bin) => Math.abs(bin.right - bin.count * bin.meanConfidence));
  return { bins, expectedError: sum(gaps) / forecasts.length };
}
