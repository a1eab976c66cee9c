import { dirname, join } from 'node:path';
import { reportersIn } from '../../../support/reporters-folder';
import type { FileToInstrument } from '../../execution';
import type { SyntaxNode } from '../../tree';
import { isPlaceholder, partsOf } from './statements';

interface Insertion {
  at: number;
  text: string;
  /** It must follow all else that is inserted at the same place. */
  isComment?: boolean;
}

/** The module `builtins`, by a name that no project shadows or mocks. */
const builtins = '__build_class__.__self__';
/** What reporters/falsepass_probes.py adds to the built-ins. A class does not mangle this name. */
const runtime = '__falsepass__';

export function instrument(files: readonly FileToInstrument[], log: string): Map<string, string> {
  return new Map(files.map((file) => [file.path, withProbes(file, log)]));
}

function withProbes({ text, tree, probes }: FileToInstrument, log: string): string {
  const probeOf = (id: number): string => `${runtime}[${id}]`;
  const onLoad = probes.filter(({ statement }) => !statement).map(({ id }) => probeOf(id));
  const loader = [loaderOf(log), ...onLoad].join(' or ');
  const entry = firstToRun(tree.root);
  const outermostFirst = probes
    .flatMap(({ id, statement }) => (statement ? [{ id, statement }] : []))
    .sort((a, b) => b.statement.end - a.statement.end || a.statement.start - b.statement.start);
  const insertions = [
    ...(entry ? before(entry, loader) : []),
    ...outermostFirst.flatMap(({ id, statement }) => before(statement, probeOf(id))),
  ].sort((a, b) => a.at - b.at || Number(a.isComment ?? false) - Number(b.isComment ?? false));

  const pieces = insertions.map(
    (insertion, index) => text.slice(insertions[index - 1]?.at ?? 0, insertion.at) + insertion.text,
  );
  const probed = pieces.join('') + text.slice(insertions.at(-1)?.at ?? 0);
  return entry ? probed : `${probed}\n${loader}\n`;
}

/** It binds no name, and needs neither `sys.path` nor the environment, which a child may lack. */
function loaderOf(log: string): string {
  const path = join(reportersIn(dirname(log)), 'falsepass_probes.py');
  const isInstalled = `"${runtime}" in ${builtins}.__dict__`;
  const install = `${builtins}.__import__("runpy").run_path(${quoted(path)})`;
  return `(${isInstalled} or ${install}) and ${runtime}.load(${quoted(log)})`;
}

/** In ASCII, which every encoding of a source file reads alike. */
function quoted(text: string): string {
  const escaped = (character: string): string =>
    `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, '0')}`;
  return JSON.stringify(text).replace(/\P{ASCII}/gu, escaped);
}

/** The first thing in it that runs any code, and that may have code put before it. */
function firstToRun(node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (!node || isPlaceholder(node)) return undefined;
  const firstAmong = (nodes: readonly SyntaxNode[]): SyntaxNode | undefined => {
    for (const each of nodes) {
      const found = firstToRun(each);
      if (found) return found;
    }
    return undefined;
  };
  switch (node.type) {
    case 'future_import_statement':
      return undefined;
    case 'module':
    case 'block':
    case 'decorated_definition':
      return firstAmong(partsOf(node));
    case 'try_statement':
      return firstToRun(node.child('body'));
    case 'function_definition':
      return partsOf(node.child('parameters')).flatMap((each) => each.child('value') ?? [])[0];
    case 'class_definition': {
      const [base] = partsOf(node.child('superclasses'));
      return base?.type === 'keyword_argument'
        ? base.child('value')
        : (base ?? firstToRun(node.child('body')));
    }
    default:
      return node;
  }
}

/** Has `code`, whose value is `None`, run just before the node does. */
function before(node: SyntaxNode, code: string): Insertion[] {
  const parts = partsOf(node);
  const [first = node] = parts;
  switch (node.type) {
    case 'decorator': {
      // Python 3.8 allows only a dotted name or a call here.
      const opening = { at: first.start, text: `${builtins}.dict.get({}, ${code}, ` };
      return [opening, { at: first.end, text: ')' }, ...originalLine(node)];
    }
    case 'while_statement': {
      // A coverage tool would miss the exit from a loop that no longer looked endless.
      const inBody = /^(?:True|1)$/.test(first.text) && firstToRun(node.child('body'));
      return inBody ? before(inBody, code) : inHeader(node, first, code);
    }
    case 'if_statement':
    case 'elif_clause':
    case 'except_clause':
    case 'except_group_clause':
    case 'match_statement':
      return inHeader(node, first, code);
    case 'for_statement':
      return inHeader(node, node.child('right') ?? first, code);
    case 'with_statement':
      return inHeader(node, firstManager(first), code);
    case 'case_clause':
      return inCase(node, code);
    case 'if_clause':
    case 'pair':
      return around(first, code);
    default:
      return node.parent?.kind === 'block'
        ? [{ at: node.start, text: `${code}; ` }]
        : around(node, code);
  }
}

function firstManager(node: SyntaxNode): SyntaxNode {
  const isGroup = /^(?:with_clause|with_item|tuple|parenthesized_expression)$/.test(node.type);
  const [first] = partsOf(node);
  return isGroup && first ? firstManager(first) : node;
}

/** A pattern cannot run code, so a case reports once it has matched. */
function inCase(clause: SyntaxNode, code: string): Insertion[] {
  const [condition] = partsOf(clause.child('guard'));
  if (condition) return inHeader(clause, condition, code);
  // A coverage tool would count a new guard as a branch that is never taken.
  const inBody = firstToRun(clause.child('consequence'));
  if (inBody) return before(inBody, code);
  const patternEnd = clause.children.findLast(({ type }) => type === 'case_pattern')?.end ?? 0;
  const colon = clause.start + clause.text.indexOf(':', patternEnd - clause.start);
  return [{ at: colon, text: ` if not ${code}` }, ...originalLine(clause)];
}

function inHeader(statement: SyntaxNode, expression: SyntaxNode, code: string): Insertion[] {
  return [...around(expression, code), ...originalLine(statement)];
}

/** The grammar may take a leading `*`, `name :=` or a trailing `as name` for part of an operand. */
function around(node: SyntaxNode, code: string): Insertion[] {
  const parts = partsOf(node);
  if (node.type === 'expression_list' && parts[0]) return around(parts[0], code);
  if (node.type === 'named_expression' && parts[1]) return around(parts[1], code);
  const alias = [...node.walk()].find(({ type, end }) => type === 'as_pattern' && end === node.end);
  return [
    { at: node.start + node.text.search(/[^*]/), text: `(${code} or (` },
    { at: alias?.first?.end ?? node.end, text: '))' },
  ];
}

/** Repeats a one-line header in a comment, where coverage.py's `exclude_lines` still match it. */
function originalLine(statement: SyntaxNode): Insertion[] {
  const isDecorator = statement.type === 'decorator';
  const body = statement.children.find(({ kind }) => kind === 'block');
  const header = statement.text.slice(0, body ? body.start - statement.start : undefined);
  const [line = '', ...later] = header.split(/\r?\n/);
  const endsThere = later.every((each) => /^\s*(?:#.*)?$/.test(each));
  if (!endsThere || line.endsWith('\\') || (later.length === 0 && !isDecorator)) return [];
  return [{ at: statement.start + line.length, text: ` # ${line}`, isComment: true }];
}
