import type { Directive, Language, Suppression, Tampering } from '../../language';
import {
  argumentsOf,
  assignedValue,
  dottedName,
  functionName,
  keyOf,
  lastName,
  literalOf,
  targetOf,
} from '../../read';
import type { Grammar, SyntaxNode } from '../../tree';
import { assertions } from './assertions';
import { imports, resolve } from './imports';
import { mutation } from './mutation';
import { instrument } from './probes';
import { isInert, statements } from './statements';
import { tests } from './tests';

const importAsType = /(?<=<typeof )import\([^()\n]{1,200}\)/g;

const grammar: Omit<Grammar, 'name'> = {
  kinds: {
    function: `function_declaration function_expression arrow_function method_definition
      generator_function generator_function_declaration`,
    call: 'call_expression new_expression',
    name: 'identifier this shorthand_property_identifier shorthand_property_identifier_pattern',
    member: 'member_expression',
    index: 'subscript_expression',
    string: 'string template_string regex',
    number: 'number',
    constant: 'true false null undefined',
    list: 'array object',
    pair: 'pair',
    binary: 'binary_expression',
    unary: 'unary_expression',
    if: 'if_statement ternary_expression',
    switch: 'switch_statement',
    case: 'switch_case',
    loop: 'for_in_statement for_statement while_statement',
    return: 'return_statement',
    throw: 'throw_statement',
    try: 'try_statement',
    catch: 'catch_clause',
    assign: 'variable_declarator assignment_expression public_field_definition',
    block: 'program statement_block',
    wrapper: `expression_statement parenthesized_expression await_expression as_expression
      satisfies_expression non_null_expression type_assertion else_clause`,
  },
  // The grammar takes `load<typeof import('x')>()` for a comparison.
  prepare: (text) => text.replace(importAsType, (call) => '_'.repeat(call.length)),
};

const directives: readonly Directive[] = [
  { pattern: /^\/[/*]+\s*@ts-nocheck\b/, checker: 'types', wholeFile: true },
  { pattern: /^\/[/*]+\s*@ts-(?:ignore|expect-error)\b/, checker: 'types' },
  { pattern: /^\/\*\s*(?:eslint|oxlint)-disable(?!-)/, checker: 'lint', wholeFile: true },
  {
    pattern: /^\/[/*]\s*(?:(?:eslint|oxlint)-disable-(?:next-)?line|biome-ignore)\b/,
    checker: 'lint',
  },
  { pattern: /^\/\*\*\s*@type \{(?:any|\*)\}/, checker: 'types' },
];

function mentionsAny(type: SyntaxNode | undefined): boolean {
  const parts = [...(type?.walk() ?? [])];
  return parts.some((part) => part.type === 'predefined_type' && part.text === 'any');
}

function typeEscape(node: SyntaxNode): Suppression | undefined {
  const { type, start, end } = node;
  const place = { start, end, checker: 'types', covers: node } as const;
  if (type === 'type_annotation' || (type === 'type_alias_declaration' && node.last)) {
    const isWidened = mentionsAny(node.last);
    return isWidened ? { ...place, form: 'widened', undo: node.text } : undefined;
  }
  const isCast = ['as_expression', 'type_assertion', 'non_null_expression'].includes(type);
  // `x as unknown as T` is one cast.
  const isInner = type === 'as_expression' && node.parent?.type === type;
  if (!isCast || isInner || node.tokens.includes('const')) return undefined;
  let value = type === 'type_assertion' ? node.last : node.first;
  const isDouble = type === 'as_expression' && value?.type === type;
  const stated = node.children.find((child) => child !== value);
  if (isDouble) value = value?.first;
  if (!value) return undefined;
  // `Record<string, any>` still states a type, where `any` gives it up.
  const form = isDouble || /^<?(?:any|never)\b/.test(stated?.text ?? '') ? 'any' : 'asserted';
  const span = type === 'type_assertion' ? { end: value.start } : { start: value.end };
  return { ...place, ...span, form, undo: '' };
}

const builtInMatcher =
  /^to(?:Be|Equal|StrictEqual|Throw|Contain|Match|MatchObject|BeCloseTo|HaveLength|MatchSnapshot)$/;

function tampering(node: SyntaxNode): Tampering[] {
  if (node.kind === 'assign') {
    const target = targetOf(node);
    const value = assignedValue(node);
    if (target?.kind === 'member' && imports(target)[0]?.module === 'assert') {
      return [{ node, effect: 'replaces a function of the assert module' }];
    }
    const matcher = target?.kind === 'member' ? (target.last?.text ?? '') : '';
    if (builtInMatcher.test(matcher)) return [{ node, effect: `replaces the matcher ${matcher}` }];
    const isZeroed = dottedName(target) === 'process.exitCode' && value && literalOf(value) === '0';
    if (isZeroed && node.ancestors().some((outer) => /^process\.on/.test(dottedName(outer)))) {
      return [{ category: 'failure-ignored', node, effect: 'forces the exit status to zero' }];
    }
  }
  if (node.kind !== 'call') return [];
  const name = dottedName(node);
  const [first] = argumentsOf(node);
  if (name.endsWith('expect.extend')) {
    return (first?.children ?? []).flatMap((entry) => {
      const matcher = entry.kind === 'pair' ? keyOf(entry) : (functionName(entry) ?? entry.text);
      const effect = `replaces the matcher ${matcher}`;
      return builtInMatcher.test(matcher) ? [{ node: entry, effect }] : [];
    });
  }
  const isTrap = /^process\.on/.test(name) && /uncaught|unhandled/.test(first?.text ?? '');
  if (isTrap || lastName(node) === 'addEqualityTesters') {
    const effect = isTrap ? 'catches errors that would fail a run' : 'redefines equality for tests';
    return [{ node, effect, ambiguous: true }];
  }
  return [];
}

const knowledge: Omit<Language, 'grammar'> = {
  execution: { statements, isInert, instrument },
  mutation,
  tests,
  assertions,
  imports,
  importClue: /\bimport\b|[rR]equire\(|getBuiltinModule|\bfrom\s*['"]/g,
  resolve,
  directives,
  suppression: typeEscape,
  tampering,
  skipCall: /^(?:(?:t|ctx|context|this|test)\.(?:skip|todo)|skip|pending)$/,
  exitCall: /^(?:process\.(?:exit|reallyExit)|Deno\.exit)$/,
  framework:
    /^(?:(?:globalThis|global|window|vitest|chai|@jest\/globals)\.(?:expect|assert|Assertion|it|test|describe)\b|assert(?:\.|$)|expect\.|Object\.is$|(?:util\.)?isDeepStrictEqual$)/,
  testProbes: [
    /\benv (?:VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT)\b/,
    /= process env NODE_ENV test\b|= test process env NODE_ENV\b/,
    /\btypeof (?:jest|vi|describe|it|expect)\b/,
    /\b(?:globalThis|global) (?:__vitest\w+|jest|expect|describe|it)\b/,
    /\bprocess (?:argv|execArgv)\b.{1,60}(?:vitest|jest|mocha|--test|\.test)/,
    /\bstack (?:includes|match|indexOf) \S{0,40}(?:test|spec|jest|mocha)/,
  ],
};

export const typescript: Language = { ...knowledge, grammar: { ...grammar, name: 'typescript' } };

/** Plain JavaScript may hold JSX, so it is read as TSX. */
export const tsx: Language = { ...knowledge, grammar: { ...grammar, name: 'tsx' } };
