// The steps of a path in Elog or HEL, such as .table.tr, taken for a whole set of nodes at a time.
import { perTree, type NodeId, type Tree } from '../page/tree.js';

/** Adds the matches among the nodes from `start` up to `end`, which are whole subtrees. */
export type Scan = (tree: Tree, start: NodeId, end: NodeId, found: NodeId[]) => void;

/** Text nodes, or elements of these names. With no names, any element. */
export type ChildStep = { readonly kind: 'content' } | { readonly kind: 'element'; readonly names: readonly string[] };

/** The tags that the names of a step stand for. HTML's names may be written in any case. */
export function tagsOf(tree: Tree, names: readonly string[]): number[] {
  return names.flatMap((name) => [tree.tagId(name), tree.tagId(tree.hasHtmlNames ? name.toLowerCase() : name)]);
}

function compileTest(step: ChildStep): (tree: Tree) => (node: NodeId) => boolean {
  if (step.kind === 'content') return (tree) => (node) => tree.isText(node) && tree.isSelectable(node);
  if (step.names.length === 0) return (tree) => (node) => tree.isElement(node) && !tree.isTransparent(node);
  return (tree) => {
    const { tag } = tree;
    const tags = [...new Set(tagsOf(tree, step.names))];
    const only = tags[0]!;
    return tags.length === 1 ? (node) => tag[node] === only : (node) => tags.includes(tag[node]!);
  };
}

/** A child step looks through transparent elements by walking into them, where it jumps over all others. */
export function compileScan(step: ChildStep, atAnyDepth: boolean): Scan {
  const testOf = perTree(compileTest(step));
  return (tree, start, end, found) => {
    const matches = testOf(tree);
    for (let node = start; node < end;) {
      const isMatch = matches(node);
      if (isMatch) found.push(node);
      node = atAnyDepth || (!isMatch && tree.isTransparent(node)) ? node + 1 : tree.end[node]!;
    }
  };
}

/** Scans inside each of `nodes`, which are in document order, and so is the result. */
export function scanInside(tree: Tree, nodes: readonly NodeId[], scan: Scan, atAnyDepth: boolean): NodeId[] {
  const found: NodeId[] = [];
  let covered = 0;
  let overlaps = false;
  for (const node of nodes) {
    if (node < covered && atAnyDepth) continue;
    overlaps ||= node < covered;
    covered = Math.max(covered, tree.end[node]!);
    scan(tree, node + 1, tree.end[node]!, found);
  }
  return overlaps ? inDocumentOrder(found) : found;
}

export function inDocumentOrder(nodes: readonly NodeId[]): NodeId[] {
  return [...new Set(nodes)].sort((a, b) => a - b);
}

/** The first index at which `holds` is true, given that it stays true from there on. */
export function firstIndexWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
