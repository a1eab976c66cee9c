import { wordsOf } from '../text/patterns';

/** A date as precisely as it was given. Months count from 1, and weekdays from Monday as 0. */
export interface DateParts {
  century?: number;
  decade?: number;
  year?: number;
  half?: number;
  quarter?: number;
  month?: number;
  day?: number;
  weekday?: number;
}

export const monthNames = wordsOf(
  'January February March April May June July August September October November December',
);
export const weekdayNames = wordsOf('Monday Tuesday Wednesday Thursday Friday Saturday Sunday');

/** The position of a name or its abbreviation; -1 if it is neither. */
export function positionIn(names: readonly string[], name: string): number {
  const start = name.slice(0, 3).toLowerCase();
  return names.findIndex((each) => each.toLowerCase().startsWith(start));
}

export function keyOf(parts: DateParts): string {
  const { century, decade, year, half, quarter, month, day, weekday } = parts;
  if (century !== undefined) return `C${century}`;
  if (decade !== undefined) return `${decade}s`;
  if (weekday !== undefined) return `W${weekday}`;
  const period = half ? `H${half}` : quarter ? `Q${quarter}` : (month ?? '');
  return `${year ?? ''}-${period}-${day ?? ''}`;
}

/** The date itself and every vaguer one that it makes true. */
export function impliedBy(parts: DateParts): DateParts[] {
  const { year, half, month, day } = parts;
  const quarter = month ? Math.ceil(month / 3) : parts.quarter;
  const periods: DateParts[] = [];
  if (month && day) periods.push({ month, day });
  if (month) periods.push({ month });
  if (quarter) periods.push({ quarter }, { half: Math.ceil(quarter / 2) });
  if (half) periods.push({ half });
  const someYear = year ?? parts.decade;
  if (someYear === undefined) return [parts, ...periods];
  const eras = [
    { decade: someYear - (someYear % 10) },
    { century: Math.floor(someYear / 100) + 1 },
  ];
  if (year === undefined) return eras;
  const weekdays = month && day ? [{ weekday: weekdayOf(year, month, day) }] : [];
  const inYear = periods.map((period) => ({ ...period, year }));
  return [...inYear, ...periods, { year }, ...eras, ...weekdays];
}

function weekdayOf(year: number, month: number, day: number): number {
  return (new Date(Date.UTC(year, month - 1, day)).getUTCDay() + 6) % 7;
}

export function isPlausible({ century = 1, month = 1, day = 1 }: DateParts): boolean {
  return century >= 1 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/** The year of four digits for one of two. */
export function fullYear(digits: string): number {
  const year = Number(digits.replace("'", ''));
  if (year >= 100) return year;
  return year + (year < 40 ? 2000 : 1900);
}

/** "12 November 2019", or "November 12, 2019" with the month first. */
export function spell(parts: DateParts, monthFirst = false): string {
  const { decade, year, half, quarter, month, day, weekday } = parts;
  if (decade !== undefined) return `${decade}s`;
  if (weekday !== undefined) return weekdayNames[weekday] ?? '';
  const period = half ? `H${half}` : quarter ? `Q${quarter}` : month && monthNames[month - 1];
  const words = monthFirst && day ? [period, year ? `${day},` : day, year] : [day, period, year];
  return words.filter(Boolean).join(' ');
}
