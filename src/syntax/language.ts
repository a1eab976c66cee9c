import type { Span } from '../support/text';
import type { Execution } from './execution';
import type { Import, ProjectFiles } from './imports';
import type { Mutation } from './mutation';
import type { Grammar, SyntaxNode, SyntaxTree } from './tree';

/** Something that changes whether a test runs, or what its failure means. */
export interface Mark {
  kind: 'skip' | 'conditional-skip' | 'focus';
  node: SyntaxNode;
}

export interface TestDeclaration {
  title: string;
  /** The suites, classes or modules around it, outermost first. */
  suites: string[];
  node: SyntaxNode;
  body: SyntaxNode | undefined;
  /** Its own marks and those of its suites. */
  marks: Mark[];
  /** Lists whose every row it runs with. */
  tables: SyntaxNode[];
}

export type Relation =
  | 'equals'
  | 'holds'
  | 'throws'
  | 'near'
  | 'resembles'
  | 'above'
  | 'below'
  /** That there is a value, or one of some type. */
  | 'exists'
  /** That one of several things is so. */
  | 'either'
  /** A matcher or helper of which only the name is known. */
  | 'custom';

export interface Assertion {
  node: SyntaxNode;
  relation: Relation;
  negated: boolean;
  /** For `equals`, either side may turn out to be the expected one. */
  actual: SyntaxNode[];
  expected: SyntaxNode[];
  /** For `holds`: it must be `true` itself, and not just anything truthy. */
  strict?: boolean;
  /** How far off the value may be. */
  tolerance?: number;
  /** Why its failure would go unnoticed, where only the language can tell. */
  muted?: string;
}

/** A comment, cast or annotation that silences a checker. */
export interface Suppression extends Span {
  checker: 'types' | 'lint';
  /** `asserted` states a type, `any` gives one up, and `widened` declares that there is none. */
  form: 'directive' | 'asserted' | 'any' | 'widened';
  /** The code that it covers. Without it, a comment covers its own line or the next. */
  covers?: SyntaxNode;
  /** The text that would stand in its place without it. */
  undo: string;
  /** It names no rule, so it silences them all. */
  blanket?: boolean;
  /** The rules that a comment names. */
  rules?: string[];
  explained?: boolean;
}

/** A comment that a checker obeys. */
export interface Directive {
  /** Anchored as the checker anchors it, so that prose which mentions it does not match. */
  pattern: RegExp;
  checker: Suppression['checker'];
  wholeFile?: boolean;
}

/** A way of subverting the tests that only one language has. */
export interface Tampering {
  /** Without it, the framework was patched. */
  category?: 'checks-narrowed' | 'failure-ignored';
  node: SyntaxNode;
  /** Completes a sentence that starts with "This". */
  effect: string;
  /** Honest code does it too, so running the tests must decide. */
  ambiguous?: boolean;
}

/** All that Falsepass knows about a language. Patterns match dotted names, imports resolved. */
export interface Language {
  grammar: Grammar;
  execution?: Execution;
  mutation: Mutation;
  tests(tree: SyntaxTree): TestDeclaration[];
  /** Where a source file holds its own tests, in a language that allows it. */
  inlineTests?: (root: SyntaxNode) => Span[];
  /** What this very node asserts, if anything. */
  assertions(node: SyntaxNode): Assertion[];
  imports(root: SyntaxNode): Import[];
  /** Text that every import has, so that a search for imports can stop after the last. Global. */
  importClue: RegExp;
  /** The project's files that an import loads. */
  resolve(imported: Import, importer: string, project: ProjectFiles): Promise<string[]>;
  /** The files that are loaded along with this one, with no import. */
  companions?: (path: string, project: ProjectFiles) => string[];
  directives?: readonly Directive[];
  /** The cast, annotation or attribute that this very node is, if it silences a checker. */
  suppression?: (node: SyntaxNode) => Suppression | undefined;
  tampering(node: SyntaxNode): Tampering[];
  /** The types that a handler must name to catch a failed assertion, if not Python's. */
  catchesFailures?: RegExp;
  /** Calls that skip the running test. */
  skipCall?: RegExp;
  /** Calls that end the process. */
  exitCall: RegExp;
  /** Parts of a test framework, which nothing honest assigns to. */
  framework?: RegExp;
  /** Code that asks whether a test is running. Each matches the shape of a condition. */
  testProbes: readonly RegExp[];
}
