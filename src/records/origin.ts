import { xpathOf } from '../page/node-path.js';
import type { Page } from '../page/page.js';
import { NONE, type NodeId, type Tree } from '../page/tree.js';
import type { Origin } from './record.js';

function inheritedAttribute(tree: Tree, node: NodeId, name: string): string | undefined {
  for (let holder = node; holder !== NONE; holder = tree.parent[holder]!) {
    const value = tree.attribute(holder, name);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Where a value that was read from `node` as `text` came from. What is not known is left out. */
export function originOf(page: Page, node: NodeId, text: string): Origin {
  const { tree } = page;
  const origin: Origin = { page: page.source, text, xpath: xpathOf(tree, node) };
  const [line, span] = [tree.line(node), tree.sourceSpan(node)];
  if (line !== undefined) origin.line = line;
  if (span) [origin.start, origin.end] = span;
  if (tree.kind === 'pdf') {
    const [pdfPage, box] = [inheritedAttribute(tree, node, 'data-page'), inheritedAttribute(tree, node, 'data-box')];
    if (pdfPage) origin.pdfPage = Number(pdfPage);
    if (box) origin.box = box.split(/[\s,]+/).map(Number);
  }
  if (page.fetchedAt) origin.fetchedAt = page.fetchedAt;
  return origin;
}
