// Conditions of the form name(X) or name(X, Y): tree tests, concepts and pattern references.
import { isActionAddress, isActionLink } from '../../../analysis/action-links.js';
import { Tag } from '../../../page/tags.js';
import { NONE, type NodeId, type Tree } from '../../../page/tree.js';
import { counted } from '../../../syntax/counted.js';
import { errorAt } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import type { Fact } from '../instance-base.js';
import type { Region } from '../matching/region.js';
import type { Pattern } from '../program/patterns.js';
import { ANONYMOUS, type PredicateCondition, type Rule, type Variable } from '../syntax/ast.js';
import { ATOM_FORMS } from '../syntax/atoms.js';
import { testGoal, type Goal, type ProgramContext, type Rest, type RuleContext } from './goal.js';

/** Leads from a node or run to the one node that is related to it, or to `NONE`. */
type Move = (region: Region, tree: Tree) => NodeId;

function selectableFrom(tree: Tree, start: NodeId, links: Int32Array): NodeId {
  let node = start;
  while (node !== NONE && !tree.isSelectable(node)) node = links[node]!;
  return node;
}

const next: Move = ({ last }, tree) => selectableFrom(tree, tree.nextSibling[last]!, tree.nextSibling);
const previous: Move = ({ first }, tree) => selectableFrom(tree, tree.previousSibling[first]!, tree.previousSibling);
const firstChild: Move = ({ kind, first }, tree) =>
  kind === 'run' ? first : selectableFrom(tree, tree.firstChild[first]!, tree.nextSibling);
const lastChild: Move = ({ kind, last }, tree) => {
  if (kind === 'run') return last;
  if (tree.firstChild[last] === NONE) return NONE;
  let child = tree.end[last]! - 1;
  while (tree.parent[child] !== last) child = tree.parent[child]!;
  return selectableFrom(tree, child, tree.previousSibling);
};
const parentUnless =
  (sibling: Move): Move =>
  (region, tree) =>
    sibling(region, tree) === NONE ? tree.parent[region.first]! : NONE;

/** Each relation as a move from its first argument to its second, and back. */
const TREE_RELATIONS = new Map<string, readonly [Move, Move]>([
  ['firstsubtree', [firstChild, parentUnless(previous)]],
  ['lastsubtree', [lastChild, parentUnless(next)]],
  ['nextsibling', [next, previous]],
]);

const TREE_TESTS = new Map<string, (region: Region, tree: Tree) => boolean>([
  ['leaf', (region, tree) => firstChild(region, tree) === NONE],
  ['firstsibling', (region, tree) => parentUnless(previous)(region, tree) !== NONE],
  ['lastsibling', (region, tree) => parentUnless(next)(region, tree) !== NONE],
]);

const IS_ACTION = 'isAction';

/** An element stands for the first link in it, as it does for `getDocument`. */
function isAction(region: Region): boolean {
  if (!region.hasNodes) return isActionAddress(region.text);
  const { tree } = region.scope.page;
  const link = tree.tag.subarray(region.first, region.end).indexOf(Tag.A);
  return isActionLink(tree, region.first + Math.max(0, link));
}

function unaryTest({ concepts, patterns }: ProgramContext, name: string): ((region: Region) => boolean) | undefined {
  const [treeTest, concept] = [TREE_TESTS.get(name), concepts.find(name)];
  if (concept) return (region) => concept.test(region.text);
  // A wrapper may have a pattern of its own by this name.
  if (name === IS_ACTION && !patterns.find(name)) return isAction;
  return treeTest && ((region) => region.hasNodes && treeTest(region, region.scope.page.tree));
}

/** The conditions of a rule that refer to patterns. A built-in wins over a pattern of the same name and arity. */
export function referencesOf(program: ProgramContext, { conditions }: Rule): PredicateCondition[] {
  return conditions.filter((condition): condition is PredicateCondition => {
    if (condition.kind !== 'predicate') return false;
    const { name, variables } = condition;
    const isBuiltIn = variables.length === 1 ? unaryTest(program, name.text) : TREE_RELATIONS.has(name.text);
    return !isBuiltIn && variables.length <= 2 && program.patterns.find(name.text) !== undefined;
  });
}

export function predicateGoal(context: RuleContext, condition: PredicateCondition): Goal {
  const { program, rule } = context;
  const { name, variables, negated } = condition;
  const [test, moves] = [unaryTest(program, name.text), TREE_RELATIONS.get(name.text)];
  if (test && variables.length === 1) {
    return testGoal(context, condition, variables, () => {
      const read = context.reader(variables[0]!);
      return (frame) => test(read(frame)) !== negated;
    });
  }
  if (moves && variables.length === 2) return withSign(context, condition, relationGoal(context, condition, moves));
  const pattern = program.patterns.find(name.text);
  if (referencesOf(program, rule).includes(condition))
    return withSign(context, condition, referenceGoal(context, condition, pattern!));

  if (test || moves || pattern) {
    const form = `${name.text}(${test ? 'X' : moves ? 'X, Y' : '_, X'})`;
    throw errorAt(
      program.source,
      name.start,
      'wrong-arity',
      `"${name.text}" does not take ${counted(variables.length, 'argument')}`,
      `Write ${form}`,
    );
  }
  const known = [
    ...program.patterns.all.map((each) => each.name),
    ...program.concepts.names,
    IS_ACTION,
    ...TREE_TESTS.keys(),
    ...TREE_RELATIONS.keys(),
    ...Object.keys(ATOM_FORMS),
  ];
  throw errorAt(
    program.source,
    name.start,
    'unknown-name',
    `"${name.text}" is no pattern, concept or built-in test`,
    suggest(name.text, known),
  );
}

/** Under `not`, a goal binds nothing, so all its named variables must be bound by others. */
function withSign(context: RuleContext, { negated, variables }: PredicateCondition, goal: Goal): Goal {
  if (!negated) return goal;
  const named = variables.filter(({ text }) => text !== ANONYMOUS);
  const negation = testGoal(context, goal.span, named, () => {
    const holds = goal.compile()(() => true);
    return (frame) => !holds(frame);
  });
  return { ...negation, missing: () => negation.missing() ?? goal.missing() };
}

function relationGoal(
  context: RuleContext,
  condition: PredicateCondition,
  [forwards, backwards]: readonly [Move, Move],
): Goal {
  const [left, right] = condition.variables as [Variable, Variable];
  return {
    span: condition,
    failure: 'never holds',
    missing: () => (context.isBound(right) ? undefined : context.firstUnbound(left)),
    compile: () => {
      const [from, to, move] = context.isBound(left) ? [left, right, forwards] : [right, left, backwards];
      const [read, bind] = [context.reader(from), context.binder(to)];
      return (rest) => (frame) => {
        const region = read(frame);
        const node = region.hasNodes ? move(region, region.scope.page.tree) : NONE;
        return node !== NONE && bind(frame, region.node(node)) && rest(frame);
      };
    },
  };
}

function referenceGoal(context: RuleContext, condition: PredicateCondition, pattern: Pattern): Goal {
  const [parent, instance] = [condition.variables.at(-2), condition.variables.at(-1)!];
  return {
    span: condition,
    failure: 'never holds',
    missing: () => undefined,
    enumerates: () =>
      context.firstUnbound(...condition.variables.filter(({ text }) => text !== ANONYMOUS)) !== undefined,
    compile: () => {
      const read = context.isBound(instance) ? context.reader(instance) : undefined;
      const isLookUp = context.hasResult;
      const [bindInstance, bindParent] = [context.binder(read ? undefined : instance), context.binder(parent)];
      const mayGrow = context.isRecursive(pattern.name);
      return (rest: Rest) => (frame) => {
        const relation = frame.base.relations[pattern.id]!;
        const region = read?.(frame);
        const holds = (fact: Fact): boolean =>
          bindInstance(frame, fact.instance.region) && bindParent(frame, fact.parent.region) && rest(frame);
        let held = false;
        for (const fact of region ? relation.factsAbout(region) : relation.facts) {
          if (holds(fact)) held = true;
          if (held && isLookUp) break;
        }
        // Waiting for just the missing fact keeps a recursion linear, where rounds to a fixpoint would be quadratic.
        if (mayGrow && !(held && isLookUp)) relation.listen(region, frame.later(holds));
        return held;
      };
    },
  };
}
