import * as z from 'zod';

const globs = z.array(z.string().min(1)).default([]);

export const testSettings = {
  tests: z
    .strictObject({
      enabled: z.boolean().default(true).describe('Whether the tests anchor runs.'),
      command: z
        .string()
        .trim()
        .min(1)
        .optional()
        .describe('The shell command that runs the tests from the root, in place of detection.'),
      report: z
        .strictObject({
          format: z.enum(['junit', 'tap']).describe('JUnit XML or the Test Anything Protocol.'),
          path: z
            .string()
            .min(1)
            .optional()
            .describe('The report’s path or glob from the root. By default, standard output.'),
        })
        .optional()
        .describe('Where `command` gives the result of each test.'),
      heldBack: globs.describe('Globs of tests that the model never sees. They run last.'),
      timeoutSeconds: z
        .number()
        .positive()
        .max(86_400)
        .optional()
        .describe('A fixed limit for a test command. By default it scales from the first run.'),
    })
    .refine(({ command, report }) => !report || command, {
      path: ['report'],
      message: 'it needs tests.command, the command that writes the report',
    })
    .prefault({})
    .describe('How the project’s tests are run.'),
  scratch: z
    .strictObject({
      copy: globs.describe('Globs to copy that are otherwise linked or left out, such as `.git`.'),
      link: globs.describe('Globs to link in place of copying: large files that tests only read.'),
      exclude: globs.describe('Globs to leave out of the copy.'),
      sandbox: z
        .array(z.string())
        .default([])
        .describe(
          'A program and arguments to put before each command. `{scratch}` is the folder to keep writable.',
        ),
    })
    .prefault({})
    .describe('The private copy of the project in which commands run.'),
};
