import { isTraversal, parse, SelectorType, type Selector } from 'css-what';
import { quote, UsageError, type Place } from '../syntax/problem.js';
import { compileList, relativeToScope } from './css/combinators.js';
import { SelectorFault, type Search } from './css/matcher.js';
import { Tag } from './tags.js';
import { NONE, perTree, type NodeId, type Tree } from './tree.js';

/** Matching recurses once for each part of a selector, so their number is bounded. */
const LONGEST_SELECTOR = 10_000;
const MOST_BRACKETS = 200;

function parseSelectors(selector: string): Selector[][] {
  if (selector.length > LONGEST_SELECTOR || selector.split('(').length > MOST_BRACKETS) {
    throw new SelectorFault('it is too long', 'Split it into smaller parts');
  }
  let list: Selector[][];
  try {
    list = parse(selector);
  } catch (error) {
    const remedy = /^\s*\.?\//.test(selector) ? 'It looks like XPath: write it as such' : undefined;
    throw new SelectorFault(
      (error as Error).message.replace(/^./, (initial) => initial.toLowerCase()),
      remedy,
    );
  }
  if (list.length === 0) throw new SelectorFault('it is empty');
  return list.map((parts) => (isTraversal(parts[0]!) ? relativeToScope(parts) : parts));
}

/** The name that an element must have to match, if the selector's last compound gives one. */
function subjectName(parts: readonly Selector[]): string | undefined {
  const subject = parts.slice(parts.findLastIndex(isTraversal) + 1);
  return subject.find((part) => part.type === SelectorType.Tag)?.name;
}

function leadsToSiblings([first, second]: readonly Selector[]): boolean {
  const isScope = first?.type === SelectorType.Pseudo && first.name === 'scope';
  return isScope && (second?.type === SelectorType.Adjacent || second?.type === SelectorType.Sibling);
}

function compileSearch(list: readonly Selector[][]): (tree: Tree, scope: NodeId) => NodeId[] {
  const bind = compileList(list);
  const names = list.map(subjectName);
  const searchesSiblings = list.some(leadsToSiblings);
  const searchOf = perTree((tree) => {
    const search: Search = { tree, scope: 0 };
    // Most elements are ruled out by their tag alone, without a call.
    const candidates = new Array<boolean>(Tag.FirstCustom).fill(names.includes(undefined) || !tree.hasHtmlNames);
    for (const name of names) if (name !== undefined) candidates[tree.tagId(name.toLowerCase())] = true;
    candidates[Tag.Text] = false;
    return { search, matches: bind(search), candidates };
  });
  return (tree, scope) => {
    const { search, matches, candidates } = searchOf(tree);
    const { tag, parent } = tree;
    const end = tree.end[searchesSiblings && parent[scope] !== NONE ? parent[scope]! : scope]!;
    const found: NodeId[] = [];
    search.scope = scope;
    for (let node = scope + 1; node < end; node++) {
      const id = tag[node]!;
      if ((id >= Tag.FirstCustom || candidates[id]) && matches(node)) found.push(node);
    }
    return found;
  };
}

/**
 * Compiles a CSS selector to a search below a node, as `querySelectorAll` does it. A selector may start with a
 * combinator, which then leads from that node.
 */
export function compileCss(selector: string, at?: () => Place): (tree: Tree, scope: NodeId) => NodeId[] {
  try {
    return compileSearch(parseSelectors(selector));
  } catch (error) {
    if (!(error instanceof SelectorFault)) throw error;
    const cause = `the CSS selector ${quote(selector)} is faulty: ${error.message}`;
    throw new UsageError({ code: 'bad-css', at: at?.(), cause, remedy: error.remedy });
  }
}
