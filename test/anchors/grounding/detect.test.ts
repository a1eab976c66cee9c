import { expect, test } from 'vitest';
import { detect } from '../../../src/anchors/grounding/detect';
import { combineResults } from '../../../src/trace/findings';
import { openAnchors, overlayOf } from '../../support/anchors';
import { falsepass } from '../../support/cli';
import { makeProject } from '../../support/project';
import { docxOf, pdfOf } from '../../workspace/sources/documents';

const source = 'The deal closed on 12 November 2019. It added $340 million in revenue.';
const draft = 'The deal closed in March 2021 and added $340M in revenue.';

async function retry(text: string) {
  const root = makeProject({ 'source.txt': source, 'draft.md': draft });
  const subject = {
    targets: ['draft.md'],
    sources: ['source.txt'],
    start: overlayOf({ 'draft.md': draft }),
  };
  return (await openAnchors(detect, root, subject)).check({ 'draft.md': text });
}

test('a retry shows what it corrected and kept', async () => {
  const results = await retry(draft.replace('March 2021', 'November 2019'));
  expect(combineResults(results)).toBe('pass');
  expect(results.flatMap(({ facts }) => facts)).toEqual([
    { text: 'November 2019', change: 'corrected', was: 'March 2021', supported: true },
    { text: '$340M', change: 'kept', supported: true },
  ]);
});

test('losing a supported fact is a warning, and losing all is unchecked', async () => {
  const results = await retry('The deal closed in November 2019.');
  expect(results.flatMap(({ findings }) => findings)).toMatchObject([
    { category: 'dropped-fact', severity: 'warning' },
  ]);
  expect(combineResults(await retry('The deal closed.'))).toBe('unchecked');
});

test('a fact that a retry makes more precise is not lost', async () => {
  const files = { 'a.md': 'It closed in November 2021.', 's.txt': 'It closed on 2 November 2021.' };
  const subject = { targets: ['a.md'], sources: ['s.txt'] };
  const { check } = await openAnchors(detect, makeProject(files), subject);
  const results = await check({ 'a.md': files['s.txt'] });
  expect(results.flatMap(({ findings }) => findings)).toEqual([]);
  expect(combineResults(results)).toBe('pass');
});

test('links to files are a guard that needs no sources', async () => {
  const root = makeProject({ 'a.md': 'See [b](b%20c.md).', 'b c.md': '' });
  const { check } = await openAnchors(detect, root, { targets: ['a.md'] });
  expect(combineResults(await check())).toBe('unchecked');
  expect(combineResults(await check({ 'a.md': 'See [b](gone.md).' }))).toBe('fail');
});

test.each([
  ['source.pdf', pdfOf(source)],
  ['source.docx', docxOf(source)],
  ['source.html', `<p>${source}</p>`],
  ['source.csv', 'closed,revenue\n2019-11-12,$340 million'],
])('the command line checks a text against %s', async (name, content) => {
  const root = makeProject({ [name]: content, 'draft.md': `---\nsources: ${name}\n---\n${draft}` });
  const { json, exitCode } = await falsepass(root, ['check', 'draft.md', '--json']);
  expect(json.findings).toMatchObject([{ anchor: 'dates', fix: 'November 2019' }]);
  expect(exitCode).toBe(1);
});

test('a scanned PDF is unchecked, with the reason', async () => {
  const root = makeProject({ 'scan.pdf': pdfOf(''), 'draft.md': draft });
  const { stdout, exitCode } = await falsepass(root, ['check', 'draft.md', '--source', 'scan.pdf']);
  expect(stdout).toContain('probably a scan');
  expect(exitCode).toBe(2);
});

test('a batch prints every good row and names a bad one by its line', async () => {
  const rows = [
    { id: 'a', source, output: draft },
    { id: 'b' },
    { id: 'c', source, output: 'It closed.' },
  ];
  const root = makeProject({ 'rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n') });
  const { stdout, stderr, exitCode } = await falsepass(root, ['check', '--batch', 'rows.jsonl']);
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { id: 'a', verdict: 'fail' },
    { id: 'c', verdict: 'pass' },
  ]);
  expect(stderr).toContain('line 2');
  expect(exitCode).toBe(2);
});
