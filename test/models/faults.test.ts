import { getEventListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import { describe, expect, it, vi } from 'vitest';
import { delta, event } from '../support/model-server';
import { body, connect, done, error } from './connect';

/** Writes the text again and again until the client hangs up. */
function forever(text: string, { status = 200, first = '' } = {}) {
  return {
    raw(response: ServerResponse) {
      response.writeHead(status).write(first);
      const timer = setInterval(() => response.write(text), 1);
      response.on('close', () => clearInterval(timer));
    },
  };
}

const half = delta({ content: 'Half' });
const megabyte = 'x'.repeat(1_000_000);

describe('a server that misbehaves once', () => {
  it.each([
    ['stalls mid-stream', { text: 'Half', fault: 'stall' }, /stalled/],
    ['never answers', { raw: () => undefined }, /stalled/],
    ['sends only keep-alives', forever(': wait\n\n'), /stalled/],
    ['sends only empty events', forever(delta({ content: '' }), { first: half }), /stalled/],
    ['drops mid-stream', { text: 'Half', fault: 'drop' }, /broken reply/],
    ['hangs up at once', { raw: (response: ServerResponse) => response.destroy() }, /reached/],
    ['ends the stream early', { text: 'Half', fault: 'end-early' }, /ended early/],
    ['sends a malformed event', { text: 'Half', fault: 'malformed' }, /malformed event/],
    ['sends an event of the wrong shape', body(half, event({ choices: 3 }), done), /malformed/],
    ['sends an error event', { text: 'Half', fault: 'error-event' }, /Overloaded/],
    ['sends a named error event', body(half, 'event: error\ndata: Busy\n\n'), /Busy/],
    ['sends an error line', body(half, 'error: {"message": "Busy"}\n\n', done), /Busy/],
    ['sends a bare error after events', body(half, '{"error": "Busy"}'), /ended early/],
    ['finishes by "error"', { text: 'Half', finish: 'error' }, /ended by "error"/],
    ['puts an error in a 200', error(200, 'Busy', { code: 503 }), /HTTP 503: Busy/],
    ['sends an empty 200', body(), /empty body/],
    ['sends only [DONE]', body(done), /no reply/],
    ['cuts its JSON short', body('{"choices": [{"mess'), /malformed/],
    ['answers 500', error(500, 'Oops'), /HTTP 500: Oops/],
    ['answers 502 in HTML', { status: 502, body: '<h1>Bad gateway</h1>' }, /HTTP 502/],
    ['answers 429', error(429, 'Slow down'), /limiting requests/],
    ['never ends its error', forever(megabyte, { status: 500 }), /HTTP 500/],
  ] as const)('is asked again when it %s', async (_, fault, reason) => {
    const { ask, retries, server } = await connect([fault, 'Whole'], { stallSeconds: 0.7 });
    expect(await ask()).toMatchObject({ text: 'Whole', finish: 'stop' });
    expect(retries[0].reason).toMatch(reason);
    expect(retries[0].reason.length).toBeLessThan(600);
    await vi.waitFor(() => expect(server.requests[0].closed).toBe(true));
  });

  it('is asked again when it never ends a line', async () => {
    const { ask, retries } = await connect([forever(megabyte, { first: 'data: ' }), 'Whole']);
    expect((await ask()).text).toBe('Whole');
    expect(retries[0].reason).toMatch(/endless data/);
  });
});

describe('a server that never stops', () => {
  it.each([
    ['text', { text: '', fault: 'endless' as const }],
    ['reasoning', forever(delta({ reasoning: 'Hm. '.repeat(2000) }))],
  ])('is cut off, and its %s counts as too long', async (_, reply) => {
    const { ask, server } = await connect([reply]);
    const { finish, text, usage } = await ask();
    expect([finish, usage.estimated]).toEqual(['length', true]);
    expect(text.length).toBeLessThan(200_000);
    await vi.waitFor(() => expect(server.requests.every(({ closed }) => closed)).toBe(true));
  });

  it('loses nothing if the reply was finished first', async () => {
    const first = delta({ content: 'Whole' }, 'stop');
    const { ask, retries } = await connect([forever(': wait\n\n', { first })]);
    expect(await ask()).toMatchObject({ text: 'Whole', finish: 'stop' });
    expect(retries).toEqual([]);
  });

  it('is not believed when an error follows its finish reason', async () => {
    const failed = body(delta({ content: 'Half' }, 'stop'), event({ error: 'Crashed' }));
    const { ask } = await connect([failed, 'Whole']);
    expect((await ask()).text).toBe('Whole');
  });
});

describe('provider retries', () => {
  it('wait longer each time, and end in an error that says what to do', async () => {
    const { ask, retries, server } = await connect([error(503, 'Busy')], { firstRetryMs: 8 });
    await expect(ask()).rejects.toMatchObject({
      kind: 'server-error',
      message: expect.stringMatching(/failed \(HTTP 503: Busy\)\. Try again later/),
    });
    expect(server.requests).toHaveLength(5);
    const waits = retries.map(({ waitMs }) => waitMs);
    expect(waits).toEqual([...new Set(waits)].sort((a, b) => a - b));
  });

  it.each([
    [{ 'retry-after': '0.05' }, 50],
    [{ 'retry-after': '9', 'retry-after-ms': '20' }, 20],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, 0],
    [{ 'retry-after': 'soon' }, 1],
  ])('honour %j', async (headers, waitMs) => {
    const { ask, retries } = await connect([{ status: 429, headers }, 'Whole']);
    await ask();
    expect(retries).toMatchObject([{ waitMs }]);
  });

  it('report a very long Retry-After in place of waiting', async () => {
    const { ask } = await connect([{ status: 429, headers: { 'retry-after': '3600' } }]);
    await expect(ask()).rejects.toThrow(/Wait 3,600 seconds/);
  });
});

describe('cancelling', () => {
  it.each([
    ['before the answer', { raw: () => undefined }],
    ['mid-stream', { text: 'Half', fault: 'stall' as const }],
    ['between retries', { status: 429, headers: { 'retry-after': '100' } }],
  ])('%s rejects with the reason and ends the request', async (_, reply) => {
    const { ask, server } = await connect([reply]);
    const controller = new AbortController();
    const asking = ask({}, controller.signal);
    await vi.waitFor(() => expect(server.requests).toHaveLength(1), { timeout: 10_000 });
    const reason = new Error('Enough');
    setTimeout(() => controller.abort(reason), 50);
    await expect(asking).rejects.toBe(reason);
    await vi.waitFor(() => expect(server.requests).toMatchObject([{ closed: true }]));
  });

  it('beforehand sends nothing', async () => {
    const { ask, server } = await connect(['Whole']);
    await expect(ask({}, AbortSignal.abort('Enough'))).rejects.toBe('Enough');
    expect(server.requests).toEqual([]);
  });

  it('leaves no listener on a signal that many calls share', async () => {
    const { ask } = await connect([error(500, 'Oops'), 'Whole']);
    const { signal } = new AbortController();
    await ask({}, signal);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});
