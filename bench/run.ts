import { cpus } from 'node:os';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { glob } from 'tinyglobby';
import type { Benchmark, Figure } from './measure';

const { values, positionals: chosen } = parseArgs({
  options: {
    data: { type: 'string' },
    projects: { type: 'string' },
    commits: { type: 'string', default: '5' },
    'run-solutions': { type: 'boolean', default: false },
    model: { type: 'string' },
    'base-url': { type: 'string' },
    cases: { type: 'string', default: '40' },
  },
  allowPositionals: true,
});
const dataFolder = values.data && resolve(values.data);
const projectsFolder = values.projects && resolve(values.projects);
const model = values.model
  ? { name: values.model, baseUrl: values['base-url'], cases: Number(values.cases) }
  : undefined;

function rowOf({ name, value, target = '', met }: Figure): string {
  const verdict = met === undefined ? '' : met ? 'yes' : '**no**';
  return `| ${name} | ${value} | ${target} | ${verdict} |`;
}

console.log(
  `Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model ?? 'unknown CPU'}`,
);
for (const path of (await glob('bench/*.bench.ts', { absolute: true })).sort()) {
  const name = basename(path, '.bench.ts');
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const { benchmark } = (await import(pathToFileURL(path).href)) as { benchmark: Benchmark };
  const figures = await benchmark({
    dataFolder,
    projectsFolder,
    commits: Number(values.commits),
    runsSolutions: values['run-solutions'],
    model,
  });
  console.log(`\n## ${name}\n`);
  if (figures.length === 0)
    console.log('Skipped: it needs `--data FOLDER`, `--projects FOLDER` or `--model NAME`.');
  else console.log('| Figure | Measured | Target | Met |\n| --- | --- | --- | --- |');
  for (const figure of figures) console.log(rowOf(figure));
  if (figures.some(({ met }) => met === false)) process.exitCode = 1;
}
