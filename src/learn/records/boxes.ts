// Tells replies from the boxes inside a post, such as its author's figures, which may have the post's own markup.
import { parentsOfPosts } from '../../analysis/replies.js';
import type { NodeId } from '../../page/tree.js';
import { holdsMostly } from '../auto/slot.js';
import type { View } from '../view.js';

const LEAST_WORDS_SAID = 4;
/** Chinese and Japanese set no spaces between their words. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\p{L}{2,}/gu;

/** The text nodes of a post, without those of its replies. */
export function ownTextsOf(view: View, post: NodeId, kin: ReadonlySet<NodeId>): NodeId[] {
  const { tree } = view;
  const texts: NodeId[] = [];
  for (let node = post + 1; node < tree.end[post]!; node++) {
    if (kin.has(node)) node = tree.end[node]! - 1;
    else if (tree.isText(node) && view.length(node) > 0) texts.push(node);
  }
  return texts;
}

/** The like elements that lie in others, if they are the template's: most of the outer ones have some, and they say nothing. */
export function boxesAmong(view: View, elements: readonly NodeId[]): Set<NodeId> {
  const kin = new Set(elements);
  const isMute = (element: NodeId): boolean =>
    ownTextsOf(view, element, kin).every((text) => (view.text(text).match(WORD)?.length ?? 0) < LEAST_WORDS_SAID);
  const holders = parentsOfPosts(view.tree, elements).map((parent, at) =>
    parent !== undefined && view.holds(elements[parent]!, elements[at]!) ? elements[parent] : undefined,
  );
  const isHolder = new Set(holders);
  const outer = elements.filter((_, at) => holders[at] === undefined);
  const inner = elements.filter((_, at) => holders[at] !== undefined);
  const areBoxes =
    outer.length > 1 && holdsMostly(outer, (one) => isHolder.has(one) && !isMute(one)) && holdsMostly(inner, isMute);
  return new Set(areBoxes ? inner : []);
}
