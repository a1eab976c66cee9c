import { posix } from 'node:path';
import * as z from 'zod';

const projectFile = z
  .string()
  .min(1)
  .overwrite((path) => posix.normalize(path.replaceAll('\\', '/')));

export const toolSettings = {
  types: z
    .strictObject({
      enabled: z.boolean().default(true).describe('Whether to check TypeScript types.'),
      projects: z
        .array(projectFile)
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
};
