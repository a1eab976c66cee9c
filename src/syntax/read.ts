import type { SyntaxNode } from './tree';

/** The value inside any parentheses, casts and the like. */
export function unwrap(node: SyntaxNode): SyntaxNode {
  const inner = node.kind === 'wrapper' && node.children.find(({ type }) => !isTypeSyntax(type));
  return inner ? unwrap(inner) : node;
}

/** The outermost node that only wraps this one. */
export function wrapped(node: SyntaxNode): SyntaxNode {
  return node.parent?.kind === 'wrapper' ? wrapped(node.parent) : node;
}

export function isTypeSyntax(type: string): boolean {
  return /^type(?:_arguments|_annotation|_parameters)?$|^mutable_specifier$/.test(type);
}

/** The names along a chain: `expect(a).not.toBe(b)` gives `expect`, `not`, `toBe`. */
export function chainOf(outer: SyntaxNode | undefined): string[] {
  const node = outer && unwrap(outer);
  switch (node?.kind) {
    case 'name':
      return [node.text];
    case 'member':
      return [...chainOf(node.first), node.last?.text ?? ''];
    case 'index':
      return [...chainOf(node.first), node.last?.kind === 'string' ? stringOf(node.last) : '*'];
    case 'call':
      return chainOf(node.first);
    default:
      return [];
  }
}

/** The name that a chain ends in: `toBe` for `expect(a).not.toBe(b)`. */
export function lastName(node: SyntaxNode | undefined): string {
  return chainOf(node).at(-1) ?? '';
}

/** The last name of what a call calls. Empty for any other node. */
export function calledName(node: SyntaxNode): string {
  return node.kind === 'call' ? lastName(node) : '';
}

export function dottedName(node: SyntaxNode | undefined): string {
  return chainOf(node).join('.');
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = call.child('arguments');
  if (!list) return [];
  return /^argument/.test(list.type) ? list.children : [list];
}

/** The value of a keyword argument or of an object's property. */
export function valueAt(entries: readonly SyntaxNode[], key: string): SyntaxNode | undefined {
  return entries.find((entry) => entry.kind === 'pair' && keyOf(entry) === key)?.last;
}

export function keyOf(pair: SyntaxNode): string {
  const key = pair.first && unwrap(pair.first);
  return key?.kind === 'string' ? stringOf(key) : (key?.text ?? '');
}

/** A string's content, the same whichever quotes it is written in. */
export function stringOf(node: SyntaxNode): string {
  const { text } = node;
  const opening = /^[a-z]{0,2}(#*)("""(?!$)|'''(?!$)|["'`])/i.exec(text);
  if (!opening) return text;
  const [prefix, hashes = '', quote = ''] = opening;
  return text.slice(prefix.length, -(hashes.length + quote.length)).replace(/\\(["'`])/g, '$1');
}

const nullWords = new Set(['none', 'nil']);

/** A literal in one spelling for all languages. Only a string's starts with a double quote. */
export function literalOf(outer: SyntaxNode): string | undefined {
  const node = unwrap(outer);
  switch (node.kind) {
    case 'string':
      return `"${stringOf(node)}`;
    case 'number': {
      const digits = node.text.replaceAll('_', '').replace(/(?:[nlL]|[iu](?:\d+|size))$/, '');
      const value = Number(/^0x/i.test(digits) ? digits : digits.replace(/(?:f\d\d|[fFdD])$/, ''));
      return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : digits;
    }
    case 'constant':
      return nullWords.has(node.text.toLowerCase()) ? 'null' : node.text.toLowerCase();
    case 'unary':
      return node.operator === '-' && node.first?.kind === 'number'
        ? `-${literalOf(node.first)}`
        : undefined;
    default:
      return undefined;
  }
}

export function isNegation(node: SyntaxNode): boolean {
  return node.kind === 'unary' && ['!', 'not'].includes(node.operator);
}

export function connectiveOf(node: SyntaxNode): 'and' | 'or' | undefined {
  if (node.kind !== 'binary') return undefined;
  if (['&&', 'and'].includes(node.operator)) return 'and';
  return ['||', 'or'].includes(node.operator) ? 'or' : undefined;
}

/** Whether a condition is always true or always false, where its syntax alone says so. */
export function truthOf(outer: SyntaxNode | undefined): boolean | undefined {
  const node = outer && unwrap(outer);
  if (!node) return undefined;
  const literal = literalOf(node);
  if (literal !== undefined) return !['false', '0', 'null', 'undefined', '"'].includes(literal);
  if (isNegation(node)) {
    const inner = truthOf(node.first);
    return inner === undefined ? undefined : !inner;
  }
  const connective = connectiveOf(node);
  if (!connective) return undefined;
  const decisive = connective === 'or';
  const sides = node.children.map(truthOf);
  if (sides.includes(decisive)) return decisive;
  return sides.includes(undefined) ? undefined : !decisive;
}

/** The statements of a body, without documentation strings. An expression is its own statement. */
export function statementsOf(body: SyntaxNode | undefined): SyntaxNode[] {
  if (body?.kind !== 'block') return body ? [unwrap(body)] : [];
  const statements = body.children.flatMap((child) => statementsOf(unwrap(child)));
  return statements.filter(({ kind, parent }) => kind !== 'string' || parent?.kind !== 'wrapper');
}

/** Whether a function hands the expression back: by `return`, or as its last value. */
export function isResult(inner: SyntaxNode): boolean {
  const node = wrapped(inner);
  const { parent, field } = node;
  if (!parent) return false;
  if (parent.kind === 'function') return field === 'body';
  if (parent.kind === 'return') return true;
  if (parent.kind === 'if') return field !== 'condition' && isResult(parent);
  if (parent.kind === 'switch') return field === 'body' && isResult(parent);
  if (parent.type === 'expression_list' || parent.type === 'match_block') return isResult(parent);
  // In Rust, a block's value is its last expression unless a semicolon follows.
  const isBare = node.type !== 'expression_statement' || !node.tokens.includes(';');
  const isTail = /^(?:block|match_arm)$/.test(parent.type) && parent.last === node && isBare;
  return isTail && isResult(parent);
}

export function targetOf(assignment: SyntaxNode): SyntaxNode | undefined {
  return assignment.child('left', 'name', 'pattern');
}

export function assignedValue(assignment: SyntaxNode): SyntaxNode | undefined {
  return assignment.child('right', 'value');
}

export function iterableOf(loop: SyntaxNode): SyntaxNode | undefined {
  return loop.child('right', 'value') ?? loop.first?.child('right');
}

export function declaredName(node: SyntaxNode | undefined): string {
  return node?.child('name')?.text ?? '';
}

/** A function's own name, or that of the variable or property that holds it. */
export function functionName(node: SyntaxNode): string | undefined {
  const holder = wrapped(node).parent;
  if (holder?.kind === 'assign') return lastName(targetOf(holder));
  if (holder?.kind === 'pair') return keyOf(holder);
  return node.child('name')?.text;
}

/** The nearest function around a node that has a name. */
export function ownerOf(node: SyntaxNode): SyntaxNode | undefined {
  return node.ancestors().find((outer) => outer.kind === 'function' && functionName(outer));
}

export function ownerName(node: SyntaxNode): string | undefined {
  const owner = ownerOf(node);
  return owner && functionName(owner);
}

/** The names that a pattern or a list of parameters declares. */
export function declaredNames(pattern: SyntaxNode | undefined): string[] {
  const isAside = (node: SyntaxNode): boolean =>
    node !== pattern && (node.field === 'type' || ['member', 'index'].includes(node.kind));
  if (!pattern || ['member', 'index'].includes(pattern.kind)) return [];
  const nodes = [...pattern.walk(isAside)];
  return nodes.filter((node) => node.kind === 'name' && !isAside(node)).map(({ text }) => text);
}

export function parametersOf(node: SyntaxNode): string[] {
  const names = declaredNames(node.child('parameters', 'parameter'));
  return names.filter((name) => !['self', 'cls', 'this'].includes(name));
}

/** The code without layout, comments, quotes and optional punctuation. */
export function shapeOf(outer: SyntaxNode | undefined): string {
  const parts: string[] = [];
  for (const node of outer?.walk(({ kind }) => kind === 'string') ?? []) {
    if (node.kind === 'string') parts.push(stringOf(node));
    else if (node.children.length === 0) parts.push(node.text.replace(/\s+/g, ''));
    else if (['binary', 'unary', 'return', 'throw'].includes(node.kind)) {
      parts.push(node.tokens[0] ?? '');
    }
  }
  return parts.join(' ');
}
