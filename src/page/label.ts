import { collapse, isHidden } from './text.js';
import type { NodeId, Tree } from './tree.js';

/** A label stands close by. The bound also keeps a page with no text from costing quadratic time. */
const FURTHEST_LABEL = 200;
const WORDS = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/su;

/** A text from its first letter or digit to its last, so `Price:` and `(Price)` are both `Price`. */
export function withoutEdges(text: string): string {
  return collapse(WORDS.exec(text)?.[0] ?? '');
}

function isSeenFrom(tree: Tree, text: NodeId, node: NodeId): boolean {
  for (let above = tree.parent[text]!; tree.end[above]! <= node; above = tree.parent[above]!) {
    if (isHidden(tree, above)) return false;
  }
  return true;
}

/** The nearest visible text node before a node that holds a letter or a digit. */
export function labelNodeOf(tree: Tree, node: NodeId): NodeId | undefined {
  for (let text = node - 1; text > Math.max(0, node - FURTHEST_LABEL); text--) {
    if (tree.isText(text) && tree.isSelectable(text) && isSeenFrom(tree, text, node) && WORDS.test(tree.data(text)))
      return text;
  }
  return undefined;
}

/** What a reader takes for a node's label: the words just before it, without the punctuation around them. */
export function labelOf(tree: Tree, node: NodeId): string {
  const text = labelNodeOf(tree, node);
  return text === undefined ? '' : withoutEdges(tree.data(text));
}
