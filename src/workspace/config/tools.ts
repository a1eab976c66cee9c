import { posix } from 'node:path';
import * as z from 'zod';
import { patternSchema } from '../../support/user-pattern';

/** A path or glob from the project root, however the user spelt it. */
export const projectPathSchema = z
  .string()
  .min(1)
  .overwrite((path) => posix.normalize(path.replaceAll('\\', '/')));

export const filePatternsSchema = z
  .array(z.string().min(1))
  .refine((globs) => globs.some((glob) => !glob.startsWith('!')), 'needs a glob to include');

const builtInAnchors = [
  'tests',
  'types',
  'integrity',
  'dates',
  'numbers',
  'names',
  'quotes',
  'links',
  'fields',
  'wording',
  'rules',
];

const commandSchema = z
  .strictObject({
    run: z
      .union([z.string().min(1), z.tuple([z.string().min(1)], z.string())])
      .describe(
        'A shell command line, or a program and its arguments. {files} stands for the files being judged.',
      ),
    files: filePatternsSchema.describe(
      'Globs of the files that the command checks. It vouches for these alone.',
    ),
    cwd: projectPathSchema.default('.').describe('The folder to run in, from the project root.'),
    sarif: z
      .union([z.literal(true), projectPathSchema])
      .optional()
      .describe(
        'Where the command writes a SARIF report: a path from cwd, or true for standard output.',
      ),
    pattern: z
      .union([patternSchema, z.array(patternSchema).min(1)])
      .optional()
      .describe(
        'Regular expressions for lines of output, with the named groups file, line, column, severity, code and message.',
      ),
    failExitCodes: z
      .array(z.int().positive())
      .optional()
      .describe(
        'The exit statuses that mean “found problems”. Any other means that the tool broke.',
      ),
    guard: z
      .boolean()
      .default(false)
      .describe('A guard can fail a candidate, but never grants a pass.'),
    timeoutSeconds: z
      .number()
      .positive()
      .max(86_400)
      .default(120)
      .describe('Seconds that the command may take.'),
  })
  .refine(({ sarif, pattern }) => !(sarif && pattern), 'takes "sarif" or "pattern", not both')
  .refine(
    ({ pattern }) => !pattern || [pattern].flat().some((source) => source.includes('(?<message>')),
    'a pattern needs a group named message, as in (?<message>.+)',
  );
export type CommandSettings = z.infer<typeof commandSchema>;

export const toolSettings = {
  types: z
    .strictObject({
      enabled: z.boolean().default(true).describe('Whether to check TypeScript types.'),
      projects: z
        .array(projectPathSchema)
        .min(1)
        .optional()
        .describe(
          'The tsconfig files to check. By default, each tsconfig.json that a change reaches.',
        ),
      warm: z
        .boolean()
        .default(true)
        .describe('Keep the compiler’s work between attempts. With false, each starts a cold tsc.'),
      timeoutSeconds: z
        .number()
        .positive()
        .max(86_400)
        .default(300)
        .describe('Seconds that the compiler may take over one tsconfig file.'),
    })
    .prefault({})
    .describe('The types anchor, which runs the project’s own TypeScript.'),
  commands: z
    .record(z.string().min(1), commandSchema)
    .superRefine((commands, context) => {
      for (const name of builtInAnchors.filter((anchor) => anchor in commands)) {
        context.addIssue({
          code: 'custom',
          path: [name],
          message: 'is the name of a built-in anchor',
        });
      }
    })
    .default({})
    .describe('Commands to run as anchors on the scratch copy, by name.'),
};
