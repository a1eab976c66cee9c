import { expect, it } from 'vitest';
import { falsepass } from '../support/cli';
import { makeProject } from '../support/project';

const results = { retry: '1100000000', notes: '1011111110' };
const rows = Object.entries(results).flatMap(([strategy, marks]) =>
  [...marks].map((mark, problem) => `m,${strategy},p${problem},${mark}`),
);
const clean = ['model,strategy,problem,correct', ...rows, ''].join('\n');

const stats = (csv: string, ...flags: string[]) =>
  falsepass(makeProject({ 'o.csv': csv }), ['stats', 'o.csv', '--json', ...flags]);

it.each([
  ['a clean file', clean],
  [
    'a spreadsheet export',
    `\uFEFFMy results;;;\n\n${clean.toUpperCase().replaceAll(',', ';').replaceAll('\n', '\r\n')};;;\n`,
  ],
  [
    'rows in any order, and one with no result',
    [
      'correct,problem,strategy,model',
      ...rows.map((row) => row.split(',').reverse().join()).reverse(),
      ',p10,notes,m',
    ].join('\n'),
  ],
])('pairs the problems of %s', async (_name, csv) => {
  const { json } = await stats(csv);
  const expected = { n: 10, passed: 8, againstPassed: 2, chiSquare: 25 / 8 };
  expect(json.contrasts).toMatchObject([{ ...expected, pExact: expect.closeTo(18 / 256, 12) }]);
});

it.each([
  [`${clean}m,notes,p0,1\n`, [], /line 22: line 12 has the same/],
  [`${clean}m,notes,p11,maybe\n`, [], /line 22: correct: "maybe"/],
  ['model,strategy\nm,retry\n', [], /columns model, strategy, problem and correct/],
  [clean, ['--against', 'nothing'], /retry or notes/],
])('names what is wrong (%#)', async (csv, flags, message) => {
  const { exitCode, stderr } = await stats(csv, ...flags);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

it('says when a problem has no partner', async () => {
  const { json, stderr } = await stats(`${clean}m,notes,P0,1E+00\n`);
  expect(json.contrasts).toMatchObject([{ n: 10, unpaired: 1 }]);
  expect(stderr).toMatch(/1 problem that only notes or only retry has/);
});
