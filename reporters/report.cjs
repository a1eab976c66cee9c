/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
// What every JavaScript reporter writes: one JSON line a result, then a seal. The seal is a digest
// of the lines and of a key that is deleted before any test loads, so that the code under test
// cannot pass off a report of its own.
const { createHash } = require('node:crypto');
const { openSync, readFileSync, unlinkSync, writeSync } = require('node:fs');
const { inspect } = require('node:util');

const { stringify } = JSON;
const maxText = 20_000;

exports.openReport = function openReport() {
  const path = process.env.FALSEPASS_REPORT;
  delete process.env.FALSEPASS_REPORT;
  const digest = createHash('sha256').update(readFileSync(`${path}.key`));
  unlinkSync(`${path}.key`);
  const file = openSync(path, 'a');
  const write = (line) => {
    digest.update(line);
    writeSync(file, line);
  };
  return {
    /**
     * Without a `name` the result is a whole file's, and without a `file` the whole run's. The
     * statuses `running` and `ended` are no results: they show progress, and where a run hung.
     */
    add({ file, name, line, status, error, detail, isBeyondProbes }) {
      const texts = { error: error?.slice(0, maxText), detail: detail?.slice(0, maxText) };
      write(`${stringify({ file, name, line, status, isBeyondProbes, ...texts })}\n`);
    },
    seal: () => writeSync(file, `${digest.digest('hex')}\n`),
  };
};

/** Tests of a command line may parse `process.argv`, so it must hold the project's arguments alone. */
exports.hideArgumentsFrom = function hideArgumentsFrom(first) {
  const at = process.argv.lastIndexOf(first);
  if (at !== -1) process.argv.length = at;
};

/** What was thrown, as `error` (its type and message) and `detail` (its stack). */
exports.describe = function describe(thrown) {
  if (typeof thrown?.message !== 'string') {
    return { error: typeof thrown === 'string' ? thrown : inspect(thrown) };
  }
  const frames = String(thrown.stack ?? '')
    .split('\n')
    .filter((line) => /^\s+at /.test(line));
  const error = `${thrown.name ?? 'Error'}: ${thrown.message}`;
  return { error, detail: frames.join('\n') };
};
