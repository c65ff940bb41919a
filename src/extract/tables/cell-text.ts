import { isHiddenByPage } from '../../page/table-rows.js';
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';

const MARK_CLASS = /(?:^|\s)(?:reference|footnote-ref|noteref|noprint)(?:\s|$)/;
const LONGEST_MARK = 16;
/** Raised text with a lone closing bracket is neither a power nor part of a name. */
const NUMBERED_MARK = /^(?:(?:\d{1,2}|[a-z])\),? ?)+$/;

/** What a cell's text leaves out. */
export function isLeftOut(tree: Tree, node: NodeId): boolean {
  return tree.isElement(node) && (isHiddenByPage(tree, node) || isFootnoteMark(tree, node));
}

export function cellText(tree: Tree, cell: NodeId): string {
  return textOf(tree, cell, (node) => node !== cell && isLeftOut(tree, node));
}

/** A raised `1)`, or a superscript link to a note, whichever of the two elements is outside. */
function isFootnoteMark(tree: Tree, node: NodeId): boolean {
  const name = tree.name(node);
  if (name === 'a') {
    if (tree.attribute(node, 'role') === 'doc-noteref') return true;
    const [only, second] = tree.children(node);
    return only !== undefined && second === undefined && tree.name(only) === 'sup' && linksWithinPage(tree, node);
  }
  if (name !== 'sup') return false;
  if (MARK_CLASS.test(tree.attribute(node, 'class') ?? '') || NUMBERED_MARK.test(textOf(tree, node))) return true;
  for (let inner = node + 1; inner < (tree.end[node] ?? 0); inner++) {
    if (!tree.isElement(inner) || tree.name(inner) !== 'a') continue;
    const text = textOf(tree, node);
    return text.length <= LONGEST_MARK && (linksWithinPage(tree, inner) || /^\[.*\]$/.test(text));
  }
  return false;
}

function linksWithinPage(tree: Tree, link: NodeId): boolean {
  return tree.attribute(link, 'href')?.includes('#') ?? false;
}
