import { HOLDS, isOrdering } from '../../../values/comparators.js';
import { isWildcard, type Atom, type Term } from '../program/ast.js';
import { bindsOf, type BuiltIn, type Literal, type Rule } from '../program/rule.js';
import { BUILT_INS } from './built-ins.js';
import type { Binding, Context } from './context.js';
import { FUNCTIONS, watchfulOrder } from './functions.js';
import { planOf } from './plan.js';
import { NO_ROW } from './relation.js';
import { compareData, type Datum, type Id } from './symbols.js';

/** Tries one literal, and calls the next step for each way in which it holds. */
type Step = () => void;

/** The rows of a relation that an atom may read. */
export interface RowRange {
  from: number;
  to: number;
}

/** A rule's body compiled to nested loops, one closure for each literal, over the slots of its variables. */
export class Join {
  readonly variables: readonly string[];
  private readonly rule: Rule;
  private readonly context: Context;
  private readonly values: Int32Array;
  private readonly rows: Int32Array;

  constructor(rule: Rule, context: Context) {
    this.rule = rule;
    this.context = context;
    this.variables = [...new Set(rule.body.flatMap(bindsOf).map(({ name }) => name))];
    this.values = new Int32Array(this.variables.length);
    this.rows = new Int32Array(rule.body.length);
  }

  /** `found` is called for each binding. `ranges` limits the atoms at some positions, and `first` is read first. */
  compile(found: Step, ranges: ReadonlyMap<number, RowRange>, first?: number): Step {
    const bound = new Set<string>();
    const plan = planOf(this.rule.body, first).map((position) => {
      const known = new Set(bound);
      for (const { name } of bindsOf(this.rule.body[position]!)) bound.add(name);
      return { position, known };
    });
    return plan.reduceRight((next: Step, { position, known }) => {
      const literal = this.rule.body[position]!;
      if (literal.kind !== 'atom') return this.condition(literal, known, next);
      if (literal.negated) return this.absence(literal, next);
      return this.scan(literal, position, known, ranges.get(position) ?? { from: 0, to: Infinity }, next);
    }, found);
  }

  /** A copy of the binding that was just found. */
  binding(): Binding {
    return { rows: Array.from(this.rows), values: Array.from(this.values) };
  }

  datumOf(term: Term): () => Datum {
    const { symbols } = this.context;
    if (term.kind !== 'call') {
      const id = this.idOf(term);
      return () => symbols.datum(id());
    }
    const { apply } = FUNCTIONS.get(term.name)!;
    const args = this.dataOf(term.args);
    const site = this.context.siteAt(term);
    return () => apply(args(), site);
  }

  idOf(term: Term): () => Id {
    const { context, rule, values } = this;
    if (term.kind === 'variable') {
      const slot = this.variables.indexOf(term.name);
      return () => values[slot]!;
    }
    if (term.kind === 'constant') {
      const id = context.symbols.idOf(term.value);
      return () => id;
    }
    const datum = this.datumOf(term);
    return () => context.keep(datum(), rule);
  }

  /** Gives the terms' ids, always in the same array. */
  tupleOf(terms: readonly Term[]): () => Int32Array {
    const ids = terms.map((term) => this.idOf(term));
    const tuple = new Int32Array(terms.length);
    return () => {
      for (let index = 0; index < ids.length; index++) tuple[index] = ids[index]!();
      return tuple;
    };
  }

  private dataOf(terms: readonly Term[]): () => Datum[] {
    const data = terms.map((term) => this.datumOf(term));
    return () => data.map((datum) => datum());
  }

  private scan({ name, args }: Atom, position: number, known: Set<string>, range: RowRange, next: Step): Step {
    const { values, rows } = this;
    const relation = this.context.relations.get(name)!;
    const keyColumns: number[] = [];
    const fresh: { column: number; slot: number; repeats: boolean }[] = [];
    for (const [column, arg] of args.entries()) {
      if (arg.kind !== 'variable' || known.has(arg.name)) keyColumns.push(column);
      else if (!isWildcard(arg)) {
        const slot = this.variables.indexOf(arg.name);
        fresh.push({ column, slot, repeats: fresh.some((other) => other.slot === slot) });
      }
    }
    const visit = (row: number): void => {
      const { cells, width } = relation;
      for (const { column, slot, repeats } of fresh) {
        const id = cells[row * width + column]!;
        if (repeats && values[slot] !== id) return;
        values[slot] = id;
      }
      rows[position] = row;
      next();
    };

    if (keyColumns.length === 0) {
      return () => {
        for (let row = range.from, to = Math.min(range.to, relation.size); row < to; row++) visit(row);
      };
    }
    const index = relation.indexOn(keyColumns);
    const keyOf = this.tupleOf(keyColumns.map((column) => args[column]!));
    return () => {
      const key = keyOf();
      for (let row = index.first(key); row >= range.from; row = index.next(row, key)) if (row < range.to) visit(row);
    };
  }

  private absence({ name, args }: Atom, next: Step): Step {
    const columns = [...args.keys()].filter((column) => !isWildcard(args[column]!));
    const index = this.context.relations.get(name)!.indexOn(columns);
    const keyOf = this.tupleOf(columns.map((column) => args[column]!));
    return () => {
      if (index.first(keyOf()) === NO_ROW) next();
    };
  }

  private condition(literal: Exclude<Literal, Atom>, known: Set<string>, next: Step): Step {
    if (literal.kind === 'built-in') return this.builtIn(literal, known, next);
    if (literal.kind === 'assignment') {
      const [value, unify] = [this.idOf(literal.value), this.unifier(literal.variable, known)];
      return () => {
        if (unify(value())) next();
      };
    }
    const [left, right, holds] = [this.datumOf(literal.left), this.datumOf(literal.right), HOLDS[literal.comparator]];
    const compare = isOrdering(literal.comparator) ? watchfulOrder(this.context.siteAt(literal)) : compareData;
    return () => {
      if (holds(compare(left(), right()))) next();
    };
  }

  private builtIn(literal: BuiltIn, known: Set<string>, next: Step): Step {
    const { context, rule } = this;
    const { name, output, negated } = literal;
    const solve = BUILT_INS.get(name)!.solverAt(context.siteAt(literal));
    const inputs = this.dataOf(literal.inputs);
    if (!output || isWildcard(output)) {
      return () => {
        const holds = solve(inputs()).length > 0;
        if (holds !== negated) next();
      };
    }
    const unify = this.unifier(output, known);
    return () => {
      const results = new Set(solve(inputs()).map((value) => context.keep(value, rule)));
      if (!negated) results.forEach((id) => unify(id) && next());
      else if (![...results].some(unify)) next();
    };
  }

  /** Binds the term to an id if it is an unbound variable, and else tells whether it has that id. */
  private unifier(term: Term, known: Set<string>): (id: Id) => boolean {
    if (term.kind !== 'variable' || known.has(term.name)) {
      const own = this.idOf(term);
      return (id) => own() === id;
    }
    const slot = this.variables.indexOf(term.name);
    return (id) => {
      this.values[slot] = id;
      return true;
    };
  }
}
