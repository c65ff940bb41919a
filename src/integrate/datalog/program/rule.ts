// Rules as the engine takes them: every name is known, every argument in position, every variable bound.
import { isWildcard, variablesOf, type Atom, type Clause, type Comparison } from './ast.js';
import type { Span, Term, Variable } from './ast.js';

export interface BuiltIn extends Span {
  readonly kind: 'built-in';
  readonly name: string;
  readonly inputs: readonly Term[];
  /** What it binds, if it is more than a test. */
  readonly output?: Term;
  readonly negated: boolean;
}

/** An equation whose variable nothing else binds. */
export interface Assignment extends Span {
  readonly kind: 'assignment';
  readonly variable: Variable;
  readonly value: Term;
}

export type Literal = Atom | Comparison | BuiltIn | Assignment;

export interface Rule extends Omit<Clause, 'body'> {
  readonly body: readonly Literal[];
}

/** A table, a view, or a table that rules add to. */
export interface Definition {
  readonly name: string;
  readonly columns: readonly string[];
  readonly rules: Rule[];
}

const named = (terms: readonly Term[]): Variable[] => variablesOf(terms).filter((term) => !isWildcard(term));

/** The variables that must be bound before the literal is tried. */
export function needsOf(literal: Literal): Variable[] {
  switch (literal.kind) {
    case 'atom':
      return literal.negated ? named(literal.args) : [];
    case 'comparison':
      return variablesOf([literal.left, literal.right]);
    case 'assignment':
      return variablesOf([literal.value]);
    case 'built-in':
      return [...variablesOf(literal.inputs), ...named(literal.negated && literal.output ? [literal.output] : [])];
  }
}

/** The variables that are bound once the literal holds. */
export function bindsOf(literal: Literal): Variable[] {
  if (literal.kind === 'assignment') return [literal.variable];
  if (literal.kind === 'comparison' || literal.negated) return [];
  return named(literal.kind === 'atom' ? literal.args : literal.output ? [literal.output] : []);
}

export function atomsOf({ body }: Rule | Clause): Atom[] {
  return (body as readonly Literal[]).filter((literal) => literal.kind === 'atom');
}

/** Whether the literal is met by a row of a relation. */
export function readsRow(literal: Literal): literal is Atom {
  return literal.kind === 'atom' && !literal.negated;
}
