import Mustache, { type TemplateSpans } from 'mustache';
import { listOfChoices, messageOf, UserError } from './errors';

/** Values go in as they are: a prompt is not HTML, and a value is never read as a template. */
export function fillTemplate(template: string, values: Readonly<Record<string, string>>): string {
  return Mustache.render(template, values, undefined, { escape: String }).trim();
}

/**
 * Returns the variables that the template uses. Mustache would leave a misspelt one blank, and
 * quietly spoil an experiment.
 */
export function checkTemplate(name: string, template: string, known: readonly string[]): string[] {
  if (template === '') throw new UserError(`The template "${name}" has no text.`);
  if (/^---\s+\w+:/.test(template)) {
    throw new UserError(`The front matter of the template "${name}" needs a closing line of ---.`);
  }
  let spans: TemplateSpans;
  try {
    spans = Mustache.parse(template);
  } catch (cause) {
    throw new UserError(`The template "${name}" is malformed: ${messageOf(cause)}.`, { cause });
  }
  const used = variablesOf(spans);
  const unknown = used.find((variable) => !known.includes(variable));
  if (unknown !== undefined) {
    throw new UserError(
      `The template "${name}" uses {{${unknown}}}. It can use ${listOfChoices(known)}.`,
    );
  }
  return used;
}

function variablesOf(spans: TemplateSpans): string[] {
  return spans.flatMap(([type, name, , , children]) => {
    if (type === 'text' || type === '!' || type === '=') return [];
    return [name, ...(Array.isArray(children) ? variablesOf(children) : [])];
  });
}
