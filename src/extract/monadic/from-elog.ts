// Elog's monadic fragment to TMNF: patterns lose their parent argument, and paths are spelled out as rules.
import { TRANSPARENT_NAMES } from '../../page/tree.js';
import { errorAt } from '../../syntax/source.js';
import {
  ANONYMOUS,
  directivesOf,
  DOCUMENT,
  type Condition,
  type Context,
  type Program,
  type Rule,
  type Span,
  type Variable,
} from '../elog/syntax/ast.js';
import type { ChildStep } from '../steps.js';
import { along } from './axes.js';
import { Body, builtInRelation, type Relation } from './body.js';
import { LABEL_PREFIX, Tmnf, type Predicate } from './tmnf.js';

const TREE_TESTS = ['leaf', 'firstsibling', 'lastsibling'];
const ANY_ELEMENT: ChildStep = { kind: 'element', names: [] };

function matchOf(tmnf: Tmnf, step: ChildStep): Predicate {
  if (step.kind === 'content') return tmnf.builtIn('text');
  if (step.names.length > 0) return tmnf.or(...step.names.map((name) => tmnf.builtIn(LABEL_PREFIX + name)));
  return tmnf.and(tmnf.element(), ...TRANSPARENT_NAMES.map((name) => tmnf.builtIn(LABEL_PREFIX + name, true)));
}

function descendantStep(tmnf: Tmnf, step: ChildStep): Relation {
  return {
    forwards: (from) => tmnf.and(along(tmnf, 'descendant', from), matchOf(tmnf, step)),
    backwards: (to) => along(tmnf, 'ancestor', tmnf.and(to, matchOf(tmnf, step))),
  };
}

/** It goes on through the transparent elements that it does not name. */
function childStep(tmnf: Tmnf, step: ChildStep): Relation {
  const named = step.kind === 'element' ? step.names.map((name) => name.toLowerCase()) : [];
  const passed = TRANSPARENT_NAMES.filter((name) => !named.includes(name));
  const through = (axis: 'child' | 'parent', start: Predicate): Predicate => {
    const reached = tmnf.fresh();
    const transparent = tmnf.or(...passed.map((name) => tmnf.builtIn(LABEL_PREFIX + name)));
    return tmnf.define(reached, along(tmnf, axis, tmnf.or(start, tmnf.and(reached, transparent))));
  };
  return {
    forwards: (from) => tmnf.and(through('child', from), matchOf(tmnf, step)),
    backwards: (to) => through('parent', tmnf.and(to, matchOf(tmnf, step))),
  };
}

function orSelf(tmnf: Tmnf, { forwards, backwards }: Relation): Relation {
  return { forwards: (from) => tmnf.or(from, forwards(from)), backwards: (to) => tmnf.or(to, backwards(to)) };
}

function lastChild(tmnf: Tmnf): Relation {
  return {
    forwards: (from) => tmnf.and(along(tmnf, 'child', from), tmnf.builtIn('lastsibling')),
    backwards: (to) => along(tmnf, 'parent', tmnf.and(to, tmnf.builtIn('lastsibling'))),
  };
}

/** The program must have compiled as Elog. The translation is for HTML, since only there are elements transparent. */
export function elogToTmnf(program: Program): Tmnf {
  const tmnf = new Tmnf();
  const concepts = directivesOf(program, 'concept').map(({ name }) => name.text);
  const heads = new Set(program.rules.map(({ head }) => head.pattern.text));
  const patternNamed = (name: string): Predicate => (name === DOCUMENT ? tmnf.builtIn('root') : tmnf.named(name));
  const outside = ({ start }: Span, what: string): Error =>
    errorAt(
      program.source,
      start,
      'not-monadic',
      `the monadic fragment of Elog has no ${what}`,
      'Keep to subelem and contains on plain paths, references such as p(_, Y), and the tests on siblings and leaves',
    );

  function pathRelation(path: Context, atom: Span, atAnyDepth: boolean): Relation {
    if (path.kind === 'text' || path.attributes.length > 0) throw outside(atom, 'tests on text or attributes');
    const relations = path.steps.flatMap((step, index) => {
      if ('query' in step) throw outside(step, `${step.kind}()`);
      if (step.kind === 'levels')
        return index < path.steps.length - 1 ? [] : orSelf(tmnf, descendantStep(tmnf, ANY_ELEMENT));
      const isDeep = index === 0 ? atAnyDepth : path.steps[index - 1]!.kind === 'levels';
      return isDeep ? descendantStep(tmnf, step) : childStep(tmnf, step);
    });
    return {
      forwards: (from) => relations.reduce((nodes, { forwards }) => forwards(nodes), from),
      backwards: (to) => relations.reduceRight((nodes, { backwards }) => backwards(nodes), to),
    };
  }

  function translateRule({ head, parent, extraction, conditions, range }: Rule): Predicate {
    if (range) throw outside(range, 'ranges');
    const body = new Body(tmnf);
    let anonymousCount = 0;
    const nameOf = (variable: Variable | undefined): string => {
      if (!variable || variable.text === ANONYMOUS) return `_ ${anonymousCount++}`;
      if (variable.text === parent.parent.text) throw outside(variable, "conditions on a pattern's parent argument");
      return variable.text;
    };
    const relate = (atom: Span, from: Variable, to: Variable | undefined, relation: Relation): void => {
      if (!body.relate(nameOf(from), nameOf(to), relation)) throw outside(atom, 'cycles among the variables of a rule');
    };

    function addCondition(condition: Condition): void {
      if (condition.kind === 'contains' && !condition.negated) {
        return relate(condition, condition.target, condition.found, pathRelation(condition.context, condition, true));
      }
      if (condition.kind !== 'predicate') throw outside(condition, 'such condition');
      const { name, variables, negated } = condition;
      const [first, second] = variables as [Variable, Variable?];
      if (!second && concepts.includes(name.text)) throw outside(condition, 'concepts');
      if (!second && TREE_TESTS.includes(name.text)) return body.test(nameOf(first), tmnf.builtIn(name.text, negated));
      if (negated) throw outside(condition, 'negation of this');
      if (second && name.text === 'nextsibling')
        return relate(condition, first, second, builtInRelation(tmnf, 'nextsibling'));
      if (second && name.text === 'firstsubtree')
        return relate(condition, first, second, builtInRelation(tmnf, 'firstchild'));
      if (second && name.text === 'lastsubtree') return relate(condition, first, second, lastChild(tmnf));
      if (!heads.has(name.text) && name.text !== DOCUMENT) throw outside(condition, 'concepts');
      if (second && first.text !== ANONYMOUS) throw outside(first, "conditions on a pattern's parent argument");
      body.test(nameOf(second ?? first), patternNamed(name.text));
    }

    body.test(parent.instance.text, patternNamed(parent.pattern.text));
    if (extraction && extraction.kind !== 'subelem') throw outside(extraction, extraction.kind);
    if (extraction)
      relate(extraction, extraction.from, extraction.to, pathRelation(extraction.path, extraction, false));
    conditions.forEach(addCondition);
    return body.solve(head.instance.text);
  }

  for (const rule of program.rules) tmnf.define(tmnf.named(rule.head.pattern.text), translateRule(rule));
  return tmnf;
}
