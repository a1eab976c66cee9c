import { expect, test } from 'vitest';
import { sumProject } from '../support/cycle';
import { approve } from '../support/model-server';
import { experiment, labProject } from './support';

const design = {
  cases: Array.from({ length: 12 }, (_unused, id) => ({ text: `Draft ${id}.`, label: id > 5 })),
  critics: { framings: ['fresh-call'] },
};

test('the budget is exact, and a second sitting pays only for the rest', async () => {
  const root = labProject(design);
  const first = await experiment({ ...design, budget: { calls: 5 } }, [approve], root);
  expect([first.server.requests.length, first.problems]).toEqual([
    5,
    ['The budget of 5 calls is spent.'],
  ]);
  expect(first.report.notices[0]).toMatch(/^Unfinished: these figures cover 5 of 12/);
  const second = await experiment(design, [approve], root);
  expect([second.server.requests.length, second.reviews.length]).toEqual([7, 12]);

  const limited = await experiment({ ...design, concurrency: 1, budget: { tokens: 1 } }, [approve]);
  expect(limited.server.requests).toHaveLength(1);
});

test('samples are independent, and a changed design pays only for what is new', async () => {
  const root = labProject(design);
  const callsOf = async (change: object) =>
    (await experiment({ ...design, ...change }, [approve], root)).spent.calls;
  expect(await callsOf({ samples: 2 })).toBe(24);
  expect(await callsOf({ samples: 3 })).toBe(12);
  expect(await callsOf({ critics: { framings: ['someone-else', 'fresh-call'] } })).toBe(12);
  expect(await callsOf({ seed: 2 })).toBe(12);
  expect(await callsOf({ models: [{ name: 'm', temperature: 0 }] })).toBe(12);
});

test('keeps to its concurrency, and slows down under a rate limit', async () => {
  let inFlight = 0;
  const seen: number[] = [];
  const { reviews } = await experiment(
    { ...design, samples: 2, concurrency: 4 },
    async (_request, index) => {
      seen.push(++inFlight);
      await new Promise((resolve) => setTimeout(resolve, 30));
      inFlight--;
      return index < 4 ? { status: 429, headers: { 'retry-after-ms': '200' } } : approve;
    },
  );
  expect(reviews).toHaveLength(24);
  expect(Math.max(...seen)).toBeLessThanOrEqual(4);
  expect(Math.max(...seen.slice(8, 12))).toBeLessThanOrEqual(2);
});

test('a failed call is no verdict, and is asked again next time', async () => {
  const root = labProject(design);
  const first = await experiment(
    design,
    ({ prompt }) => (prompt.includes('Draft 3') ? { status: 500 } : approve),
    root,
  );
  expect([first.reviews.length, first.critics.critics[0].unreadable.count]).toEqual([11, 0]);
  expect(first.problems).toEqual([expect.stringMatching(/^case-4 /)]);
  const second = await experiment(design, [approve], root);
  expect([second.spent.calls, second.results.manifest.complete]).toEqual([1, true]);
});

test('a wrong key stops everything at once', async () => {
  const { server, problems } = await experiment({ ...design, concurrency: 1 }, [{ status: 401 }]);
  expect([server.requests.length, problems.length]).toEqual([1, 1]);
});

test('shows progress while the tests run on the drafts, before any call', async () => {
  const critics = { framings: ['fresh-call'], drafts: ['given'] };
  const { progress } = await experiment({ cases: 'sum.js', critics }, [approve], sumProject);
  expect(progress[0]).toBe('0%, 0 calls made, 1 draft checked');
});
