/** The text as a Markdown code block, under a fence that nothing inside it can close. */
export function fenced(text: string, language = ''): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const ending = text === '' || text.endsWith('\n') ? '' : '\n';
  return `${fence}${language}\n${text}${ending}${fence}`;
}
