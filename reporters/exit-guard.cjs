/* eslint-disable @typescript-eslint/no-require-imports -- runners load it with `require` */
// Preloaded into Node. A test file that the code under test ends with `process.exit(0)` looks
// like one that passed, so this turns that exit into a failure.
const { writeSync } = require('node:fs');
const { basename } = require('node:path');

const entry = process.argv[1] ?? '';
const isTestProcess =
  // Test runners set it for their children, and a test's own children inherit it.
  (process.env.NODE_TEST_CONTEXT && !process.env.FALSEPASS_IN_TEST) ||
  /(?:^|[._-])(?:test|spec)s?[._-]/.test(basename(entry));

if (isTestProcess) {
  process.env.FALSEPASS_IN_TEST = '1';
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    const caller = code ? undefined : foreignCaller();
    if (caller) writeSync(2, `Error: process.exit(0) ended the tests early\n${caller}\n`);
    reallyExit.call(process, caller ? 1 : code);
  };
}

/** The frame that asked to exit, unless it is the test's own, a library's or Node's. */
function foreignCaller() {
  const frames = String(new Error().stack).split('\n').slice(2);
  const caller = frames.find((frame) => !/node:|node_modules|<anonymous>\)?$/.test(frame));
  const names = [basename(entry), encodeURI(basename(entry))];
  const isOwn = names.some((name) => caller?.includes(`${name}:`));
  return isOwn ? undefined : caller;
}
