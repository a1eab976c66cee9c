import { findProgram, findSubcommand } from '../../toolchain/programs';
import { quote } from '../../toolchain/shell';
import { withoutDropped } from './arguments';
import { fullNamePattern } from './name-pattern';
import { scriptLanguages, type Invocation, type Runner } from './runner';

const workerArguments = { flags: ['--runInBand', '-i'], options: ['--maxWorkers', '-w'] };

export const jest: Runner = {
  probedLanguages: scriptLanguages,
  find: (words) =>
    Math.max(
      findProgram(words, 'jest'),
      findSubcommand(words, 'react-scripts', 'test'),
      findSubcommand(words, 'craco', 'test'),
    ),
  dropped: {
    flags: ['--watch', '--watchAll', '--ci', '--updateSnapshot', '-u', '--json', '--watchman'],
    options: ['--reporters', '--bail', '-b'],
  },
  invoke: (invocation) => [...wordsOf(invocation), '--bail=0'],
  invokeTests: (invocation, tests) => [
    ...wordsOf({ ...invocation, args: forNamedTests(invocation.args) }),
    ...['--bail=1', '--forceExit', quote(`--testNamePattern=${fullNamePattern(tests)}`)],
  ],
  invokeDriver(invocation) {
    const args = withoutDropped(forNamedTests(invocation.args), workerArguments);
    return [
      ...wordsOf({ ...invocation, args, files: [] }),
      ...['--runInBand', '--filter', invocation.reporter('jest-driver.cjs')],
    ];
  },
  selects: true,
  noTests: /No tests found/,
};

function wordsOf({ head, args, files, reporter }: Invocation): string[] {
  return [
    ...head,
    ...args,
    // The reporter hides the rest from the tests, starting at `--ci`.
    ...['--ci', '--watchAll=false', '--watchman=false'],
    ...['--reporters', reporter('jest.cjs')],
    ...(files.length > 0 ? ['--runTestsByPath', ...files] : []),
  ];
}

function forNamedTests(args: readonly string[]): string[] {
  const kept = withoutDropped(args, {
    flags: ['--coverage', '--no-coverage', '--collectCoverage', '--forceExit'],
    options: ['--testNamePattern', '-t'],
  });
  return [...kept, '--coverage=false'];
}
