import type { Span } from '../../../support/text';
import { once } from '../text/collections';
import { endingWith, startingWith } from '../text/patterns';
import type { Reading } from '../text/reading';
import { spanOfMatch } from '../text/spans';

export interface TimeMention extends Span {
  /** Minutes since midnight. There are two where it could be morning or afternoon. */
  readings: readonly number[];
  /** It gives the hour alone. */
  isWholeHour: boolean;
}

const meridiem = String.raw`[ap]\.m\.|[ap]\.? ?m\b`;
export const timeRangeLink = String.raw` ?(?:--?|[–—]|to|until|till|and|through) ?`;
const timePattern = new RegExp(
  String.raw`(?<![\d$€£a-su-z])(?<!\d[.,])(?<hour>[0-2]?\d)(?:(?<mark>[:.])(?<minute>[0-5]\d|(?<=:)[05])(?<seconds>:[0-5]\d(?:\.\d{1,9})?)?)?(?!\d)` +
    String.raw`(?: ?(?<meridiem>${meridiem})|(?<clock> o'clock| ?(?:GMT|BST|UTC)\b)|(?<=T[\d:.]{5,18})(?:Z|[+-]\d\d:?\d\d))?` +
    String.raw`|\b(?<name>noon|midday|midnight)\b`,
  'gi',
);
const leadsToMeridiem = startingWith(
  String.raw`(?=${timeRangeLink}[01]?\d(?:[:.]\d\d)? ?(?:${meridiem}))`,
);
const leadsToTime = startingWith(String.raw`${timeRangeLink}\d\d?:\d`);
const followsTime = endingWith(String.raw`\d:\d\d?${timeRangeLink}`);
const isRatio = startingWith(String.raw` (?:aspect|ratio|scale)|\.\d`);
/** Every time has one of these, and they are far quicker to look for. */
const hint = /\d:\d|\d ?(?:[ap]\.? ?m|o'clock|gmt|bst|utc)|noon|midday|midnight/i;
const noon = 12 * 60;

export const findTimes = once(({ plain }: Reading): TimeMention[] => {
  if (!hint.test(plain)) return [];
  const mentions: TimeMention[] = [];
  for (const match of plain.matchAll(timePattern)) {
    const readings = readTime(match);
    const isWholeHour = match.groups?.minute === undefined;
    if (readings.length > 0) mentions.push({ ...spanOfMatch(match), readings, isWholeHour });
  }
  return mentions;
});

function readTime(match: RegExpExecArray): number[] {
  const { hour = '', mark, minute, seconds, meridiem, clock, name } = match.groups ?? {};
  if (name) return [name.toLowerCase() === 'midnight' ? 0 : noon];
  const { start, end } = spanOfMatch(match);
  const minutes = Number(hour) * 60 + Number(minute ?? 0);
  if (minutes > 2 * noon) return [];
  if (meridiem && Number(hour) <= 12) return [(minutes % noon) + (/^p/i.test(meridiem) ? noon : 0)];
  if (!meridiem && !clock && !leadsToMeridiem(match.input, end)) {
    if (mark !== ':' || isRatio(match.input, end)) return [];
    // Records write "9:0-17:0"; alone, that is a score or a ratio.
    const isInRange = leadsToTime(match.input, end) ?? followsTime(match.input, start);
    if (minute?.length === 1 && !isInRange) return [];
  }
  const isOn24HourClock = /^0|1[3-9]|2\d/.test(hour) || Boolean(seconds) || minute?.length === 1;
  return isOn24HourClock ? [minutes % (2 * noon)] : [minutes % noon, (minutes % noon) + noon];
}

/** "17:30". */
export function spellTime(minutes: number): string {
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
}
