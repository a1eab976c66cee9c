/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
const { readFileSync } = require('node:fs');
const { basename, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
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
    if (type === 'test:dequeue' || type === 'test:complete') {
      const status = type === 'test:dequeue' ? 'running' : 'ended';
      // Inside a file, events are held back until its turn, so only files are told apart.
      report.add({ file: isWholeFile(data) ? resolve(data.name) : undefined, status });
    }
    if (type === 'test:diagnostic' && /^(?:Error|Warning): /.test(data.message)) {
      lateErrors += `${data.message}\n`;
    }
    if (type === 'test:stderr') {
      const file = pathOf(data.file);
      stderr.set(file, `${stderr.get(file) ?? ''}${data.message}`.slice(-maxStderr));
    }
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    finished++;
    const { error, type: kind } = data.details;
    const isFile = isWholeFile(data);
    const file = isFile ? resolve(data.name) : data.file && pathOf(data.file);
    const name = [...titles.slice(0, data.nesting), data.name].join(' > ');
    const isSkipped = data.skip !== undefined || data.todo !== undefined;

    if (isFile) {
      const output = `${stderr.get(file) ?? ''}${lateErrors}`.trim();
      const outcome = error ? failureOfFile(error, output) : { status: 'passed' };
      report.add({ file, name: isScriptOfAssertions(file) ? basename(file) : '', ...outcome });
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

function isWholeFile({ nesting, name, file }) {
  return nesting === 0 && resolve(name) === pathOf(file ?? name);
}

function failureOfFile(error, output) {
  return { status: 'failed', ...(output ? { detail: output } : describe(error.cause ?? error)) };
}

function pathOf(file) {
  return file.startsWith('file:') ? fileURLToPath(file) : resolve(file);
}

/** Node gives a pass to any file that exits cleanly. Only one that asserts by itself earns it. */
function isScriptOfAssertions(file) {
  try {
    const text = readFileSync(file, 'utf8');
    return /assert|expect|throw /.test(text) && !/node:test|^export |exports\b/m.test(text);
  } catch {
    return false;
  }
}
