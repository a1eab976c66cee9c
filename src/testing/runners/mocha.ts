import { findProgram } from '../../toolchain/programs';
import { quote } from '../../toolchain/shell';
import { withoutDropped } from './arguments';
import { fullNamePattern } from './name-pattern';
import { scriptLanguages, type Invocation, type Runner } from './runner';

const maxIgnored = 100;
const filters = { flags: ['--invert', '-i'], options: ['--grep', '-g', '--fgrep', '-f'] };

export const mocha: Runner = {
  probedLanguages: scriptLanguages,
  find: (words) => findProgram(words, 'mocha', '_mocha', 'ts-mocha'),
  dropped: { flags: ['--watch', '-w', '--bail', '-b'], options: ['--reporter', '-R'] },
  invoke: (invocation) => [...wordsOf(invocation), '--no-bail'],
  invokeTests: (invocation, tests) => [
    ...wordsOf({ ...invocation, args: withoutDropped(invocation.args, filters) }),
    ...['--bail', '--exit', quote(`--grep=${fullNamePattern(tests)}`)],
  ],
  selects: true,
  noTests: /No test files found/,
};

function wordsOf({ head, args, files, others, reporter }: Invocation): string[] {
  return [
    ...head,
    ...args,
    // The reporter hides the rest from the tests, starting at `--no-watch`.
    ...['--no-watch', '--reporter', reporter('mocha.cjs')],
    ...files,
    // Mocha adds its arguments to the files that its configuration names.
    ...others.slice(0, maxIgnored).flatMap((file) => ['--ignore', file]),
  ];
}
