/** A value, with the size of its last digit. */
export interface Figure {
  value: number;
  step: number;
}

const fractionSigns: Record<string, number> = {
  '½': 1 / 2,
  '⅓': 1 / 3,
  '⅔': 2 / 3,
  '¼': 1 / 4,
  '¾': 3 / 4,
  '⅛': 1 / 8,
};
const fraction = String.raw`(?:\d{1,3}[ -])?[1-9]/(?:[2-8]|10|16)(?![\d/]|\.\d)|(?:\d{1,3} ?)?[½⅓⅔¼¾⅛]`;
const spaced = String.raw`\d{1,3}(?:(?:[\u00a0\u2009\u202f']\d{3}){1,6}|(?: \d{3}){0,4} \d00| ?, 0\d\d(?: ?, \d{3}){0,4})(?:[.,]\d{1,9})?(?!\d)`;
const spacedAbroad = String.raw`\d{1,3}(?:[ \u00a0\u2009\u202f']\d{3}){1,6}(?:[.,]\d{1,9})?(?!\d)`;
const run = String.raw`(?:\d+(?:[.,]\d+){0,8}|(?<![\w.)])\.\d+)(?:e[+-]?\d{1,2}\b| ?[x×] ?10\^-?\d{1,2})?`;

/** How a tokeniser leaves 235,500 and 1.5. They may as well be two numbers each. */
export const splitNumber =
  /(?<![\d.,])(?:\d{1,3}(?: ?, \d{3}){1,4}|\d{1,4} ?\. \d{1,3})(?![.,]?\d)/g;

export function numberInDigits(isEnglish: boolean): string {
  return `(?:${fraction}|${isEnglish ? spaced : spacedAbroad}|${run})`;
}

/**
 * The values that digits can stand for, likeliest first. There are none for a version or a list,
 * and outside English there are two for "1.234".
 */
export function parseDigits(written: string, isEnglish: boolean): Figure[] {
  if (/^\d+$/.test(written)) return [{ value: Number(written), step: 1 }];
  const share = /(\d)\/(\d{1,2})$|[½⅓⅔¼¾⅛]$/.exec(written);
  if (share) {
    const whole = parseInt(written.slice(0, share.index), 10) || 0;
    const part = fractionSigns[share[0]] ?? Number(share[1]) / Number(share[2]);
    return [{ value: whole + part, step: 0.01 }];
  }
  const [digits = '', exponent = '0'] = written.split(/e| ?[x×] ?10\^/i);
  const compact = digits.replace(/[\s']/g, '');
  const pointStyle = /^(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+|\d*)(?:\.\d+)?$/.test(compact);
  const commaStyle = /^(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?$/.test(compact);
  const spellings = [
    ...(pointStyle ? [compact.replaceAll(',', '')] : []),
    ...(commaStyle ? [compact.replaceAll('.', '').replace(',', '.')] : []),
  ];
  return [...new Set(isEnglish ? spellings.slice(0, 1) : spellings)].map((spelling) => ({
    value: Number(`${spelling}e${exponent}`),
    step: 10 ** (Number(exponent) - (spelling.split('.')[1]?.length ?? 0)),
  }));
}

/** Rids a value of the noise that binary arithmetic leaves, so that equal values compare equal. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(13));
}
