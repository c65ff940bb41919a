import { collapse } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { textComparison } from '../../values/comparators.js';
import { addToGroup } from '../../values/groups.js';
import type { Condition, Operand, Pattern, Search } from './ast.js';
import { NodeValue, textOfOperand, textOfValue, unify, valueOf, type Binding } from './binding.js';
import { follow } from './paths.js';
import { variablesOfPattern } from './scope.js';

/** The matches of a pattern in a whole document, grouped by the text of the variables that it shares. */
type MatchIndex = Map<string, Binding[]>;

/** Finds the bindings of conditions in some documents. */
export class Matcher {
  /** The patterns whose path has led to a node. */
  readonly reached = new Set<Pattern>();
  readonly tried = new Set<Pattern>();
  private readonly documents: ReadonlyMap<string, Tree>;
  private readonly check: (count: number) => void;
  private readonly indexes = new Map<Search, Map<string, MatchIndex>>();

  /** `check` hears how many bindings are held, and may refuse. */
  constructor(documents: ReadonlyMap<string, Tree>, check: (count: number) => void) {
    this.documents = documents;
    this.check = check;
  }

  /** In document order, the first search varying slowest. */
  solve(conditions: readonly Condition[], outer: Binding): Binding[] {
    let bindings = [outer];
    for (let index = 0; index < conditions.length;) {
      const condition = conditions[index++]!;
      // The comparisons after a search are made at once, so that its rejects are never held together.
      const tests = condition.kind === 'comparison' ? [condition] : [];
      for (let next = conditions[index]; next?.kind === 'comparison'; next = conditions[++index]) tests.push(next);
      const passes = (binding: Binding): boolean =>
        tests.every(({ comparator, left, right }) =>
          textComparison(comparator)(textOfOperand(left, binding), textOfOperand(right, binding)),
        );
      bindings = this.extend(bindings, (binding) =>
        (condition.kind === 'search' ? this.search(condition, binding) : [binding]).filter(passes),
      );
    }
    return bindings;
  }

  private extend<T>(items: readonly T[], bindingsOf: (item: T) => Binding[]): Binding[] {
    const bindings: Binding[] = [];
    for (const item of items) {
      for (const binding of bindingsOf(item)) bindings.push(binding);
      this.check(bindings.length);
    }
    return bindings;
  }

  private search(search: Search, binding: Binding): Binding[] {
    const { pattern, within } = search;
    if (within.kind === 'text') return this.join(search, this.documents.get(within.text)!, binding);
    const value = valueOf(binding, within.name);
    return value instanceof NodeValue ? this.match(pattern, value.tree, [value.node], binding) : [];
  }

  /** A document is searched once, however many bindings it is joined with. */
  private join(search: Search, tree: Tree, outer: Binding): Binding[] {
    const names = variablesOfPattern(search.pattern).map(({ name }) => name);
    const shared = names.filter((name) => valueOf(outer, name) !== undefined);
    const keyOf = (binding: Binding): string =>
      JSON.stringify(shared.map((name) => textOfValue(valueOf(binding, name))));
    const indexes = this.indexes.get(search) ?? new Map<string, MatchIndex>();
    let index = indexes.get(shared.join());
    if (!index) {
      this.indexes.set(search, indexes.set(shared.join(), (index = new Map())));
      // A path may start at the root element or at its children.
      const roots = tree.children(0).filter((node) => tree.isElement(node));
      for (const match of this.match(search.pattern, tree, [0, ...roots], null)) {
        const key = keyOf(match);
        addToGroup(index, key, match);
      }
    }
    return (index.get(keyOf(outer)) ?? []).map((match) => {
      let joined = outer;
      for (let entry = match; entry; entry = entry.rest) {
        if (!shared.includes(entry.name)) joined = { name: entry.name, value: entry.value, rest: joined };
      }
      return joined;
    });
  }

  private match(pattern: Pattern, tree: Tree, parents: readonly NodeId[], binding: Binding): Binding[] {
    const starts = parents.map((node) => ({ node, binding }));
    const positions = follow(tree, pattern.path, starts, binding).filter(({ node }) => node > 0);
    this.tried.add(pattern);
    if (positions.length > 0) this.reached.add(pattern);
    return this.extend(positions, (position) => this.matchNode(pattern, tree, position.node, position.binding));
  }

  private matchNode(pattern: Pattern, tree: Tree, node: NodeId, start: Binding): Binding[] {
    let bindings = [start];
    const require = (operand: Operand, value: NodeValue | string): void => {
      bindings = bindings.flatMap((binding) => unify(binding, operand, value));
    };
    for (const { name, value } of pattern.attributes) {
      const found = tree.attribute(node, tree.hasHtmlNames ? name.toLowerCase() : name);
      if (found === undefined) return [];
      require(value, collapse(found));
    }
    const content = new NodeValue(tree, node, false);
    for (const child of pattern.children) {
      if (child.kind !== 'pattern') require(child, content);
      else if (variablesOfPattern(child).length > 0) {
        bindings = this.extend(bindings, (binding) => this.match(child, tree, [node], binding));
      } else if (bindings.length > 0 && this.match(child, tree, [node], null).length === 0) return [];
    }
    for (const variable of pattern.contentAs) require(variable, content);
    for (const variable of pattern.elementAs) require(variable, new NodeValue(tree, node, true));
    return bindings;
  }
}
