// Between places in text nodes, as a browser has them, and places in a node's visible text, as the engine has them.
import { hostOf } from '../../../extract/elog/instance-base.js';
import type { Region } from '../../../extract/elog/matching/region.js';
import { isHidden, textOf } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { compileXPath } from '../../../page/xpath/compile.js';
import type { Origin } from '../../../records/record.js';
import type { Mark, TextRange } from '../protocol.js';

const signsIn = (text: string): number => text.replace(/\s+/g, '').length;

/** The index just after the first `count` characters that are not blank. */
function indexAfter(text: string, count: number): number {
  let index = 0;
  for (let left = count; left > 0 && index < text.length; index++) if (/\S/.test(text[index]!)) left--;
  return index;
}

function* visibleTexts(tree: Tree, first: NodeId, last: NodeId): Generator<NodeId> {
  for (let node = first; node < tree.end[last]!; node++) {
    if (tree.isText(node)) yield node;
    else if (node !== first && isHidden(tree, node)) node = tree.end[node]! - 1;
  }
}

/** The stretch of a node's visible text that a selection covers. */
export function spanOf(
  tree: Tree,
  node: NodeId,
  [startNode, startOffset, endNode, endOffset]: TextRange,
): [number, number] {
  const signsBefore = (textNode: NodeId, offset: number): number => {
    const earlier = [...visibleTexts(tree, node, node)].filter((other) => other < textNode);
    return signsIn(earlier.map((other) => tree.data(other)).join('') + tree.data(textNode).slice(0, offset));
  };
  const text = textOf(tree, node);
  return [
    indexAfter(text, signsBefore(startNode, startOffset) + 1) - 1,
    indexAfter(text, signsBefore(endNode, endOffset)),
  ];
}

function rangeOf({ scope, first, last, offset, text }: Region): TextRange | undefined {
  const { tree } = scope.page;
  const placeAfter = (count: number): [NodeId, number] | undefined => {
    let left = count;
    for (const node of visibleTexts(tree, first, last)) {
      const signs = signsIn(tree.data(node));
      if (left <= signs) return [node, indexAfter(tree.data(node), left)];
      left -= signs;
    }
    return undefined;
  };
  const [start, end] = [placeAfter(offset + 1), placeAfter(offset + signsIn(text))];
  return start && end && [start[0], start[1] - 1, ...end];
}

export function markOf(region: Region): Mark {
  const host = hostOf(region);
  const range = host.kind === 'text' && host.part === '' ? rangeOf(host) : undefined;
  return range ? [host.first, host.last, range] : [host.first, host.last];
}

/** The node that a value came from. */
export function nodeAt(tree: Tree, { xpath }: Origin): NodeId | undefined {
  const found = xpath === undefined ? [] : compileXPath(xpath)(tree, 0);
  const [node] = Array.isArray(found) ? found : [];
  return typeof node === 'object' ? node.owner : node;
}
