/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
const { openReport } = require('./report.cjs');

const report = openReport();
const statuses = { passed: 'passed', failed: 'failed' };

module.exports = class JestReporter {
  onTestCaseResult() {
    report.beat();
  }

  onTestResult(_test, { testFilePath: file, testResults, testExecError, failureMessage }) {
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const name = [...ancestorTitles, title].join(' > ');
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

function split(text) {
  const stackAt = text.indexOf('\n    at ');
  if (stackAt === -1) return { error: text };
  return { error: text.slice(0, stackAt), detail: text.slice(stackAt + 1) };
}
