import { findProgram } from '../../toolchain/programs';
import { quote } from '../../toolchain/shell';
import { withoutDropped } from './arguments';
import { fullNamePattern } from './name-pattern';
import { scriptLanguages, type Runner } from './runner';

export const vitest: Runner = {
  probedLanguages: scriptLanguages,
  find: (words) => findProgram(words, 'vitest'),
  since: { package: 'vitest', version: '0.31' },
  dropped: {
    flags: ['run', 'watch', 'dev', '--run', '--watch', '-w', '--ui', '--update', '-u'],
    options: ['--reporter', '--bail'],
  },
  invoke: ({ head, args, files, reporter }) => [
    ...head,
    'run',
    ...files,
    ...args,
    '--bail=0',
    '--reporter',
    reporter('vitest.mjs'),
  ],
  invokeTests: ({ head, args, files, reporter }, tests) => [
    ...[...head, 'run', ...files, ...forNamedTests(args)],
    ...['--reporter', reporter('vitest.mjs')],
    quote(`--testNamePattern=${fullNamePattern(tests)}`),
  ],
  invokeDriver: ({ head, args, reporter }) => [
    ...[...head, 'run', ...forNamedTests(args)],
    ...['--reporter', reporter('vitest-driver.mjs')],
  ],
  selects: true,
  noTests: /No test files found/,
};

function forNamedTests(args: readonly string[]): string[] {
  const kept = withoutDropped(args, {
    flags: ['--coverage', '--no-coverage'],
    options: ['--coverage.enabled', '--testNamePattern', '-t'],
  });
  return [...kept, '--bail=1', '--coverage.enabled=false'];
}
