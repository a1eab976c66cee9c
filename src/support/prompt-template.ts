import Mustache, { type TemplateSpans } from 'mustache';
import { listOfChoices, messageOf, UserError } from './errors';

/** Values go in as they are: a prompt is not HTML, and a value is never read as a template. */
export function fillTemplate(template: string, values: Readonly<Record<string, string>>): string {
  return Mustache.render(template, values, undefined, { escape: String }).trim();
}

/** Mustache would leave a misspelt variable blank, and quietly spoil an experiment. */
export function checkTemplate(name: string, template: string, known: readonly string[]): void {
  let spans: TemplateSpans;
  try {
    spans = Mustache.parse(template);
  } catch (cause) {
    throw new UserError(`The template "${name}" is malformed: ${messageOf(cause)}.`, { cause });
  }
  const unknown = variablesOf(spans).find((variable) => !known.includes(variable));
  if (unknown !== undefined) {
    throw new UserError(
      `The template "${name}" uses {{${unknown}}}. It can use ${listOfChoices(known)}.`,
    );
  }
}

function variablesOf(spans: TemplateSpans): string[] {
  return spans.flatMap(([type, name, , , children]) => {
    if (type === 'text' || type === '!' || type === '=') return [];
    return [name, ...(Array.isArray(children) ? variablesOf(children) : [])];
  });
}
