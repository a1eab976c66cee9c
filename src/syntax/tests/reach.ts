import { memoize } from '../../support/memoize';
import {
  argumentsOf,
  calledName,
  iterableOf,
  lastName,
  statementsOf,
  truthOf,
  unwrap,
} from '../read';
import type { SourceFile } from '../source-file';
import type { SyntaxNode } from '../tree';

/** Whether a place in a test runs, and whether a failure there would be noticed. */
export interface Reach {
  /** Why it cannot fail the test. */
  muted?: string;
  /** It runs only if some condition holds. */
  conditional: boolean;
}

/** Looks at everything between the node and the body that holds it. */
export function reachOf(node: SyntaxNode, body: SyntaxNode, source: SourceFile): Reach {
  let conditional = false;
  for (let inner = node; inner !== body && inner.parent; inner = inner.parent) {
    const step = reachInParent(inner, inner.parent, source);
    if (step.muted) return step;
    conditional ||= step.conditional;
  }
  return { conditional };
}

const always: Reach = { conditional: false };
const muted = (why: string): Reach => ({ muted: why, conditional: false });

function reachInParent(inner: SyntaxNode, outer: SyntaxNode, source: SourceFile): Reach {
  const isBody = inner.field === 'body';
  if (outer.kind === 'if' && ['consequence', 'alternative'].includes(inner.field ?? '')) {
    const truth = truthOf(outer.child('condition'));
    if (truth === undefined) return { conditional: true };
    return truth === (inner.field === 'consequence') ? always : muted('its branch never runs');
  }
  if (outer.kind === 'loop' && isBody) {
    const over = iterableOf(outer);
    const list = over && unwrap(over);
    const isEmpty = list?.kind === 'list' && list.children.length === 0;
    const isNever = isEmpty || truthOf(outer.child('condition')) === false;
    return isNever ? muted('its loop never runs') : always;
  }
  if (outer.kind === 'try' && isBody && outer.children.some((c) => swallows(c, source))) {
    return muted('its failure is caught and dropped');
  }
  if (isBody && !outer.first?.contains(inner) && isSuppressing(outer)) {
    return muted('its failure is suppressed');
  }
  if (outer.kind === 'call') return reachInCall(inner, outer, source);
  return outer.kind === 'block' ? reachInBlock(inner, outer, source) : always;
}

function isSuppressing(statement: SyntaxNode): boolean {
  const calls = statement.type === 'with_statement' ? (statement.first?.all('call') ?? []) : [];
  return calls.some((call) => {
    const isCatcher = /^(?:suppress|raises|assertRaises)$/.test(lastName(call));
    return isCatcher && argumentsOf(call).some(({ text }) => catchesFailures.test(text));
  });
}

const catchesFailures = /\b(?:AssertionError|Exception|BaseException)\b/;

function swallows(handler: SyntaxNode, source: SourceFile): boolean {
  if (handler.kind !== 'catch') return false;
  const caught = handler.child('value');
  const types = source.language.catchesFailures ?? catchesFailures;
  return (!caught || types.test(caught.text)) && !passesOn(handler, source);
}

/** Whether a handler can still fail the test. */
function passesOn(handler: SyntaxNode, source: SourceFile): boolean {
  return [...handler.walk()].some(
    (node) =>
      node.kind === 'throw' ||
      /^(?:fail|done|reject|unreachable)$/.test(calledName(node)) ||
      source.language.assertions(node).length > 0,
  );
}

function reachInCall(inner: SyntaxNode, call: SyntaxNode, source: SourceFile): Reach {
  if (inner !== call.first || lastName(call) !== 'catch') return always;
  const [handler] = argumentsOf(call);
  const isDropped = handler?.kind === 'function' && !passesOn(handler, source);
  return isDropped ? muted('its failure is caught and dropped') : always;
}

function reachInBlock(inner: SyntaxNode, block: SyntaxNode, source: SourceFile): Reach {
  const exits = exitsOf(block, source);
  if (exits.certain <= inner.start) return muted('the test returns before it');
  return { conditional: exits.possible <= inner.start };
}

/** Where the first statement ends that surely leaves the block, and the first that may. */
const exitsOf = memoize((block: SyntaxNode, source: SourceFile) => {
  const leaves = (node: SyntaxNode): boolean =>
    node.kind === 'return' || /^continue_/.test(node.type) || source.isExit(node);
  const exits = { certain: Infinity, possible: Infinity };
  for (const statement of block.children.map(unwrap)) {
    // A guard that fails the test before it returns hides nothing.
    const isGuard = statement.kind === 'if' && source.language.assertions(statement).length === 0;
    const mayLeave = isGuard && statementsOf(statement.child('consequence')).some(leaves);
    if (leaves(statement) || (mayLeave && truthOf(statement.child('condition')))) {
      return { ...exits, certain: statement.end };
    }
    if (mayLeave) exits.possible = Math.min(exits.possible, statement.end);
  }
  return exits;
});
