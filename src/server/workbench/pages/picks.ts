import { helPathsOf } from '../../../extract/hel/wizard.js';
import type { PickedValue } from '../../../learn/example.js';
import { addressOf } from '../../../page/address.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import { textOf } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { UsageError } from '../../../syntax/problem.js';
import type { NodeFacts } from '../protocol.js';
import type { Pick } from '../requests.js';
import { spanOf } from './places.js';

const LONGEST_SAMPLE = 200;

export function checkNode({ size }: Tree, node: NodeId): void {
  if (!(node < size)) throw new UsageError({ code: 'bad-request', cause: `the page has no node ${node}` });
}

/** The link around a node, or else the first one in it. */
export function linkAt(tree: Tree, node: NodeId): NodeId | undefined {
  const isLink = (other: NodeId): boolean => tree.tag[other] === Tag.A && tree.attribute(other, 'href') !== undefined;
  for (let outer = node; outer > 0; outer = tree.parent[outer]!) if (isLink(outer)) return outer;
  for (let inner = node; inner < tree.end[node]!; inner++) if (isLink(inner)) return inner;
  return undefined;
}

function imageAt(tree: Tree, node: NodeId): NodeId | undefined {
  const offset = tree.tag.subarray(node, tree.end[node]).indexOf(Tag.Img);
  return offset < 0 ? undefined : node + offset;
}

/** A node with no text stands for its image or link. */
export function pickedValueOf({ tree }: Page, { node, range, take }: Pick): PickedValue {
  if (take?.startsWith('@')) return { node, attribute: take.slice(1) };
  if (range) return { node, span: spanOf(tree, node, range) };
  if (take === 'text' || (take === undefined && textOf(tree, node))) return { node };
  const holder = take === 'link' ? linkAt(tree, node) : (imageAt(tree, node) ?? linkAt(tree, node));
  return holder === undefined ? { node } : { node: holder, address: true };
}

export function factsOf(page: Page, node: NodeId): NodeFacts {
  const { tree } = page;
  checkNode(tree, node);
  const [link, image] = [linkAt(tree, node), imageAt(tree, node)].map((holder) =>
    holder === undefined ? undefined : addressOf(page, holder),
  );
  const attributes = tree.attributes(node).flatMap(([name, value]) => (value.trim() ? name : []));
  return { text: textOf(tree, node).slice(0, LONGEST_SAMPLE), link, image, attributes, hel: helPathsOf(tree, node) };
}
