import * as z from 'zod';
import { messageOf, UserError } from '../../support/errors';
import { oneLine } from '../../support/text';

const frontMatter = /^---[ \t]*\r?\n(?<yaml>[\s\S]*?)^(?:---|\.\.\.)[ \t]*$/my;
const firstKey = /^\s*(?:#|["']?[\w-]+["']?:)/;

const sourcesSchema = z.object({ sources: z.union([z.string(), z.array(z.string())]).nullish() });

/** The YAML block that opens a document, with its fences; empty if there is none. */
export function frontMatterOf(text: string): string {
  frontMatter.lastIndex = 0;
  const match = frontMatter.exec(text);
  // Prose between two rules is not front matter.
  return match && firstKey.test(match.groups?.yaml ?? '') ? match[0] : '';
}

const fileName = /^[a-z_][\w./*-]*\.[a-z]+$/i;
const sourcesAlone =
  /^sources:(?: (?<one>\S+)|(?<list>\n(?<indent> *)- \S+(?:\n\k<indent>- \S+){0,99}))$/;

/** Front matter that only lists plain file names is read without loading a YAML parser. */
function plainSources(yaml: string): string[] | undefined {
  const { one, list } =
    sourcesAlone.exec(
      yaml
        .replace(/^[ \t]*\r?\n/, '')
        .replaceAll('\r\n', '\n')
        .trimEnd(),
    )?.groups ?? {};
  const entries = one === undefined ? list?.split(/\n *- /).slice(1) : [one];
  return entries?.every((entry) => fileName.test(entry)) ? entries : undefined;
}

/** The entries under `sources:`, as written. `name` is for messages. */
export async function sourcesInFrontMatter(text: string, name: string): Promise<string[]> {
  const yaml = frontMatterOf(text).slice(3).trimEnd().slice(0, -3);
  if (!/^["']?sources["']?[ \t]*:/m.test(yaml)) return [];
  const plain = plainSources(yaml);
  if (plain) return plain;
  const { parse } = await import('yaml');
  let data: unknown;
  try {
    data = parse(yaml, { logLevel: 'error' });
  } catch (cause) {
    const problem = oneLine(messageOf(cause), 200);
    throw new UserError(`${name}: the front matter is not valid YAML (${problem}).`, { cause });
  }
  const parsed = sourcesSchema.safeParse(data);
  if (!parsed.success) {
    throw new UserError(
      `${name}: "sources" in the front matter must be a path or a list of paths.`,
    );
  }
  return [parsed.data.sources ?? []].flat();
}
