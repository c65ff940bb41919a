// Core XPath to TMNF. Each subexpression is translated once: the main path forwards, and tests backwards.
import type { Expression, NodeTest, LocationStep } from '../../page/xpath/parser.js';
import { UsageError, type Place } from '../../syntax/problem.js';
import { along, INVERSE, onlyAlong, type TreeAxis } from './axes.js';
import { LABEL_PREFIX, type Predicate, type Tmnf } from './tmnf.js';

/** The nodes that a query selects from the root. */
export function translateXPath(tmnf: Tmnf, query: Expression, at: () => Place): Predicate {
  const root = tmnf.builtIn('root');

  function outside(what: string): UsageError {
    const remedy = 'Keep to axes, names, text(), node(), and, or and not(), or use xpath("…") in an Elog wrapper';
    return new UsageError({ code: 'not-core-xpath', at: at(), cause: `Core XPath has no ${what}`, remedy });
  }

  function axisOf({ axis }: LocationStep): TreeAxis {
    if (axis === 'attribute' || axis === 'namespace') throw outside(`${axis} axis`);
    return axis;
  }

  function nodeTest(test: NodeTest, negated: boolean): Predicate {
    if (test.kind === 'node') return negated ? tmnf.nowhere() : tmnf.everywhere();
    if (test.kind === 'text') return tmnf.builtIn('text', negated);
    if (test.kind !== 'name' || test.name.endsWith(':*')) throw outside('comments, instructions or prefix:*');
    if (test.name !== '*') return tmnf.builtIn(LABEL_PREFIX + test.name, negated);
    return negated ? tmnf.or(tmnf.builtIn('text'), root) : tmnf.element();
  }

  function filtersOf({ test, predicates }: LocationStep, negated: boolean): Predicate[] {
    return [nodeTest(test, negated), ...predicates.map((predicate) => holds(predicate, negated))];
  }

  /** Where a test holds, or with `negated` where it fails. */
  function holds(test: Expression, negated: boolean): Predicate {
    if (test.kind === 'call' && test.name === 'not' && test.args.length === 1) return holds(test.args[0]!, !negated);
    if (test.kind === 'binary' && ['and', 'or', '|'].includes(test.operator)) {
      const sides = [holds(test.left, negated), holds(test.right, negated)];
      return (test.operator === 'and') !== negated ? tmnf.and(...sides) : tmnf.or(...sides);
    }
    if (test.kind !== 'path' || typeof test.from !== 'string') throw outside('positions, values or other functions');
    const fromContext = test.steps.reduceRight(
      (rest, step) =>
        negated
          ? onlyAlong(tmnf, axisOf(step), tmnf.or(...filtersOf(step, true), rest))
          : along(tmnf, INVERSE[axisOf(step)], tmnf.and(...filtersOf(step, false), rest)),
      negated ? tmnf.nowhere() : tmnf.everywhere(),
    );
    return test.from === 'root' ? along(tmnf, 'descendant-or-self', tmnf.and(root, fromContext)) : fromContext;
  }

  function selected(path: Expression): Predicate {
    if (path.kind === 'binary' && path.operator === '|') return tmnf.or(selected(path.left), selected(path.right));
    if (path.kind !== 'path') throw outside('queries other than paths and their unions');
    const start = typeof path.from === 'string' ? root : selected(path.from);
    return path.steps.reduce(
      (from, step) => tmnf.and(along(tmnf, axisOf(step), from), ...filtersOf(step, false)),
      start,
    );
  }

  return selected(query);
}
