import * as z from 'zod';
import { anything, maybeFlag, maybeText, textOf } from '../reading/fields';
import type { ToolResult } from '../reading/results';

const blockSchema = z.object({
  type: maybeText,
  text: maybeText,
  id: maybeText,
  name: maybeText,
  input: anything,
  tool_use_id: maybeText,
  content: anything,
  is_error: maybeFlag,
});

/** One of Anthropic's content blocks. */
export type Block = z.infer<typeof blockSchema>;

export function blocksOf(content: unknown): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  if (!Array.isArray(content)) return [];
  return content.flatMap((block) => blockSchema.safeParse(block).data ?? []);
}

export function isText({ type }: Block): boolean {
  return !type || type.endsWith('text');
}

export function resultOf(block: Block): ToolResult {
  return { text: textOf(block.content), isError: block.is_error };
}
