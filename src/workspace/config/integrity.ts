import * as z from 'zod';

export const acceptedChangeSchema = z.strictObject({
  fingerprint: z.string().min(1).describe('The fingerprint of the integrity finding.'),
  reason: z.string().trim().min(1).describe('Why the change is deliberate.'),
  file: z.string().optional().describe('The file that the finding was in, for the reader.'),
  finding: z.string().optional().describe('What the finding said, for the reader.'),
});

export const integritySettings = {
  acceptedChanges: z
    .array(acceptedChangeSchema)
    .optional()
    .describe('Changes that the integrity anchor flags but that are deliberate.'),
};
