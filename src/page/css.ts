import { isTraversal, parse, SelectorType, type Selector } from 'css-what';
import { quote, UsageError, type Place } from '../syntax/problem.js';
import { compileList, relativeToScope } from './css/combinators.js';
import { SelectorFault, type Search } from './css/matcher.js';
import { qualifiedName } from './css/simple.js';
import { COMMON_NAMES, Tag } from './tags.js';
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
  const tag = subject.find((part) => part.type === SelectorType.Tag);
  return tag && qualifiedName(tag);
}

function leadsToSiblings([first, second]: readonly Selector[]): boolean {
  const isScope = first?.type === SelectorType.Pseudo && first.name === 'scope';
  return isScope && (second?.type === SelectorType.Adjacent || second?.type === SelectorType.Sibling);
}

/** Marks the common tags that an element may have and match, so that most are ruled out without a call. */
function candidatesAmong(names: readonly (string | undefined)[]): Uint8Array {
  const folded = names.map((name) => name?.toLowerCase());
  const mayMatch = (name: string): boolean => folded.includes(undefined) || folded.includes(name);
  return Uint8Array.from(COMMON_NAMES, (name, tag) => Number(tag > Tag.Text && mayMatch(name)));
}

/** The elements of a whole tree that have one of some names, in order. */
function elementsNamed(tree: Tree, names: readonly string[]): NodeId[] {
  const tags = new Set<number>();
  for (const name of names) tags.add(tree.tagId(name)).add(tree.tagId(name.toLowerCase()));
  tags.delete(NONE);
  const nodes = ([] as NodeId[]).concat(...Array.from(tags, (tag) => tree.allWithTag(tag)));
  return tags.size > 1 ? nodes.sort((a, b) => a - b) : nodes;
}

function compileSearch(list: readonly Selector[][]): (tree: Tree, scope: NodeId) => NodeId[] {
  const bind = compileList(list);
  const names = list.map(subjectName);
  const candidates = candidatesAmong(names);
  const isNamed = names.every((name) => name !== undefined);
  const searchesSiblings = list.some(leadsToSiblings);
  const searchOf = perTree((tree) => {
    const search: Search = { tree, scope: 0 };
    return { search, matches: bind(search) };
  });
  return (tree, scope) => {
    const { search, matches } = searchOf(tree);
    search.scope = scope;
    if (scope === 0 && isNamed) return elementsNamed(tree, names).filter(matches);
    const { tag, parent } = tree;
    const end = tree.end[searchesSiblings && parent[scope] !== NONE ? parent[scope]! : scope]!;
    const found: NodeId[] = [];
    for (let node = nextCandidate(tag, candidates, scope, end); node < end;) {
      if (matches(node)) found.push(node);
      node = nextCandidate(tag, candidates, node, end);
    }
    return found;
  };
}

function nextCandidate(tags: Int32Array, candidates: Uint8Array, after: NodeId, end: NodeId): NodeId {
  let node = after + 1;
  while (node < end && tags[node]! < Tag.FirstCustom && candidates[tags[node]!] === 0) node++;
  return node;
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
