import { cellText, textOf, type Report, type Section, type Table } from '../report/report';

export function reportMarkdown({ title, subtitle, notices, sections }: Report): string {
  const blocks = [
    `# ${escaped(title)}`,
    escaped(subtitle),
    ...notices.map((notice) => `> ${escaped(notice)}`),
    ...sections.map((s) => `**${s.question}** ${escaped(textOf(s.answer))}`),
    ...sections.flatMap(sectionBlocks),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function sectionBlocks({ question, warnings, notes, tables }: Section): string[] {
  const remarks = [
    ...warnings.map((warning) => `- **Warning:** ${escaped(textOf(warning))}`),
    ...notes.map((note) => `- ${escaped(textOf(note))}`),
  ];
  return [`## ${question}`, remarks.join('\n'), ...tables.flatMap(tableBlocks)].filter(Boolean);
}

function tableBlocks({ title, note = '', columns, rows }: Table): string[] {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const lines = [
    line(columns.map(escaped)),
    line(columns.map(() => '---')),
    ...rows.map((row) => line(row.map((cell) => escaped(cellText(cell))))),
  ];
  return [`### ${escaped(title)}`, lines.join('\n'), escaped(note)];
}

/** Names come from files and models, and must not become markup, links or mentions. */
function escaped(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/[\\`*_[\]<>|&#~@$]|:(?=\/\/)/g, '\\$&');
}
