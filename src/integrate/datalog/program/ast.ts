import type { Source } from '../../../syntax/source.js';
import type { Comparator } from '../../../values/comparators.js';

const AGGREGATES = ['count', 'sum', 'min', 'max', 'avg'] as const;
export type AggregateName = (typeof AGGREGATES)[number];

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Variable extends Span {
  readonly kind: 'variable';
  readonly name: string;
}

export interface Constant extends Span {
  readonly kind: 'constant';
  readonly value: string | number | boolean;
}

/** A function, an aggregate, or an operator under its sign. */
export interface Call extends Span {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Argument[];
}

export type Term = Variable | Constant | Call;
/** A term, after the name of its column if one is written. */
export type Argument = Term & { readonly label?: string };

export interface Atom extends Span {
  readonly kind: 'atom';
  readonly name: string;
  readonly args: readonly Argument[];
  readonly negated: boolean;
}

export interface Comparison extends Span {
  readonly kind: 'comparison';
  readonly comparator: Comparator;
  readonly left: Term;
  readonly right: Term;
}

export interface Clause extends Span {
  readonly head: Call;
  readonly body: readonly (Atom | Comparison)[];
}

export interface Program {
  readonly source: Source;
  readonly clauses: readonly Clause[];
}

export function isWildcard(term: Term): boolean {
  return term.kind === 'variable' && term.name === '_';
}

export function isAggregate(term: Term): term is Call & { name: AggregateName } {
  return term.kind === 'call' && AGGREGATES.includes(term.name as AggregateName);
}

export function variablesOf(terms: readonly Term[]): Variable[] {
  return terms.flatMap((term) =>
    term.kind === 'call' ? variablesOf(term.args) : term.kind === 'variable' ? term : [],
  );
}
