import type { Continuation, RequestTemplate } from '../../../fetch/request.js';
import type { ColumnType, Value } from '../../../records/record.js';
import type { Source } from '../../../syntax/source.js';
import type { Comparator } from '../../../values/comparators.js';

/** Offsets in the program's text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A name, a string or a bare value, with its place. */
export interface Word extends Span {
  readonly text: string;
}

/** A capitalised name, or `_`. */
export type Variable = Word;

export const ANONYMOUS = '_';
export const DOCUMENT = 'document';

export type PathStep = Span &
  (
    | { readonly kind: 'levels' }
    | { readonly kind: 'content' }
    | { readonly kind: 'css' | 'xpath'; readonly query: Word }
    /** With no names, any element. */
    | { readonly kind: 'element'; readonly names: readonly string[] }
  );

export interface AttributeTest extends Span {
  readonly name: string;
  readonly value: Word;
  readonly mode: 'exact' | 'substr' | 'regvar';
}

/** The paper's element path definition. */
export interface ElementPath {
  readonly kind: 'element';
  readonly steps: readonly PathStep[];
  readonly attributes: readonly AttributeTest[];
}

/** What a condition looks for. */
export type Context = ElementPath | { readonly kind: 'text'; readonly regex: Word };

export type ExtractionAtom = Span & { readonly from: Variable; readonly to: Variable } & (
    | { readonly kind: 'subelem'; readonly path: ElementPath }
    | { readonly kind: 'subsq'; readonly path: ElementPath; readonly first: ElementPath; readonly last?: ElementPath }
    | { readonly kind: 'subtext'; readonly regex: Word }
    | { readonly kind: 'subatt'; readonly attribute: Word }
    | { readonly kind: 'subjson'; readonly path?: ElementPath; readonly after?: string }
    | { readonly kind: 'maincontent' }
    | { readonly kind: 'address' }
    | { readonly kind: 'getDocument'; readonly request?: RequestTemplate | Continuation }
    | { readonly kind: 'submit'; readonly values: Readonly<Record<string, string>> }
  );

export type Term = Word & { readonly isVariable: boolean };

export interface ContextCondition extends Span {
  readonly kind: 'context';
  readonly side: 'before' | 'after';
  readonly negated: boolean;
  readonly within: Variable;
  readonly target: Variable;
  readonly context: Context;
  readonly min: number;
  readonly max: number;
  readonly found?: Variable;
  readonly distance?: Variable;
}

export interface ContainsCondition extends Span {
  readonly kind: 'contains';
  readonly negated: boolean;
  readonly target: Variable;
  readonly context: Context;
  readonly found?: Variable;
}

/** A tree test, a concept or a pattern reference: the name decides. */
export interface PredicateCondition extends Span {
  readonly kind: 'predicate';
  readonly negated: boolean;
  readonly name: Word;
  readonly variables: readonly Variable[];
}

export interface LabelCondition extends Span {
  readonly kind: 'labelled';
  readonly negated: boolean;
  readonly target: Variable;
  readonly regex: Word;
}

export interface Comparison extends Span {
  readonly kind: 'comparison';
  readonly operator: Comparator;
  readonly left: Term;
  readonly right: Term;
}

export type Condition = ContextCondition | ContainsCondition | PredicateCondition | LabelCondition | Comparison;

export interface PatternAtom extends Span {
  readonly pattern: Word;
  readonly parent: Variable;
  readonly instance: Variable;
}

export interface Rule extends Span {
  readonly head: PatternAtom;
  readonly parent: PatternAtom;
  /** The address in `document("…", S)`. */
  readonly startAddress?: Word;
  /** Absent in a specialisation. */
  readonly extraction?: ExtractionAtom;
  readonly conditions: readonly Condition[];
  readonly range?: Span & { readonly from: number; readonly to: number };
}

export interface FieldOptions {
  readonly type?: Exclude<ColumnType, 'boolean'>;
  readonly count?: 'one' | 'many';
  readonly required?: boolean;
  readonly fallback?: boolean;
  readonly locale?: string;
  readonly scale?: number;
  readonly default?: string;
  readonly replacements?: readonly (readonly [RegExp, string])[];
  readonly join?: string;
  /** The tests that its value must pass for the record to stay. */
  readonly keep?: readonly { readonly operator: Comparator; readonly value: string }[];
  /** Each label inside a match is a field, in place of the pattern itself. */
  readonly labels?: boolean;
}

export type ConceptDefinition =
  | { readonly kind: 'regex'; readonly regex: RegExp }
  | { readonly kind: 'words'; readonly words: readonly string[] }
  | { readonly kind: 'ontology'; readonly file: Word; readonly term: Word };

export type Directive = Span &
  (
    | { readonly kind: 'record'; readonly name: Word }
    | { readonly kind: 'thread'; readonly name: Word }
    | { readonly kind: 'hide'; readonly names: readonly Word[] }
    | { readonly kind: 'key'; readonly names: readonly Word[] }
    | { readonly kind: 'label'; readonly name: Word; readonly label: Word }
    | { readonly kind: 'field'; readonly name: Word; readonly label?: Word; readonly options: FieldOptions }
    | { readonly kind: 'param'; readonly name: Word; readonly default?: string }
    | { readonly kind: 'version'; readonly version: number }
    | { readonly kind: 'request'; readonly request: RequestTemplate }
    | { readonly kind: 'also'; readonly addresses: readonly Word[] }
    | { readonly kind: 'encoding'; readonly name: Word }
    | { readonly kind: 'browser'; readonly value: Value }
    | { readonly kind: 'fingerprint'; readonly value: Value }
    | { readonly kind: 'concept'; readonly name: Word; readonly definition: ConceptDefinition }
    | { readonly kind: 'meta'; readonly name: Word; readonly value: Value }
  );

export interface Program {
  readonly source: Source;
  readonly rules: readonly Rule[];
  readonly directives: readonly Directive[];
}

export function directivesOf<Kind extends Directive['kind']>(
  { directives }: Program,
  kind: Kind,
): Extract<Directive, { kind: Kind }>[] {
  return directives.filter((directive): directive is Extract<Directive, { kind: Kind }> => directive.kind === kind);
}
