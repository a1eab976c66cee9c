import { error, notFound, type Claim } from '../claims';
import { clearBest, type Comparison } from '../comparison';
import { indexBy, once } from '../text/collections';
import { endingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { findTimes, spellTime, type TimeMention } from './find-times';

const timesByMinute = once((corpus: Reading) =>
  indexBy(findTimes(corpus), ({ readings }) => readings),
);
const isApproximate = endingWith(
  String.raw`\b(?:about|around|approximately|roughly|after|before|nearly) `,
);
const minutesInDay = 24 * 60;
const halfAnHourEitherWay = Array.from({ length: 61 }, (_, step) => step - 30);

export function checkTimes(comparison: Comparison): Claim[] {
  return findTimes(comparison.text).flatMap((time) => checkTime(comparison, time) ?? []);
}

function checkTime(comparison: Comparison, time: TimeMention): Claim | undefined {
  const { text, corpus } = comparison;
  const around = comparison.around(time);
  const claim = { start: time.start, end: time.end, key: spellTime(time.readings[0] ?? 0) };
  const shifts =
    time.isWholeHour && isApproximate(text.plain, time.start) ? halfAnHourEitherWay : [0];
  const matching = time.readings.flatMap((minutes) =>
    shifts.flatMap((shift) =>
      around.sample(timesByMinute(corpus).get((minutes + shift + minutesInDay) % minutesInDay)),
    ),
  );
  const [support] = around.rank(matching.slice(0, 40));
  if (support) return { ...claim, evidence: support.mention };
  // "Midnight" is as often a figure of speech, and other languages spell times in other ways.
  if (!/\d/.test(text.plainOf(time)) || !comparison.isEnglish) return undefined;
  const rivals = around.rank(around.sample(findTimes(corpus)));
  const best = clearBest(rivals, ({ readings }) => readings.join());
  const fix = best && corpus.quote(best.mention);
  const problem = error('unsupported-time', notFound(text.quote(time), fix), fix);
  return { ...claim, evidence: rivals[0]?.mention, problem };
}
