import type { NodeId } from '../../../page/tree.js';
import { firstIndexWhere } from '../../steps.js';
import type { Region } from './region.js';
import { rulerFor } from './ruler.js';

/** Document order. A derived tree stands where its host does. */
export function compareRegions(a: Region, b: Region): number {
  if (a.scope === b.scope) return compareInScope(a, b);
  // A tree is made after that of its host, so the higher id is never the outer one.
  if (a.scope.id < b.scope.id) return compareRegions(a, b.scope.host!) || -1;
  return compareRegions(a.scope.host!, b) || 1;
}

const isVisibleText = ({ kind, part }: Region): boolean => kind === 'text' && part.length === 0;

function compareInScope(a: Region, b: Region): number {
  const byNodes = a.first - b.first || b.last - a.last;
  if (!isVisibleText(a) && !isVisibleText(b)) return byNodes || a.offset - b.offset;
  if (byNodes === 0) return a.offset - b.offset;
  // Text that is cut from a node may start anywhere inside it. Only then is it worth measuring the page.
  if (a.end <= b.first || b.end <= a.first) return byNodes;
  const [startOfA, startOfB] = [startOf(a), startOf(b)];
  return startOfA.node - startOfB.node || startOfA.offset - startOfB.offset || byNodes;
}

/** The node in which a region starts, and how far into it. */
function startOf(region: Region): { node: NodeId; offset: number } {
  const { first, end } = region;
  if (!isVisibleText(region)) return { node: first, offset: -1 };
  const ruler = rulerFor(region);
  const place = ruler(first) + region.offset;
  const node = first + firstIndexWhere(end - first - 1, (index) => ruler(first + index + 1) > place);
  return { node, offset: place - ruler(node) };
}
