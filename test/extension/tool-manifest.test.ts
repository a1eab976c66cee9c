import { expect, it } from 'vitest';
import * as z from 'zod';
import { contributes } from '../../package.json';
import { checkTool } from '../../src/agents/check-tool';

it("describes the check tool to the editor's agents as it does over MCP", () => {
  const [tool] = contributes.languageModelTools;
  expect(tool?.modelDescription).toBe(checkTool.description);
  expect(tool?.inputSchema).toEqual({
    ...z.toJSONSchema(checkTool.inputSchema),
    $schema: undefined,
  });
});
