import * as z from 'zod';

const yesWords = ['1', 'true', 't', 'yes', 'y', 'pass', 'passed', 'correct', 'good'];
const noWords = ['0', 'false', 'f', 'no', 'n', 'fail', 'failed', 'incorrect', 'bad', 'faulty'];
const noValue = ['', 'na', 'n/a', '#n/a', 'nan', 'null', 'unknown', 'unchecked'];

/** A yes or a no, however a person or a spreadsheet wrote it. `choices` ends the complaint. */
export function flagSchema(choices: string): z.ZodType<boolean> {
  const word = z.stringbool({
    truthy: yesWords,
    falsy: noWords,
    error: ({ input }) => `"${String(input)}" is neither ${choices}`,
  });
  return z.union([z.boolean(), z.number(), z.string()]).transform(plainWord).pipe(word);
}

/** Spreadsheets write 1 as 1.0, 1,00 or 1E+00. */
function plainWord(cell: boolean | number | string): string {
  const word = String(cell).normalize('NFKC').trim();
  const number = Number(word.replace(',', '.'));
  return word === '' || Number.isNaN(number) ? word : String(number);
}

/** Empty, or what R, pandas and Excel write for a missing value. */
export function hasNoValue(cell: string): boolean {
  return noValue.includes(cell.trim().toLowerCase());
}
