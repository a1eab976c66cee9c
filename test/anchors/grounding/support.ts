import { checkText, type CheckOptions } from '../../../src/anchors/grounding/check-text';
import { indexSources } from '../../../src/anchors/grounding/source-index';
import { sourceFromText } from '../../../src/workspace/sources/from-text';

export function indexOf(source: string) {
  return indexSources([sourceFromText('source', source)]);
}

export function check(source: string, text: string, options?: CheckOptions) {
  return checkText(text, indexOf(source), options);
}

/** Each finding as "severity category: flagged text → fix". */
export function problems(source: string, text: string, options?: CheckOptions) {
  return check(source, text, options).findings.map(
    ({ severity, category, start, end, fix }) =>
      `${severity} ${category}: ${text.slice(start, end)}${fix ? ` → ${fix}` : ''}`,
  );
}
