import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { filterRuns } from '../../src/history/filter';
import { loadHistory } from '../../src/history/history';
import { addLabels, readLabels } from '../../src/history/labels';
import { overviewOf } from '../../src/history/overview';
import { pinRun } from '../../src/history/pins';
import { applyRetention } from '../../src/history/retention';
import { RunIndex } from '../../src/history/run-index';
import { openProject } from '../../src/workspace/project';
import { falsepass } from '../support/cli';
import { cycle, noteProject, noteWith, rightNote, serve } from '../support/cycle';
import { fenced } from '../support/model-server';
import { makeProject } from '../support/project';
import { bothFail, bothPass, falsePass, storeRun } from './stored-runs';

const day = 86_400_000;
const emptyProject = (config = {}) => makeProject({ 'falsepass.json': JSON.stringify(config) });
const runsOf = async (root) => (await loadHistory(root)).runs;
const idsOf = (runs) => runs.map(({ id }) => id);

describe('the index', () => {
  function crowdedProject() {
    const root = emptyProject();
    for (let run = 0; run < 200; run++) storeRun(root, `run-${run}`);
    return { root, index: join(root, '.falsepass/index.cache') };
  }

  it('notices a trace that is added, replaced or deleted', async () => {
    const root = emptyProject();
    const first = storeRun(root, 'first', { at: 1 });
    storeRun(root, 'second', { at: 2, finished: false });
    expect(await runsOf(root)).toMatchObject([{ outcome: 'unfinished' }, { id: 'first' }]);
    rmSync(first);
    storeRun(root, 'second', { at: 2 });
    storeRun(root, 'third', { at: 3 });
    expect(await runsOf(root)).toMatchObject([{ id: 'third' }, { outcome: 'passed' }]);
  });

  it('gives the same answer whether it is missing, saved or damaged', async () => {
    const { root, index } = crowdedProject();
    const built = await new RunIndex(root).refresh();
    expect(await new RunIndex(root).refresh(0)).toEqual(built);
    writeFileSync(index, readFileSync(index).subarray(0, 5000));
    expect(await new RunIndex(root).refresh()).toEqual(built);
  });

  it('works in slices, and keeps nothing of a deleted run', async () => {
    const { root, index } = crowdedProject();
    const slice = await loadHistory(root, { budgetMs: 0 });
    expect(slice.pending).toBeGreaterThan(0);
    expect(slice.runs.length + slice.pending).toBe(200);
    expect(await runsOf(root)).toHaveLength(200);
    expect(readFileSync(index, 'utf8')).toContain('run-117');
    rmSync(join(root, '.falsepass/runs/run-117.jsonl'));
    await loadHistory(root);
    expect(readFileSync(index, 'utf8')).not.toContain('run-117');
  });

  it('names a file that is no trace, and lists the rest', async () => {
    const root = emptyProject();
    storeRun(root, 'good');
    writeFileSync(join(root, '.falsepass/runs/bad.jsonl'), 'not a trace');
    const { json, stderr, exitCode } = await falsepass(root, ['history', '--json']);
    expect([idsOf(json.runs), exitCode]).toEqual([['good'], 0]);
    expect(stderr).toContain('bad.jsonl is not a Falsepass trace');
  });
});

describe('filters', () => {
  it.each([
    [{ file: 'docs' }, ['b']],
    [{ file: 'doc' }, []],
    [{ model: 'other' }, ['b']],
    [{ model: 'reader' }, ['b', 'a']],
    [{ outcome: 'escalated' }, ['b']],
    [{ category: 'wrong-value' }, ['a']],
    [{ category: 'wrong-date' }, []],
    [{ category: 'wrong-year' }, ['b']],
    [{ falsePass: true }, ['a']],
    [{ text: 'ASSERTION median' }, ['a']],
    [{ text: 'leap' }, ['b']],
    [{ falsePass: true, outcome: 'escalated' }, []],
  ])('%j finds %j', async (filter, expected) => {
    const root = emptyProject();
    storeRun(root, 'a', { at: 1 });
    const attempts = [['fail', 'wrong-date']] as const;
    storeRun(root, 'b', { at: 2, path: 'docs/note.md', attempts, header: { model: 'other' } });
    await addLabels(root, { run: 'b', reviewer: 'one' }, [
      { kind: 'note', text: 'A leap year.' },
      { kind: 'category', attempt: 0, from: 'wrong-date', to: 'wrong-year' },
    ]);
    expect(idsOf(filterRuns(await runsOf(root), filter))).toEqual(expected);
  });
});

describe('the overview', () => {
  it('counts neither replays, planted faults, unknown verdicts nor unchecked attempts', async () => {
    const root = emptyProject();
    storeRun(root, 'a', { attempts: [falsePass, falsePass, bothFail, bothPass] });
    const undecided = [
      ['unknown', 'syntax'],
      ['pass', 'unchecked'],
    ] as const;
    storeRun(root, 'b', { attempts: undecided });
    storeRun(root, 'c', { attempts: [bothFail, bothPass], header: { framing: 'quote' } });
    storeRun(root, 'replay', { header: { origin: 'replay' } });
    storeRun(root, 'planted', { header: { planted: true } });
    const { critics, categories, attempts, leftOut } = overviewOf(await runsOf(root));

    expect(leftOut).toEqual({ replays: 1, planted: 1, imported: 0 });
    const interval = [expect.closeTo(0.2077, 3), expect.closeTo(0.9385, 3)];
    expect(critics).toMatchObject([
      { framing: 'fresh-call', falsePasses: { count: 2, of: 3, interval }, unknown: 1 },
      { framing: 'quote', falsePasses: { count: 0, of: 1 } },
    ]);
    expect(categories[0]).toEqual({ category: 'wrong-value', repeats: 2, attempts: 4, runs: 2 });
    const rates = attempts.map(({ passed }) => `${passed.count}/${passed.of}`);
    expect(rates).toEqual(['0/3', '1/2', '0/1', '1/1']);
  });

  it('counts an attempt once, though another run goes on from it', async () => {
    const root = emptyProject();
    storeRun(root, 'first', { attempts: [bothFail, falsePass] });
    const header = { parent: { id: 'first', attempt: 1 } };
    storeRun(root, 'second', { attempts: [falsePass, bothFail, bothPass], header });
    const { critics, categories, attempts } = overviewOf(await runsOf(root));

    expect(critics).toMatchObject([{ falsePasses: { count: 1, of: 3 } }]);
    expect(categories).toEqual([{ category: 'wrong-value', repeats: 2, attempts: 3, runs: 2 }]);
    expect(attempts[0].passed.of).toBe(1);
  });
});

describe('retention', () => {
  async function agedProject(history) {
    const root = emptyProject({ history });
    for (const [id, days] of Object.entries({ new: 1, old: 40, pinned: 50, labelled: 60 })) {
      storeRun(root, id, { at: Date.now() - days * day });
    }
    storeRun(root, 'running', { at: Date.now() - day / 2, finished: false });
    storeRun(root, 'newest');
    await pinRun(root, 'pinned', true);
    await addLabels(root, { run: 'labelled', reviewer: 'one' }, [{ kind: 'note', text: 'Keep.' }]);
    return root;
  }

  it.each([
    [{}, []],
    [{ keepDays: 30 }, ['old']],
    [{ keepRuns: 1 }, ['new', 'old']],
  ])('with %j deletes %j', async (history, deleted) => {
    const root = await agedProject(history);
    expect(idsOf(await applyRetention(await openProject(root)))).toEqual(deleted);
    expect(await runsOf(root)).toHaveLength(6 - deleted.length);
  });

  it('keeps a run whose label or pin has been damaged', async () => {
    const root = await agedProject({ keepDays: 30 });
    for (const name of ['labels', 'pins']) {
      const path = join(root, `.falsepass/${name}.jsonl`);
      writeFileSync(path, readFileSync(path, 'utf8').replace('{', ''));
    }
    expect(idsOf(await applyRetention(await openProject(root)))).toEqual(['old']);
  });

  it('deletes nothing in a dry run, or when it cannot read the labels', async () => {
    const root = await agedProject({ keepDays: 30 });
    const dry = await falsepass(root, ['history', 'prune', '--dry-run']);
    expect(dry.stdout).toContain('Would delete 1 run.');
    writeFileSync(join(root, '.falsepass/labels.jsonl'), '{"format": 99}');
    expect((await falsepass(root, ['history', 'prune'])).exitCode).toBe(2);
    expect(existsSync(join(root, '.falsepass/runs/old.jsonl'))).toBe(true);
  });
});

describe('falsepass history', () => {
  it('continues from an attempt with another model, and the result applies', async () => {
    const wrong = noteWith('4 April 2020');
    const bounds = { maxAttempts: 1 };
    const first = await cycle(noteProject, 'note.md', { generator: [fenced(wrong)] }, { bounds });
    const { env, requests } = await serve({ generator: [fenced(rightNote)] });
    const flags = ['--attempt', '1', '--model', 'other', '--strategy', 'reflexion', '--json'];
    const { json } = await falsepass(first.root, ['history', 'continue', 'last', ...flags], {
      env,
    });
    expect(json.outcome).toBe('passed');
    expect(requests.findLast(({ role }) => role === 'generator').prompt).toContain(wrong.trim());

    const diff = await falsepass(first.root, ['history', 'diff', first.header.id, json.trace]);
    expect(diff.stdout).toMatch(/≠ +Model +scripted +other/);
    await falsepass(first.root, ['apply', json.trace]);
    expect(readFileSync(join(first.root, 'note.md'), 'utf8')).toBe(rightNote);
  });

  it('does not pass a continued attempt that had dropped every fact', async () => {
    const files = { ...noteProject, 'note.md': `${rightNote}It closed on 3 March 2021.\n` };
    const script = { generator: [fenced('There is a bridge.\n')] };
    const first = await cycle(files, 'note.md', script, { bounds: { maxAttempts: 1 } });
    expect(first.attempts[1].anchorVerdict).toBe('unchecked');
    const { env } = await serve(script);
    const args = ['history', 'continue', 'last', '--attempt', '1', '--json'];
    const { json } = await falsepass(first.root, args, { env });
    expect(json.attempts[0].anchorVerdict).toBe('unchecked');
  });

  it('loses nothing when processes run, label and index at once', async () => {
    const root = makeProject(noteProject);
    storeRun(root, 'shared');
    const { env } = await serve({ generator: [fenced(rightNote)] });
    const reviewers = ['one', 'two', 'three'];
    const results = await Promise.all([
      ...reviewers.flatMap((name) => [
        falsepass(root, ['run', 'note.md', '--source', 'source.txt'], { env }),
        falsepass(root, ['review', 'label', 'shared', '--note', name, '--reviewer', name]),
      ]),
      falsepass(root, ['history', 'reindex']),
    ]);
    expect(results.map(({ exitCode }) => exitCode)).toEqual(results.map(() => 0));
    expect((await runsOf(root)).map(({ outcome }) => outcome)).toEqual(Array(4).fill('passed'));
    expect((await readLabels(root)).map(({ text }) => text).sort()).toEqual(reviewers.toSorted());
  });
});
