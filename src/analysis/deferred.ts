// Text that the markup hides but that readers get to see: a closed tab, or a page that scripts only have to uncover.
import { Tag } from '../page/tags.js';
import { isHidden, UNSEEN } from '../page/text.js';
import { perTree, type NodeId, type Tree } from '../page/tree.js';
import { Declared, declaredRoles, Named, namingReader } from './roles.js';
import { isUnread, TextIndex, textIndexOf } from './text-index.js';

/** React streams the late parts of a page in hidden elements with such ids, and then moves them into place. */
const STREAMED_ID = /^S:[\da-f]+$/;
const OUTSIDE = Declared.navigation | Declared.footer | Declared.dialog;
/** In characters: the least that a panel holds, and the least that can stand in for a whole page. */
const SHORTEST_PANEL = 60;
const SHORTEST_PAGE = 400;
const MOST_LEVELS = 30;

/** Whether an element holds more than so many characters. */
function isLonger(tree: Tree, root: NodeId, least: number): boolean {
  let length = 0;
  for (let node = root + 1; node < tree.end[root]! && length <= least; node++) {
    if (UNSEEN.has(tree.tag[node]!)) node = tree.end[node]! - 1;
    else if (tree.isText(node) && tree.isSelectable(node)) length += tree.data(node).trim().length;
  }
  return length > least;
}

function isPanel(tree: Tree, node: NodeId): boolean {
  const { roles } = namingReader(tree)(node);
  const opens =
    tree.attribute(node, 'hidden') === 'until-found' ||
    tree.hasAttribute(node, 'aria-labelledby') ||
    declaredRoles(tree, node) & Declared.details ||
    roles & Named.panel;
  if (!opens) return false;
  for (let holder = node, level = 0; holder > 0 && level < MOST_LEVELS; holder = tree.parent[holder]!, level++) {
    if (declaredRoles(tree, holder) & OUTSIDE) return false;
    if (tree.tag[holder] === Tag.Main) break;
  }
  return !(roles & (Named.navigation | Named.overlay)) && isLonger(tree, node, SHORTEST_PANEL);
}

export interface ReadableText {
  readonly index: TextIndex;
  /** The hidden elements that it includes. */
  readonly deferred: ReadonlySet<NodeId>;
}

/** The index of all that a reader can see. For most pages it is the index of the visible text. */
export const readableTextOf = perTree((tree): ReadableText => {
  const visible = textIndexOf(tree);
  const visibleLength = visible.runs.reduce((sum, { text }) => sum + text.length, 0);
  const isWholePage = (node: NodeId): boolean => {
    const holdsHeadline = tree.tag.subarray(node, tree.end[node]).includes(Tag.H1);
    const mayBe = holdsHeadline || visibleLength < SHORTEST_PAGE;
    return (
      mayBe && isLonger(tree, node, Math.max(SHORTEST_PAGE, holdsHeadline ? visibleLength / 2 : 2 * visibleLength))
    );
  };
  const isDeferred = (node: NodeId): boolean => {
    if (UNSEEN.has(tree.tag[node]!)) return tree.tag[node] === Tag.Noscript && isWholePage(node);
    return STREAMED_ID.test(tree.attribute(node, 'id') ?? '') || isPanel(tree, node) || isWholePage(node);
  };
  const deferred = new Set(visible.unread.filter((node) => isHidden(tree, node) && isDeferred(node)));
  if (deferred.size === 0) return { index: visible, deferred };
  const outermost = new Set(visible.unread);
  const leavesOut = (_: Tree, node: NodeId): boolean => {
    if (!isUnread(tree, node)) return false;
    if (!outermost.has(node) && isHidden(tree, node) && !UNSEEN.has(tree.tag[node]!) && isPanel(tree, node))
      deferred.add(node);
    return !deferred.has(node);
  };
  return { index: new TextIndex(tree, leavesOut), deferred };
});
