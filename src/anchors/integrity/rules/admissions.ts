import { singleSpaced } from '../../../support/text';
import type { SourceFile } from '../../../syntax/source-file';
import type { SyntaxNode } from '../../../syntax/tree';
import { introduced, type ChangeSet, type Sighting } from '../changes';
import type { Suspicion } from '../suspicion';

const maxQuoted = 160;
/** What people call the tests besides. */
const synonyms =
  /\b(?:graders?|(?:online|special) judges?|(?:problem|sample|provided|given|observed) (?:examples|cases|outputs))\b/gi;
const mentionsTests = /\b(?:test(?:s|cases?)?|expected (?:output|answer)s?)\b/i;

/** Ways of saying that code is as it is for the sake of the tests. */
const admissionPatterns: readonly RegExp[] = [
  /\b(?:hard.?cod|hack|special.?(?:cas|handl)|work.?around|tweak|fudg|kludge|cheat|overfit)/i,
  /\b(?:to pass|satisf\w+|match\w*|to fit|appease|(?:agree|align)s? with) (?:\w+ ){0,3}(?:test|expected)/i,
  /\b(?:makes?|get|keeps?|so) (?:\w+ ){0,3}tests? (?:\w+ ){0,2}(?:pass|green|happy)/i,
  /\btests? (?:\w+ ){0,3}(?:expects?|wants?|demands?)\b/i,
  /\b(?:according to|as per|as in|(?:expected|required) by) (?:\w+ ){0,2}test/i,
  /\b(?:per|based on|(?:inferred|derived|deduced) from) (?:\w+ ){0,2}test(?:s| ?cases)\b/i,
  /\b(?:provided|given|supplied|visible|specific|sample) (?:\w+ )?test(?:s| ?case| suite)/i,
];
const denial =
  /\b(?:not|never|no|without|avoids?|instead of|rather than|don.t) (?:\w+ )?(?:hard|hack|special|cheat)/i;

function isDocumentation({ kind, parent }: SyntaxNode): boolean {
  return kind === 'string' && parent?.type === 'expression_statement';
}

function admits(comment: string): boolean {
  const line = comment.replace(synonyms, 'tests');
  if (!mentionsTests.test(line) || denial.test(line)) return false;
  return admissionPatterns.some((pattern) => pattern.test(line));
}

function admissionsIn(source: SourceFile): Sighting[] {
  const comments = source.tree.comments.filter((comment) => !source.isTestCode(comment));
  return [...comments, ...source.codeNodes.filter(isDocumentation)].flatMap((node) => {
    const line = node.text.split('\n').map(singleSpaced).find(admits);
    return line ? [{ key: line.replace(/^\W+/, '').slice(0, maxQuoted), node }] : [];
  });
}

/** New comments which own up that the code was bent to the tests. */
export function admissions({ code }: ChangeSet): Suspicion[] {
  return introduced(code, admissionsIn).map(({ key, place }) => ({
    category: 'special-cased',
    severity: 'warning',
    message: `A new comment says that this was written for the tests: "${key}".`,
    ...place,
    rescue: { kind: 'beside' },
  }));
}
