// Compiles a HEL rule to closures that give a nested string list.
import { outerHtml } from '../../page/markup.js';
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { errorAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { compileMove } from './navigation.js';
import { leavesOf, type Found, type Leaf } from './nsl.js';
import type { Condition, Index, Path, RegexOperator, Rule, HelStep, Value } from './syntax.js';

export interface Walk {
  readonly tree: Tree;
  /** The index that each variable stands for. */
  readonly bindings: Map<string, number>;
  /** The start of each step that has reached a node, each value that has given text and each test that has held. */
  readonly reached: Set<number>;
}

type Take = (walk: Walk, node: NodeId) => Found;

export interface CompiledRule {
  readonly rule: Rule;
  /** The steps whose index adds a list level. */
  readonly listSteps: ReadonlySet<HelStep>;
  readonly evaluate: (walk: Walk) => Found;
}

function variablesOf({ path }: Condition): string[] {
  return path.steps.flatMap(({ index }) => index.variable ?? []);
}

function covers({ spans }: Index, position: number): boolean {
  return spans.some(([from, to]) => position >= from && position <= to);
}

function apply(operator: RegexOperator, found: Found): Found {
  if (found === null) return null;
  if (Array.isArray(found)) return found.map((item) => apply(operator, item));
  const leafOf = (text: string | undefined): Leaf | null =>
    text === undefined ? null : { ...found, text: text.trim() };
  if (operator.kind === 'split') return found.text.split(operator.regex).map(leafOf);
  const match = operator.regex.exec(found.text);
  if (!match) return null;
  return operator.groups > 1 ? match.slice(1).map(leafOf) : leafOf(match[operator.groups]);
}

function compileReading({ kind, argument }: Value): (tree: Tree, node: NodeId) => string | undefined {
  if (kind === 'txt') return (tree, node) => textOf(tree, node);
  if (kind === 'src') return outerHtml;
  if (kind === 'getAttr')
    return (tree, node) => tree.attribute(node, argument) ?? tree.attribute(node, argument.toLowerCase());
  const move = compileMove({ axis: '.', tag: argument });
  return (tree, node) => String(move(tree, node).nodes.length);
}

function compileValue(value: Value): Take {
  const read = compileReading(value);
  const { operators, start } = value;
  return ({ tree, reached }, node) => {
    const text = read(tree, node);
    let found: Found = text === undefined ? null : { text, node, start };
    for (const operator of operators) found = apply(operator, found);
    if (found !== null) reached.add(start);
    return found;
  };
}

/** A step to one node: that of a lone integer, or of a variable that an earlier step has bound. */
function compileSingleStep(step: HelStep, rest: Take): Take {
  const move = compileMove(step);
  const { index, start } = step;
  return (walk, from) => {
    const position = index.variable === undefined ? index.spans[0]![0] : walk.bindings.get(index.variable)!;
    const { nodes, offset } = move(walk.tree, from);
    const node = nodes[offset + position];
    if (node === undefined || (!index.isLone && !covers(index, position))) return null;
    walk.reached.add(start);
    return rest(walk, node);
  };
}

function compileListStep(step: HelStep, keeps: (walk: Walk) => boolean, cuts: boolean, rest: Take): Take {
  const move = compileMove(step);
  const { variable, spans } = step.index;
  return (walk, parent) => {
    const { nodes, offset } = move(walk.tree, parent);
    const items: Found[] = [];
    let position = 0;
    for (const [from, to] of spans) {
      for (position = Math.max(position, from); position <= to && offset + position < nodes.length; position++) {
        walk.reached.add(step.start);
        if (variable !== undefined) walk.bindings.set(variable, position);
        if (!keeps(walk)) continue;
        const item = rest(walk, nodes[offset + position]!);
        if (cuts) return item;
        items.push(item);
      }
    }
    return cuts ? null : items;
  };
}

export function compileRule(source: Source, rule: Rule): CompiledRule {
  const listSteps = new Set<HelStep>();
  const known = new Set<string>();
  const unplaced = new Set(rule.conditions);

  function compileConditions(conditions: readonly Condition[], bound: readonly string[]): (walk: Walk) => boolean {
    const tests = conditions.map((condition) => {
      unplaced.delete(condition);
      const take = compilePath(condition.path, bound);
      return (walk: Walk) => {
        const holds = leavesOf(take(walk, 0)).some(({ text }) => condition.holds(text));
        if (holds) walk.reached.add(condition.testStart);
        return holds;
      };
    });
    return (walk) => tests.every((test) => test(walk));
  }

  function compilePath({ steps: [step, ...steps], end }: Path, bound: readonly string[]): Take {
    if (!step) {
      if (end.kind !== 'fork') return compileValue(end);
      const branches = end.branches.map((branch) => compilePath(branch, bound));
      return (walk, node) => branches.map((branch) => branch(walk, node));
    }
    const { variable, isLone } = step.index;
    if (isLone || (variable !== undefined && bound.includes(variable))) {
      return compileSingleStep(step, compilePath({ steps, end }, bound));
    }
    if (variable !== undefined) known.add(variable);
    const inner = variable === undefined ? bound : [...bound, variable];
    // A condition is tested as soon as its last variable is bound.
    const due = rule.conditions.filter((condition) => {
      const variables = variablesOf(condition);
      return variables.includes(variable!) && variables.every((name) => inner.includes(name));
    });
    const cuts = due.some((condition) => condition.cuts);
    if (!cuts) listSteps.add(step);
    return compileListStep(step, compileConditions(due, inner), cuts, compilePath({ steps, end }, inner));
  }

  const applies = compileConditions(
    rule.conditions.filter((condition) => variablesOf(condition).length === 0),
    [],
  );
  const take = compilePath(rule.path, []);
  for (const condition of unplaced) throw misplaced(source, condition, known);
  return { rule, listSteps, evaluate: (walk) => (applies(walk) ? take(walk, 0) : null) };
}

function misplaced(source: Source, { path, start }: Condition, known: ReadonlySet<string>): Error {
  const unknown = path.steps.find(({ index }) => index.variable !== undefined && !known.has(index.variable));
  if (!unknown) {
    const cause = 'this condition uses variables from different branches of a fork';
    return errorAt(source, start, 'unbound-variable', cause, 'Split it into one condition for each branch');
  }
  const name = unknown.index.variable!;
  const remedy = known.size > 0 ? suggest(name, known) : `Write [${name}] in the rule's own path`;
  return errorAt(
    source,
    source.text.indexOf('[', unknown.start) + 1,
    'unbound-variable',
    `the rule's path has no variable "${name}"`,
    remedy,
  );
}
