import { Tag, TagSet } from '../tags.js';
import { NONE, type NodeId, type Tree } from '../tree.js';

const BOXES = new TagSet('span a button label time');
const MOST_WRAPPERS = 8;
const WORD_END = /[\p{L}\p{N}]$/u;
const WORD_START = /^[\p{Lu}\p{N}]/u;

const isBox = (tree: Tree, node: NodeId): boolean =>
  node !== NONE && (BOXES.has(tree.tag[node]!) || tree.tag[node]! >= Tag.FirstCustom);

/**
 * Whether an inline element starts a new word though no space comes before it. Style sheets set such neighbours apart,
 * as in `<span>Red</span><span>Blue</span>`. Single letters are more often a word that is animated.
 */
export function isSetApart(tree: Tree, node: NodeId): boolean {
  if (tree.kind !== 'html' || !isBox(tree, node) || !isBox(tree, tree.previousSibling[node]!)) return false;
  let [last, first] = [node - 1, node];
  while (last > Math.max(tree.previousSibling[node]!, node - MOST_WRAPPERS) && !tree.isText(last)) last--;
  while (
    first < Math.min(tree.end[node]! - 1, node + MOST_WRAPPERS) &&
    !tree.isText(first) &&
    tree.tag[first] !== Tag.Sup
  )
    first++;
  const [before, after] = [tree.data(last), tree.data(first)];
  return before.length + after.length > 2 && WORD_END.test(before.slice(-2)) && WORD_START.test(after);
}
