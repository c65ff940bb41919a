// The one definition of a page's text. A walk of its own uses `isHidden`, `isBlock` and `shownData`.
import { lowered, raised } from '../values/superscripts.js';
import { byClass } from './classes.js';
import { Tag, TagSet } from './tags.js';
import { NONE, type NodeId, type Tree } from './tree.js';

export const UNSEEN = new TagSet('script style noscript template iframe noembed noframes');
/** The readings that are printed above the characters of a word. */
const RUBY_READINGS = new TagSet('rt rtc rp');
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
const HAS_UNEVEN_SPACE = /[^\S ]| {2}/;
/** A `sup` or `sub` with more nodes than this holds small print, and no exponent. */
const LARGEST_SCRIPT = 8;
/** An exponent, the number of a note, or cents with their currency: `-3`, `n+1`, `1, 2`, `99 zł`. Not `[1]` or `2nd`. */
const RAISED_FIGURE = /^[-−–+(]*[\dn][-−–+()\dn.,/ ]{0,12}(?:\p{Sc}|(?<=\d ?)(?!st|nd|rd|th)\p{L}{1,3}\.?)?$/u;
/** A whole amount and its decimal mark, but not a year that ends a sentence. */
const OPEN_AMOUNT = /(?<!(?:^|[^\p{Sc}\d])(?:19|20)\d)\d[.,]$/u;

/** Trims, and turns each run of white space, no-break spaces too, into one space. */
export function collapse(text: string): string {
  const trimmed = text.trim();
  // Replacing costs more than testing, even where there is nothing to replace.
  return HAS_UNEVEN_SPACE.test(trimmed) ? trimmed.replace(UNEVEN_SPACE, ' ') : trimmed;
}

/** Whether this element is left out of the text of the elements around it. */
export function isHidden(tree: Tree, node: NodeId): boolean {
  if (!tree.hasHtmlNames) return false;
  const tag = tree.tag[node]!;
  if (UNSEEN.has(tag) || RUBY_READINGS.has(tag) || tree.hasAttribute(node, 'hidden')) return true;
  const style = tree.attribute(node, 'style');
  return style !== undefined && DISPLAY_NONE.test(style);
}

/** Whether text breaks at this element's edges. In XML and JSON it does, unless the element stands amid text. */
export function isBlock(tree: Tree, node: NodeId): boolean {
  if (tree.hasHtmlNames) return BLOCKS.has(tree.tag[node]!);
  const isWords = (sibling: NodeId): boolean => sibling !== NONE && tree.isText(sibling) && tree.isSelectable(sibling);
  return tree.isElement(node) && !isWords(tree.previousSibling[node]!) && !isWords(tree.nextSibling[node]!);
}

/** Whether this is the `cite` that opens a quotation with "Ann said:", or ends it. Style sheets give it a line of its own. */
function isAttribution(tree: Tree, node: NodeId): boolean {
  if (tree.name(node) !== 'cite' || !tree.hasHtmlNames) return false;
  const parent = tree.parent[node]!;
  if (tree.tag[parent] !== Tag.Blockquote && tree.tag[tree.parent[parent]!] !== Tag.Blockquote) return false;
  const end = tree.end[node]!;
  const followsSentence = /[.!?…"”]$/.test(tree.data(node - 1));
  return (
    /[:：]$/.test(dataBetween(tree, node, end)) ||
    (followsSentence && !dataBetween(tree, end, tree.end[parent]!).trim())
  );
}

function isStruckByTagOrStyle(tree: Tree, node: NodeId): boolean {
  const style = tree.attribute(node, 'style');
  return STRUCK.has(tree.tag[node]!) || (style !== undefined && LINE_THROUGH.test(style));
}

/** Whether this element strikes out its text, as shops do with an old price. */
export function isStruck(tree: Tree, node: NodeId): boolean {
  return (
    tree.hasHtmlNames && (isStruckByTagOrStyle(tree, node) || STRUCK_CLASS.test(tree.attribute(node, 'class') ?? ''))
  );
}

/** The same, for a walk of the whole page. */
export function struckReader(tree: Tree): (node: NodeId) => boolean {
  const hasStruckClass = byClass(tree, (classes) => STRUCK_CLASS.test(classes));
  return (node) => tree.hasHtmlNames && (isStruckByTagOrStyle(tree, node) || hasStruckClass(node));
}

function dataBetween(tree: Tree, from: NodeId, to: NodeId): string {
  let data = '';
  for (let node = Math.max(from, 0); node < to; node++) data += tree.data(node);
  return data;
}

/** How the text in a `sup` or `sub` is spelled, so that its digits do not run into a number: `10⁵`, `1¹/₂`. */
function spelledInScript(tree: Tree, script: NodeId, data: string): string {
  const text = collapse(dataBetween(tree, script, tree.end[script]!));
  const before = dataBetween(tree, script - LARGEST_SCRIPT, script).slice(-LARGEST_SCRIPT);
  if (tree.tag[script] === Tag.Sub) return /^\d+$/.test(text) && /\d[/⁄]?$/.test(before) ? lowered(data) : data;
  const endsAmount = /^\d\d(?!\d)/.test(text) && OPEN_AMOUNT.test(before);
  return RAISED_FIGURE.test(text) && !endsAmount ? raised(data) : data;
}

/**
 * A text node's characters as the text around it has them. They are as many as in `tree.data`, and not yet collapsed.
 * Elements before `from` have no effect, so that a superscript read by itself has plain digits.
 */
export function shownData(tree: Tree, node: NodeId, from: NodeId = 0): string {
  const { tag, parent, end } = tree;
  const data = tree.data(node);
  if (!tree.hasHtmlNames) return data;
  for (
    let holder = parent[node]!;
    holder >= from && end[holder]! - holder <= LARGEST_SCRIPT;
    holder = parent[holder]!
  ) {
    if (tag[holder] === Tag.Sup || tag[holder] === Tag.Sub) return spelledInScript(tree, holder, data);
  }
  return data;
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
  if (to === from + 1 && tag[from] === Tag.Text) return collapse(tree.data(from));
  const blockEnds: NodeId[] = [];
  let blockEnd = to;
  let text = '';
  for (let node = from; node < to;) {
    for (; node >= blockEnd; blockEnd = blockEnds.pop()!) text += ' ';
    if (tag[node] === Tag.Text) {
      text += shownData(tree, node++, from);
      continue;
    }
    const replacement = isHidden(tree, node) ? '' : replace?.(node);
    if (replacement !== undefined) {
      text += replacement;
      node = end[node]!;
      continue;
    }
    if (isBlock(tree, node) || isAttribution(tree, node)) {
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

/** The text of a `pre` or `code` with its spaces and line breaks. `skip` says which elements are left out. */
export function preformattedText(tree: Tree, element: NodeId, skip = isHidden): string {
  let text = '';
  for (let node = element + 1; node < tree.end[element]!; node++) {
    if (tree.isText(node)) text += shownData(tree, node, element + 1);
    else if (skip(tree, node)) node = tree.end[node]! - 1;
    else if (tree.tag[node] === Tag.Br) text += '\n';
  }
  return text;
}
