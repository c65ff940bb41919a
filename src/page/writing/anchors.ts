// Links within a page: the marks that only anchor a heading, and footnotes.
import { Tag, TagSet } from '../tags.js';
import { isBlock, textOf } from '../text.js';
import { NONE, perTree, type NodeId, type Tree } from '../tree.js';

const ANCHOR_MARK =
  /^(?:[¶#§⚓↩↑🔗\s\p{Co}\p{Cf}]|\p{Variation_Selector})*$|^(?:permalink|link to this|direct link|anchor)\b/iu;
const NOTE_MARK = /^[[(]?(?:(?:note |n ?)?\d{1,4}|[a-z]|[*†‡]+)[\])]?$/i;
const NOTE_NAME = /note|\bfn/i;
/** What leads back from a note, or repeats its number. */
const BACKLINK_CLASS =
  /(?:^|\s)(?:label|backrefs|mw-cite-backlink|\S*(?:backref|footnote-back|reversefootnote)\S*)(?:\s|$)/;
const NOTE_TAGS = new TagSet('li p div aside dd');
const MOST_MARK_NODES = 12;
const MOST_NOTE_NODES = 500;

/** The id that a link within the page leads to. */
export function fragmentOf(tree: Tree, node: NodeId): string | undefined {
  const href = tree.tag[node] === Tag.A ? tree.attribute(node, 'href') : undefined;
  return href?.startsWith('#') ? href.slice(1) : undefined;
}

/** Whether this is a `¶` or the like, which only gives the address of its heading, or a wiki's link to edit it. */
export function isAnchorMark(tree: Tree, node: NodeId): boolean {
  if (tree.tag[node] === Tag.Span) return tree.attribute(node, 'class') === 'mw-editsection';
  if (
    tree.tag[node] !== Tag.A ||
    tree.end[node]! - node > MOST_MARK_NODES ||
    !tree.attribute(node, 'href')?.includes('#')
  )
    return false;
  const text = textOf(tree, node);
  return ANCHOR_MARK.test(text) && (text !== '' || !tree.tag.subarray(node, tree.end[node]).includes(Tag.Img));
}

const nodesById = perTree((tree) => {
  const nodes = new Map<string, NodeId>();
  for (let node = tree.size - 1; node > 0; node--) {
    const id = tree.attribute(node, 'id') ?? (tree.tag[node] === Tag.A ? tree.attribute(node, 'name') : undefined);
    if (id) nodes.set(id, node);
  }
  return nodes;
});

/** The footnote that a link is the mark of, or `NONE`. */
export function footnoteOf(tree: Tree, link: NodeId): NodeId {
  const { tag, parent, end } = tree;
  const id = fragmentOf(tree, link);
  if (!id || end[link]! - link > MOST_MARK_NODES || !NOTE_MARK.test(textOf(tree, link))) return NONE;
  const isRaised = tag[parent[link]!] === Tag.Sup || tag[link + 1] === Tag.Sup;
  if (
    !isRaised &&
    !NOTE_NAME.test(`${id} ${tree.attribute(link, 'class') ?? ''} ${tree.attribute(link, 'role') ?? ''}`)
  )
    return NONE;
  let note = nodesById(tree).get(id) ?? NONE;
  while (note > 0 && !isBlock(tree, note)) note = parent[note]!;
  const isNote = note > link && NOTE_TAGS.has(tag[note]!) && end[note]! - note <= MOST_NOTE_NODES;
  return isNote ? note : NONE;
}

/** Whether an element in a footnote only leads back to its mark. */
export function isBacklink(tree: Tree, node: NodeId): boolean {
  if (BACKLINK_CLASS.test(tree.attribute(node, 'class') ?? '')) return true;
  return fragmentOf(tree, node) !== undefined && !/\p{L}{2}/u.test(textOf(tree, node));
}
