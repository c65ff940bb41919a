import { Tag, TagSet } from './tags.js';
import { NONE, type NodeId, type Tree } from './tree.js';

export const UNSEEN = new TagSet('script style noscript template iframe noembed noframes');
const BLOCKS = new TagSet(`
  address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu nav ol optgroup option p
  plaintext pre search section summary table tbody td tfoot th thead title tr ul xmp`);
const STRUCK = new TagSet('s strike del');
const DISPLAY_NONE = /(?:^|[;\s])display\s*:\s*none/i;
const LINE_THROUGH = /text-decoration[^;]*line-through/i;
/** Class names that say what they do, since style sheets are not read. */
const STRUCK_CLASS = /(?:^|[\s_-])(?:strike|strike-?(?:through|thru|out)|line-?through|crossed-?out)(?:$|\s)/i;
/** White space other than one plain space, so that text with none is not copied. */
const UNEVEN_SPACE = /\s{2,}|[^\S ]/g;

/** Trims, and turns each run of white space, no-break spaces too, into one space. */
export function collapse(text: string): string {
  return text.trim().replace(UNEVEN_SPACE, ' ');
}

/** Whether this element is left out of the text of the elements around it. */
export function isHidden(tree: Tree, node: NodeId): boolean {
  if (!tree.hasHtmlNames) return false;
  if (UNSEEN.has(tree.tag[node]!) || tree.hasAttribute(node, 'hidden')) return true;
  const style = tree.attribute(node, 'style');
  return style !== undefined && DISPLAY_NONE.test(style);
}

/** Whether text breaks at this element's edges. In XML and JSON it does, unless the element stands amid text. */
export function isBlock(tree: Tree, node: NodeId): boolean {
  if (tree.hasHtmlNames) return BLOCKS.has(tree.tag[node]!);
  const isWords = (sibling: NodeId): boolean => sibling !== NONE && tree.isText(sibling) && tree.isSelectable(sibling);
  return tree.isElement(node) && !isWords(tree.previousSibling[node]!) && !isWords(tree.nextSibling[node]!);
}

/** Whether this element strikes out its text, as shops do with an old price. */
export function isStruck(tree: Tree, node: NodeId): boolean {
  if (!tree.hasHtmlNames) return false;
  return (
    STRUCK.has(tree.tag[node]!) ||
    LINE_THROUGH.test(tree.attribute(node, 'style') ?? '') ||
    STRUCK_CLASS.test(tree.attribute(node, 'class') ?? '')
  );
}

/**
 * The visible text of the nodes from `from` up to `to`, which must be whole subtrees.
 * `replace` may give the text to put in place of an element.
 */
export function textBetween(
  tree: Tree,
  from: NodeId,
  to: NodeId,
  replace?: (node: NodeId) => string | undefined,
): string {
  const { tag, end } = tree;
  const blockEnds: NodeId[] = [];
  let blockEnd = to;
  let text = '';
  for (let node = from; node < to;) {
    for (; node >= blockEnd; blockEnd = blockEnds.pop()!) text += ' ';
    if (tag[node] === Tag.Text) {
      text += tree.data(node++);
      continue;
    }
    const replacement = isHidden(tree, node) ? '' : replace?.(node);
    if (replacement !== undefined) {
      text += replacement;
      node = end[node]!;
      continue;
    }
    if (isBlock(tree, node)) {
      text += ' ';
      blockEnds.push(blockEnd);
      blockEnd = end[node]!;
    }
    node++;
  }
  return collapse(text);
}

/** What a reader sees of a node, which may itself be hidden. `skip` leaves out further elements inside it. */
export function textOf(tree: Tree, node: NodeId, skip?: (node: NodeId) => boolean): string {
  if (tree.isText(node)) return collapse(tree.data(node));
  const replace = skip && ((inner: NodeId) => (!skip(inner) ? undefined : isBlock(tree, inner) ? ' ' : ''));
  return textBetween(tree, node + 1, tree.end[node]!, replace);
}

/** The text of the siblings from `first` to `last`. */
export function textOfRun(tree: Tree, first: NodeId, last: NodeId): string {
  return first === last ? textOf(tree, first) : textBetween(tree, first, tree.end[last]!);
}
