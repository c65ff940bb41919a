import type { Comparator } from '../../values/comparators.js';

export interface Variable {
  readonly kind: 'variable';
  /** With its `$`. */
  readonly name: string;
  readonly start: number;
}

export interface Text {
  readonly kind: 'text';
  readonly text: string;
  readonly start: number;
}

export type Operand = Variable | Text;

export interface AttributeTerm {
  readonly name: string;
  readonly value: Operand;
}

/** A regular expression over tag names. A variable takes any one tag and binds its name. */
export type Path =
  | Variable
  | { readonly kind: 'tag'; readonly name: string }
  | { readonly kind: 'any-levels' }
  | { readonly kind: 'repeat'; readonly part: Path }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly Path[] };

export interface Pattern {
  readonly kind: 'pattern';
  readonly path: Path;
  readonly attributes: readonly AttributeTerm[];
  readonly children: readonly (Pattern | Operand)[];
  readonly elementAs: readonly Variable[];
  readonly contentAs: readonly Variable[];
  readonly start: number;
}

export interface Search {
  readonly kind: 'search';
  readonly pattern: Pattern;
  /** The name of a document, or a variable whose content is searched. */
  readonly within: Operand;
}

export interface Comparison {
  readonly kind: 'comparison';
  readonly comparator: Comparator;
  readonly left: Operand;
  readonly right: Operand;
}

export type Condition = Search | Comparison;

export interface Template {
  readonly kind: 'template';
  readonly tag: Operand;
  /** Elements with the same function and arguments merge. */
  readonly skolem?: { readonly name: string; readonly args: readonly Variable[] };
  readonly attributes: readonly AttributeTerm[];
  readonly children: readonly Item[];
}

export type Item = Template | Operand | Query;

export interface Query {
  readonly kind: 'query';
  readonly conditions: readonly Condition[];
  readonly order: readonly { readonly variable: Variable; readonly descending: boolean }[];
  readonly items: readonly Item[];
}
