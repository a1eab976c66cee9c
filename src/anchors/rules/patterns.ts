import { oneLine } from '../../support/text';
import { compilePattern } from '../../support/user-pattern';
import type { PatternRule } from '../../workspace/config/rules';
import { maxBreaches, type Breach } from './breach';

export interface Pattern {
  regex: RegExp;
  message?: string;
}

export function compileRule(rule: PatternRule): Pattern {
  if (typeof rule === 'string') return compileRule({ pattern: rule });
  const regex = compilePattern(rule.pattern, rule.ignoreCase ? 'gim' : 'gm');
  return { regex, message: rule.message };
}

export function checkRequired(text: string, { regex, message }: Pattern): Breach[] {
  if (text.search(regex) !== -1) return [];
  const missing = `Nothing matches the required pattern /${regex.source}/.`;
  return [{ category: 'missing-pattern', message: message ?? missing, identity: regex.source }];
}

export function checkForbidden(text: string, { regex, message }: Pattern): Breach[] {
  const breaches: Breach[] = [];
  for (const { 0: found, index: start } of text.matchAll(regex)) {
    breaches.push({
      category: 'forbidden-pattern',
      message:
        message ?? `"${oneLine(found, 80)}" matches the forbidden pattern /${regex.source}/.`,
      identity: regex.source,
      span: { start, end: start + found.length },
    });
    if (breaches.length === maxBreaches) break;
  }
  return breaches;
}
