/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
const { resolve } = require('node:path');
const { describe, openReport } = require('./report.cjs');

const report = openReport();
const maxStderr = 8000;

module.exports = async function* reportNodeTests(events) {
  const titles = [];
  const stderr = new Map();
  /** Failures that no test owns, such as a late rejection, arrive as diagnostics. */
  let lateErrors = '';
  let finished = 0;

  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type === 'test:complete') report.beat();
    if (type === 'test:diagnostic' && /^(?:Error|Warning): /.test(data.message)) {
      lateErrors += `${data.message}\n`;
    }
    if (type === 'test:stderr') {
      const file = resolve(data.file);
      stderr.set(file, `${stderr.get(file) ?? ''}${data.message}`.slice(-maxStderr));
    }
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    finished++;
    const { error, type: kind } = data.details;
    const isFile = data.nesting === 0 && resolve(data.name) === resolve(data.file ?? data.name);
    const file = data.file ?? (isFile ? resolve(data.name) : undefined);
    const name = [...titles.slice(0, data.nesting), data.name].join(' > ');
    const isSkipped = data.skip !== undefined || data.todo !== undefined;

    if (isFile) {
      const output = `${stderr.get(file) ?? ''}${lateErrors}`.trim();
      report.add({ file, ...(error ? failureOfFile(error, output) : { status: 'passed' }) });
      lateErrors = '';
    } else if (isSkipped || !error) {
      const status = isSkipped ? 'skipped' : 'passed';
      if (kind !== 'suite') report.add({ file, name, line: data.line, status });
    } else if (error.failureType !== 'subtestsFailed') {
      const failure = describe(error.cause ?? error);
      report.add({ file, name, line: data.line, status: 'failed', ...failure });
    }
  }
  report.seal();
  yield `${finished} finished\n`;
};

function failureOfFile(error, output) {
  return { status: 'failed', ...(output ? { detail: output } : describe(error.cause ?? error)) };
}
