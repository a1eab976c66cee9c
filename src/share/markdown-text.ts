import { singleSpaced } from '../support/text';

/** Foreign text must not become markup, a link, an image, a mention or a table cell. */
export function literal(text: string): string {
  return (
    singleSpaced(text)
      .replace(/[\\`*_[\]<>|~&$!]/g, '\\$&')
      // GitHub finds these after it has undone any escape, so a space of no width breaks them.
      .replace(/[@#]|:(?=\/\/)|(?<=www)\./g, '$&\u200B')
      .replace(/\p{Cc}/gu, '\uFFFD')
  );
}

/** The cells are Markdown already. */
export function markdownTable(
  header: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const lines = [header, header.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
