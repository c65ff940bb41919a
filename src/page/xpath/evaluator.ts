import { suggest } from '../../syntax/suggest.js';
import { perTree, type Tree } from '../tree.js';
import { compileNodeTest, walkFromAll, walkOf } from './axes.js';
import { BUILT_INS, type BuiltIn, type Focus } from './functions.js';
import type { Comparison, Expression, LocationStep } from './parser.js';
import { asBoolean, asNodes, asNumber, compare, inDocumentOrder, XPathFault, type Item, type Value } from './values.js';

/** One evaluation of a whole expression. */
export interface Run {
  readonly tree: Tree;
  readonly variable: (name: string) => Value;
  /** What each part of the expression has worked out so far, by a key that holds all it depends on. */
  readonly memory: Map<object, Map<number | string, Value>>;
}

type Evaluate = (focus: Focus, run: Run) => Value;
type Predicate = (item: Item, position: number, size: number, run: Run) => boolean;
type Select = (items: Item[], run: Run) => Item[];
type Path = Extract<Expression, { kind: 'path' }>;

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  div: (a, b) => a / b,
  mod: (a, b) => a % b,
};

/** The parts of an expression that are evaluated in its own context, as predicates are not. */
function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'call':
      return expression.args;
    case 'negation':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'filter':
      return [expression.nodes];
    case 'path':
      return typeof expression.from === 'string' ? [] : [expression.from];
    default:
      return [];
  }
}

function readsPosition(expression: Expression): boolean {
  const isRead = expression.kind === 'call' && (expression.name === 'position' || expression.name === 'last');
  return isRead || operandsOf(expression).some(readsPosition);
}

function remembered<T extends Value>(run: Run, part: object, key: number | string, compute: () => T): T {
  let known = run.memory.get(part);
  if (!known) run.memory.set(part, (known = new Map()));
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as T;
}

function filterBy(predicates: readonly Predicate[], items: Item[], run: Run): Item[] {
  return predicates.reduce(
    (kept, holds) => kept.filter((item, index) => holds(item, index + 1, kept.length, run)),
    items,
  );
}

/**
 * Compiles expressions to closures. Evaluation takes polynomial time because each step removes duplicates before
 * the next, and a predicate inside another is evaluated once for each context.
 */
export class Compiler {
  private readonly functions: ReadonlyMap<string, BuiltIn>;
  private predicateDepth = 0;
  /** Counts the variables and caller's functions met so far, whose values can differ from run to run. */
  private outsideReads = 0;

  constructor(extraFunctions: Iterable<[string, BuiltIn]>) {
    this.functions = new Map([...BUILT_INS, ...extraFunctions]);
  }

  compile(expression: Expression): Evaluate {
    switch (expression.kind) {
      case 'literal':
        return () => expression.value;
      case 'variable':
        this.outsideReads++;
        return (_, run) => run.variable(expression.name);
      case 'call':
        return this.call(expression.name, expression.args);
      case 'negation': {
        const operand = this.compile(expression.operand);
        return (focus, run) => -asNumber(run.tree, operand(focus, run));
      }
      case 'binary':
        return this.binary(expression);
      case 'filter': {
        const nodes = this.compile(expression.nodes);
        const predicates = expression.predicates.map((predicate) => this.predicate(predicate));
        return (focus, run) => filterBy(predicates, asNodes(nodes(focus, run)), run);
      }
      case 'path':
        return this.path(expression, Infinity);
    }
  }

  /** Compiles an expression of which only the truth matters, so that a path can stop at its first node. */
  private condition(expression: Expression): Evaluate {
    return expression.kind === 'path' ? this.path(expression, 1) : this.compile(expression);
  }

  private call(name: string, written: readonly Expression[]): Evaluate {
    const known = this.functions.get(name);
    if (!known) throw new XPathFault(`there is no function ${name}()`, suggest(name, this.functions.keys()));
    const [fewest, most] = known.arity;
    if (written.length < fewest || written.length > most) {
      const wanted = fewest === most ? fewest : most === Infinity ? `${fewest} or more` : `${fewest} or ${most}`;
      throw new XPathFault(`${name}() is given ${written.length} arguments`, `Give it ${wanted}`);
    }
    if (known !== BUILT_INS.get(name)) this.outsideReads++;
    const args = written.map((arg) => (name === 'not' || name === 'boolean' ? this.condition(arg) : this.compile(arg)));
    return (focus, run) =>
      known.call(
        args.map((arg) => arg(focus, run)),
        focus,
      );
  }

  private binary({ operator, ...sides }: Extract<Expression, { kind: 'binary' }>): Evaluate {
    if (operator === 'or' || operator === 'and') {
      const [left, right] = [this.condition(sides.left), this.condition(sides.right)];
      const decisive = operator === 'or';
      return (focus, run) => (asBoolean(left(focus, run)) === decisive ? decisive : asBoolean(right(focus, run)));
    }
    const [left, right] = [this.compile(sides.left), this.compile(sides.right)];
    if (operator === '|')
      return (focus, run) => inDocumentOrder(asNodes(left(focus, run)).concat(asNodes(right(focus, run))));
    const calculate = ARITHMETIC[operator];
    if (calculate)
      return (focus, run) => calculate(asNumber(run.tree, left(focus, run)), asNumber(run.tree, right(focus, run)));
    return (focus, run) => compare(run.tree, operator as Comparison, left(focus, run), right(focus, run));
  }

  private isPositional(predicate: Expression): boolean {
    const mayBeNumber =
      predicate.kind === 'variable' ||
      predicate.kind === 'negation' ||
      (predicate.kind === 'literal' && typeof predicate.value === 'number') ||
      (predicate.kind === 'binary' && predicate.operator in ARITHMETIC) ||
      (predicate.kind === 'call' && this.functions.get(predicate.name)?.isNumeric === true);
    return mayBeNumber || readsPosition(predicate);
  }

  private predicate(expression: Expression): Predicate {
    const isNested = this.predicateDepth++ > 0;
    const evaluate = this.condition(expression);
    this.predicateDepth--;
    const dependsOnPosition = readsPosition(expression);
    return (item, position, size, run) => {
      const compute = (): Value => evaluate({ tree: run.tree, item, position, size }, run);
      const value = isNested
        ? remembered(run, expression, dependsOnPosition ? `${item} ${position} ${size}` : item, compute)
        : compute();
      return typeof value === 'number' ? value === position : asBoolean(value);
    };
  }

  /** `enough` nodes end the last step's search. */
  private path(path: Path, enough: number): Evaluate {
    const readsBefore = this.outsideReads;
    const steps = this.shortened(path.steps).map((step, index, all) =>
      this.step(step, index === all.length - 1 ? enough : Infinity),
    );
    const follow: Select = (items, run) => steps.reduce((reached, step) => step(reached, run), items);
    if (path.from === 'context') return ({ item }, run) => follow([item], run);
    if (path.from !== 'root') {
      const start = this.compile(path.from);
      return (focus, run) => follow(asNodes(start(focus, run)), run);
    }
    if (this.outsideReads > readsBefore) return (_, run) => remembered(run, path, 0, () => follow([0], run));
    const resultOf = perTree((): { items?: Item[] } => ({}));
    return (_, run) => (resultOf(run.tree).items ??= follow([0], run));
  }

  /** Rewrites `//name` to `descendant::name` where no predicate could tell them apart. */
  private shortened(steps: readonly LocationStep[]): LocationStep[] {
    const result: LocationStep[] = [];
    for (const step of steps) {
      const last = result.at(-1);
      const followsSlashes =
        last?.axis === 'descendant-or-self' && last.test.kind === 'node' && last.predicates.length === 0;
      if (
        followsSlashes &&
        step.axis === 'child' &&
        !step.predicates.some((predicate) => this.isPositional(predicate))
      ) {
        result[result.length - 1] = { ...step, axis: 'descendant' };
      } else result.push(step);
    }
    return result;
  }

  private step({ axis, test, predicates: written }: LocationStep, enough: number): Select {
    const walk = walkOf(axis, test);
    const testOf = compileNodeTest(axis, test);
    const firstPositional = written.findIndex((predicate) => this.isPositional(predicate));
    const plain = written.map((predicate) => this.predicate(predicate));
    const positional = firstPositional < 0 ? [] : plain.splice(firstPositional);
    const index = written[firstPositional];
    // With `[3]`, the walk ends at the third node that passes the predicates before it.
    const limit = !index ? enough : index.kind === 'literal' ? Number(index.value) : Infinity;

    const collect = (items: Item[], run: Run): Item[] => {
      const passes = testOf(run.tree);
      const found: Item[] = [];
      walkFromAll(axis, walk, run.tree, items, (item) => {
        if (passes(item) && plain.every((holds) => holds(item, 0, 0, run))) found.push(item);
        return found.length < limit;
      });
      return found;
    };
    const order = axis === 'attribute' ? (items: Item[]) => items : inDocumentOrder;
    if (!index) return (items, run) => order(collect(items, run));
    return (items, run) => {
      const found = new Set<Item>();
      for (const start of items) for (const item of filterBy(positional, collect([start], run), run)) found.add(item);
      return order([...found]);
    };
  }
}
