/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
const { hideArgumentsFrom, openReport } = require('./report.cjs');

hideArgumentsFrom('--ci');
const report = openReport();
const statuses = { passed: 'passed', failed: 'failed' };

module.exports = class JestReporter {
  onTestStart({ path: file }) {
    report.add({ file, status: 'running' });
  }

  onTestCaseStart({ path: file }, test) {
    report.add({ file, name: nameOf(test), status: 'running' });
  }

  onTestCaseResult({ path: file }, test) {
    report.add({ file, name: nameOf(test), status: 'ended' });
  }

  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    report.add({ file, status: 'ended' });
    for (const { status, failureMessages, ...test } of testResults) {
      const name = nameOf(test);
      const failure = status === 'failed' ? split(failureMessages[0] ?? '') : {};
      report.add({ file, name, status: statuses[status] ?? 'skipped', ...failure });
    }
    if (testExecError) {
      report.add({ file, status: 'failed', detail: failureMessage ?? testExecError.message });
    }
  }

  onRunComplete() {
    report.seal();
  }
};

function nameOf({ ancestorTitles, title }) {
  return [...ancestorTitles, title].join(' > ');
}

function split(text) {
  const stackAt = text.indexOf('\n    at ');
  if (stackAt === -1) return { error: text };
  return { error: text.slice(0, stackAt), detail: text.slice(stackAt + 1) };
}
