import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { pinLesson } from '../../src/lessons/curate';
import { loadLessons } from '../../src/lessons/lessons';
import { packageFile } from '../../src/support/package-file';
import { openProject } from '../../src/workspace/project';
import { cycle, noteProject, rightNote } from '../support/cycle';
import { approve, fenced, reject } from '../support/model-server';
import { makeProject } from '../support/project';
import { bridgeIn, bridges, experiment, noteOf, rightDate, wrongDate } from './support';

const anchored = { maxAttempts: 1, unaided: false };

test('every strategy branches from one first attempt, with plain retry as the control', async () => {
  const cases = bridges(1).map(({ id, source }) => ({ id, source, task: 'Say when it opened.' }));
  let firsts = 0;
  const { items, runOf, server, retries } = await experiment(
    {
      cases,
      persona: 'You are a reporter.',
      samples: 2,
      retries: { ...anchored, strategies: ['keywords'] },
    },
    ({ prompt }) => {
      if (prompt.includes('is empty')) return fenced(noteOf(101, `${++firsts} May 2020`));
      if (prompt.includes('Name the kinds')) return 'misread date';
      return fenced(noteOf(101, prompt.includes('misread date') ? rightDate : wrongDate));
    },
  );
  expect([firsts, server.requests.length]).toEqual([2, 8]);
  expect(server.requests[0].prompt).toMatch(/^You are a reporter/);
  for (const { trace, arms } of items) {
    const starts = arms.map((arm) => runOf(arm.trace).attempts[0].text);
    expect(starts).toEqual([0, 1].map(() => runOf(trace).attempts[0].text));
    expect(runOf(arms[0].trace).header.parent.id).toBe(runOf(trace).header.id);
  }
  const [control, keywords] = retries.strategies;
  expect(control).toMatchObject({ strategy: 'retry', recovered: { count: 0, of: 2 } });
  expect(keywords).toMatchObject({
    after: { count: 2, of: 2 },
    findingsFixed: { count: 2, of: 2 },
  });
  const spent = items.map(({ arms }) => runOf(arms[1].trace).tokens);
  expect(keywords.tokensPerRecovered).toBe((spent[0] + spent[1]) / 2);
});

test('counts what the unaided arm fixed and broke', async () => {
  const { retries, remarks } = await experiment(
    { cases: bridges(4, (id) => id > 101), retries: { strategies: ['retry'], maxAttempts: 1 } },
    {
      critic: ({ prompt }) => (bridgeIn(prompt) < 104 ? reject : approve),
      generator: ({ prompt }) =>
        fenced(noteOf(bridgeIn(prompt), bridgeIn(prompt) === 101 ? rightDate : wrongDate)),
    },
  );
  expect(retries.unaided).toMatchObject({ fixed: { count: 1, of: 1 }, broke: { count: 2, of: 3 } });
  expect(remarks).toContain('broke more than it fixed');
});

test('gives every attempt, advises on the cap, and warns when later ones are worse', async () => {
  const tries = new Map<number, number>();
  const { retries, remarks, repeats } = await experiment(
    { cases: bridges(5), retries: { strategies: ['retry'], maxAttempts: 4, unaided: false } },
    ({ prompt }) => {
      const id = bridgeIn(prompt);
      tries.set(id, (tries.get(id) ?? 0) + 1);
      if (id === 101 && tries.get(id) === 2) return fenced(noteOf(id, rightDate));
      return fenced(
        noteOf(id, '1 May 2020') + (tries.get(id) === 4 ? 'It shut on 2 June 2022.' : ''),
      );
    },
  );
  expect(retries.strategies[0].byAttempt.map(({ count }) => count)).toEqual([0, 1, 1, 1]);
  expect(remarks).toContain('Cap retries at 2');
  expect(remarks).toContain('Later attempts scored worse: at retry 4, 4 drafts gained errors');
  expect(repeats.byStrategy).toMatchObject([{ corrected: { count: 1 }, repeated: { count: 17 } }]);
});

test('finds repeats beyond chance, and deleting the facts recovers nothing', async () => {
  const words = ['alpha', 'far too long to be allowed'];
  const rules = { forbidden: ['alpha'], length: { characters: { max: 20 } } };
  const cases = Array.from({ length: 16 }, (_unused, id) => ({ text: `${words[id % 2]} ${id}` }));
  const stuck = await experiment(
    { cases, rules, retries: { ...anchored, strategies: ['retry'] } },
    ({ prompt }) => fenced(`${prompt.includes('alpha') ? words[0] : words[1]} again`),
  );
  expect(stuck.repeats.overall).toMatchObject({ observed: { count: 16, of: 16 }, chance: 0.5 });
  expect(stuck.answers[1]).toMatch(/^Yes, more than by chance/);

  const emptied = await experiment(
    { cases: bridges(1), retries: { ...anchored, strategies: ['retry'] } },
    [fenced('It opened.')],
  );
  expect(emptied.retries.strategies[0]).toMatchObject({
    recovered: { count: 0 },
    unchecked: { count: 1 },
  });
});

test('lessons are off unless asked for, and then familiar cases are reported apart', async () => {
  const root = makeProject(noteProject);
  await cycle(root, 'note.md', { generator: [fenced(rightNote)] });
  const project = await openProject(root);
  await pinLesson(project, (await loadLessons(project))[0], true);
  const cases = bridges(4).map((each) => ({ ...each, familiar: each.id < 103 }));
  const script = ({ prompt }) => {
    const id = bridgeIn(prompt);
    const isRight = prompt.includes('keep recurring') === id < 103;
    return fenced(noteOf(id, isRight ? rightDate : '1 May 2020'));
  };
  const retries = { ...anchored, strategies: ['retry'] };
  const off = await experiment({ cases, retries }, script, root);
  expect(off.server.requests.filter(({ prompt }) => prompt.includes('keep recurring'))).toEqual([]);

  const on = await experiment({ cases, retries: { ...retries, lessons: true } }, script, root);
  expect(on.retries.lessons).toMatchObject([
    { familiar: true, with: { count: 2 }, without: { count: 0 } },
    { familiar: false, with: { count: 0 }, without: { count: 2 } },
  ]);
  expect(on.spent).toMatchObject({ calls: 4, reused: 4 });
  expect(await loadLessons(project)).toMatchObject([{ occurrences: 1 }]);
});

test('the study runs as shipped, and its results are model-judged', async () => {
  const read = (name: string) =>
    readFileSync(packageFile('examples/experiments/reflection-study', name), 'utf8');
  const design = parse(read('reflection-study.experiment.yaml'));
  let written = 0;
  const riddle = () =>
    `Riddle ${++written}: ${['fresh', 'stale', 'hard', 'fresh', 'stale'][written % 5]} one?`;
  const { items, answers, report, runOf, effects, retries, repeats, schedule, spent } =
    await experiment(
      {
        ...design,
        models: design.models.slice(3, 7),
        panel: { ...design.panel, judges: ['kind', 'strict'] },
      },
      {
        generator: ({ prompt }) =>
          fenced(
            prompt.includes('Write 4 items') ? [1, 2, 3, 4].map(riddle).join('\n---\n') : riddle(),
          ),
        critic: ({ model, prompt }) => {
          const has = (word: string) => model === 'strict' && prompt.includes(`: ${word} one`);
          const levels = {
            validity: '',
            clarity: '',
            novelty: has('stale') ? 'variation' : '',
            complexity: has('hard') ? 3 : 2,
          };
          const criteria = Object.entries(levels).map(([name, level]) => ({
            name,
            level,
            verdict: 'pass',
          }));
          return JSON.stringify({ criteria, verdict: 'pass' });
        },
      },
      { 'known-items.json': read('known-items.json') },
    );
  expect(items).toHaveLength(4 * 8 * 4);
  expect(spent.calls).toBeLessThanOrEqual(schedule.maxCalls);
  expect(retries.before.count).toBeGreaterThan(30);
  expect(repeats.byCategory.map(({ category }) => category).sort()).toEqual([
    'complexity',
    'novelty-variation',
  ]);
  expect(report.notices[0]).toMatch(/^Model-judged/);
  expect(answers.every((answer) => answer.endsWith('(Model-judged.)'))).toBe(true);
  const traces = items.flatMap(({ trace, arms }) => [trace, ...arms.map((arm) => arm.trace)]);
  expect(traces.map((id) => runOf(id).end.outcome)).not.toContain('passed');

  expect(effects.sessions).toBe(32);
  expect(effects.reflection.mixed.value).toBeCloseTo(effects.reflection.paired.value);
  expect(new Set(effects.gainTerms.map(({ factor }) => factor))).toEqual(
    new Set(['strategy', 'task', 'prompt']),
  );
  expect(effects.repeatTerms).toHaveLength(7);
  expect(effects.groupTerms).toMatchObject([{ level: 'other', against: 'reasoning', df: 3 }]);
});
