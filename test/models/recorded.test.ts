import { describe, expect, it } from 'vitest';
import { recordedModel } from '../../src/models/recorded';
import { foldRun } from '../../src/trace/fold';

function runOf(calls: [role: string, text: string | Error][], model = 'small') {
  const usage = { inputTokens: 1, outputTokens: 1 };
  const events = [
    { type: 'run-started', model },
    { type: 'attempt-started', attempt: 0 },
    ...calls.flatMap(([role, text], call) => [
      { type: 'call-started', attempt: 0, call, role },
      text instanceof Error
        ? { type: 'call-failed', call, message: text.message }
        : { type: 'call-finished', call, reply: { text, finish: 'stop', usage } },
    ]),
  ];
  return foldRun(events.map((event) => ({ ...event, at: 0 })));
}

async function ask(model, role, signal = new AbortController().signal) {
  return (await model.complete({ role, messages: [], maxOutputTokens: 1 }, { signal })).text;
}

describe('a recording', () => {
  it('says that it is one, once', () => {
    expect(recordedModel(runOf([])).id).toBe('recording of small');
    expect(recordedModel(runOf([], 'recording of small')).id).toBe('recording of small');
  });

  it("gives each role's replies in order, then says that it has ended", async () => {
    const model = recordedModel(
      runOf([
        ['critic', 'c1'],
        ['generator', 'g1'],
        ['critic', 'c2'],
      ]),
    );
    expect(await ask(model, 'generator')).toBe('g1');
    expect([await ask(model, 'critic'), await ask(model, 'critic')]).toEqual(['c1', 'c2']);
    await expect(ask(model, 'critic')).rejects.toMatchObject({ kind: 'recording-ended' });
  });

  it('fails where the run did, so that later replies stay with their candidates', async () => {
    const model = recordedModel(
      runOf([
        ['critic', new Error('Busy')],
        ['critic', 'c2'],
      ]),
    );
    await expect(ask(model, 'critic')).rejects.toThrow(/when it was recorded: Busy/);
    expect(await ask(model, 'critic')).toBe('c2');
  });

  it('can be cancelled', async () => {
    const model = recordedModel(runOf([['critic', 'c1']]));
    await expect(ask(model, 'critic', AbortSignal.abort('Enough'))).rejects.toBe('Enough');
  });
});
