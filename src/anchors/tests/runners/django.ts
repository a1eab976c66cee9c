import { findSubcommand, type Runner } from './runner';

export const django: Runner = {
  find: (words) => findSubcommand(words, 'manage.py', 'test'),
  dropped: { flags: ['--failfast', '--pdb', '--noinput', '--no-input'], options: ['--parallel'] },
  invoke: ({ head, args }) => [
    ...head,
    ...args,
    '--noinput',
    '--testrunner=falsepass_django.Runner',
  ],
  selects: false,
};
