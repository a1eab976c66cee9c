/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
const { describe, hideArgumentsFrom, openReport } = require('./report.cjs');
const { followMocha } = require('./running-test.cjs');

hideArgumentsFrom('--no-watch');
const report = openReport();

module.exports = function MochaReporter(runner) {
  followMocha(runner);
  const add = (test, status, failure) => {
    const name = test.titlePath().join(' > ');
    report.add({ file: test.file ?? test.parent?.file, name, status, ...failure });
  };
  runner.on('test', (test) => add(test, 'running'));
  runner.on('pass', (test) => add(test, 'passed'));
  runner.on('pending', (test) => add(test, 'skipped'));
  runner.on('fail', (test, error) => add(test, 'failed', describe(error)));
  runner.once('end', () => report.seal());
};
