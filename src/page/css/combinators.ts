import { isTraversal, SelectorType, type Selector, type Traversal } from 'css-what';
import { NONE, type NodeId } from '../tree.js';
import { adjacentElement, allOf, anyOf, SelectorFault, type Binder, type Matcher, type Search } from './matcher.js';
import { compilePseudoClass } from './pseudo-classes.js';
import { compileAttribute, compileTag } from './simple.js';

const MOST_COMBINATORS = 500;

export function relativeToScope(parts: readonly Selector[]): Selector[] {
  return [{ type: SelectorType.Pseudo, name: 'scope', data: null }, ...parts];
}

function mentionsScope(parts: readonly Selector[]): boolean {
  return parts.some(
    (part) =>
      part.type === SelectorType.Pseudo &&
      (part.name === 'scope' || (Array.isArray(part.data) && part.data.some(mentionsScope))),
  );
}

/**
 * Whether any node along `links` matches. Each node on the way remembers the answer, which keeps deep nesting and
 * long lists linear. Answers that depend on the scope are stamped with it.
 */
function anywhereAlong(search: Search, links: Int32Array, matches: Matcher, dependsOnScope: boolean): Matcher {
  const answers = new Int32Array(search.tree.size);
  return (start) => {
    const stamp = dependsOnScope ? search.scope + 1 : 1;
    let stop = links[start]!;
    while (stop !== NONE && Math.abs(answers[stop]!) !== stamp && !matches(stop)) stop = links[stop]!;
    const answer = stop === NONE || answers[stop] === -stamp ? -stamp : stamp;
    for (let node = links[start]!; node !== stop; node = links[node]!) answers[node] = answer;
    return answer > 0;
  };
}

/** Tests a node by what stands on the left of a combinator: its ancestors or earlier siblings. */
function lookBack(search: Search, combinator: Traversal, left: Matcher, dependsOnScope: boolean): Matcher {
  const { tree } = search;
  if (combinator.type === SelectorType.Child) return (node) => left(tree.parent[node]!);
  if (combinator.type === SelectorType.Adjacent)
    return (node) => left(adjacentElement(tree, tree.previousSibling, node));
  const links = combinator.type === SelectorType.Sibling ? tree.previousSibling : tree.parent;
  return anywhereAlong(search, links, left, dependsOnScope);
}

/** The mirror of `lookBack`, for `:has()`: tests a node by its descendants or later siblings. */
function lookAhead(search: Search, combinator: Traversal, right: Matcher): Matcher {
  const { tree } = search;
  if (combinator.type === SelectorType.Child) return (node) => tree.children(node).some(right);
  if (combinator.type === SelectorType.Adjacent) return (node) => right(adjacentElement(tree, tree.nextSibling, node));
  if (combinator.type === SelectorType.Sibling) return anywhereAlong(search, tree.nextSibling, right, false);
  let nextMatch: Int32Array | undefined;
  return (node) => {
    if (!nextMatch) {
      nextMatch = new Int32Array(tree.size).fill(tree.size);
      for (let later = tree.size - 1; later > 0; later--)
        nextMatch[later - 1] = right(later) ? later : nextMatch[later]!;
    }
    return nextMatch[node]! < tree.end[node]!;
  };
}

function compileSimple(part: Selector): Binder {
  switch (part.type) {
    case SelectorType.Tag:
      return compileTag(part);
    case SelectorType.Attribute:
      return compileAttribute(part);
    case SelectorType.Universal:
      return () => () => true;
    case SelectorType.Pseudo: {
      if (!Array.isArray(part.data)) return compilePseudoClass(part, compileList);
      if (part.data.length === 0) throw new SelectorFault(`:${part.name}() is empty`);
      if (part.name === 'has') return anyBinder(part.data.map(compileHas));
      const bind = compileList(part.data);
      if (part.name !== 'not') return bind;
      return (search) => {
        const matches = bind(search);
        return (node) => !matches(node);
      };
    }
    default:
      throw new SelectorFault(
        'pseudo-elements such as ::text and ::attr() select no element',
        'Leave it out: an element gives its text, and subatt or XPath gives an attribute',
      );
  }
}

/** Compiles the parts between two combinators. The result takes any node, and `NONE` too. */
function compileCompound(parts: readonly Selector[]): Binder {
  if (parts.length === 0) throw new SelectorFault('a combinator has nothing on one side');
  const binders = parts.map(compileSimple);
  const mayBeDocument = parts.length === 1 && parts[0]!.type === SelectorType.Pseudo && parts[0]!.name === 'scope';
  return (search) => {
    const { tree } = search;
    const matches = allOf(binders.map((bind) => bind(search)));
    return mayBeDocument ? matches : (node: NodeId) => node !== NONE && tree.isElement(node) && matches(node);
  };
}

/** Splits a selector into compounds, and the combinators that stand between them. */
function split(parts: readonly Selector[]): { compounds: Selector[][]; combinators: Traversal[] } {
  const compounds: Selector[][] = [[]];
  const combinators = parts.filter(isTraversal);
  for (const part of parts) {
    if (isTraversal(part)) compounds.push([]);
    else compounds.at(-1)!.push(part);
  }
  if (combinators.some(({ type }) => type === SelectorType.Parent || type === SelectorType.ColumnCombinator)) {
    throw new SelectorFault('the combinators are >, +, ~ and a space', 'Use :has() to select a parent');
  }
  if (combinators.length > MOST_COMBINATORS) throw new SelectorFault('it is too long', 'Split it into smaller parts');
  return { compounds, combinators };
}

function compileComplex(parts: readonly Selector[]): Binder {
  const { compounds, combinators } = split(parts);
  const binders = compounds.map(compileCompound);
  const dependsOnScope = mentionsScope(parts);
  return (search) =>
    binders
      .map((bind) => bind(search))
      .reduce((left, compound, index) =>
        allOf([compound, lookBack(search, combinators[index - 1]!, left, dependsOnScope)]),
      );
}

function compileHas(written: readonly Selector[]): Binder {
  const [first] = written;
  const parts = first?.type === SelectorType.Pseudo && first.name === 'scope' ? written.slice(1) : [...written];
  if (mentionsScope(parts)) throw new SelectorFault(':scope can only stand at the start of :has()');
  if (!parts[0] || !isTraversal(parts[0])) parts.unshift({ type: SelectorType.Descendant });
  const { compounds, combinators } = split(parts);
  const binders = [() => () => true, ...compounds.slice(1).map(compileCompound)];
  return (search) =>
    binders
      .map((bind): Matcher => bind(search))
      .reduceRight((right, compound, index) => allOf([compound, lookAhead(search, combinators[index]!, right)]));
}

function anyBinder(binders: readonly Binder[]): Binder {
  return (search) => anyOf(binders.map((bind) => bind(search)));
}

/** Compiles selectors that are separated by commas. */
export function compileList(list: readonly Selector[][]): Binder {
  return anyBinder(list.map(compileComplex));
}
