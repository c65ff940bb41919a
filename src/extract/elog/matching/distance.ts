// Finding the nearest context before or after a region. Distance counts non-blank visible characters.
import { collapse, isHidden } from '../../../page/text.js';
import { perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { firstIndexWhere } from '../../steps.js';
import { countNonBlank, type Region } from './region.js';

/** Gives the number of characters that come before a node. */
type Ruler = (node: NodeId) => number;

/** One end of a region, negated for `after`, so that in both directions a nearer context has the greater edge. */
interface Edge {
  readonly characters: number;
  /** Orders nodes that have no text between them. Text has none. */
  readonly node: number | undefined;
}

export type FindNearest = (target: Region, min: number) => { region: Region; distance: number } | undefined;

const rulersOf = perTree(() => new Map<NodeId, Ruler>());

/** For each node, the nearest hidden element that is it or holds it, or else the root. */
const hiddenRootsOf = perTree((tree) => {
  const roots = new Int32Array(tree.size);
  for (let node = 1; node < tree.size; node++) roots[node] = isHidden(tree, node) ? node : roots[tree.parent[node]!]!;
  return roots;
});

function makeRuler(tree: Tree, root: NodeId): Ruler {
  const end = tree.end[root]!;
  const before = new Int32Array(end - root + 1);
  let hiddenEnd = 0;
  for (let node = root; node < end; node++) {
    if (node > root && node >= hiddenEnd && isHidden(tree, node)) hiddenEnd = tree.end[node]!;
    const length = node >= hiddenEnd && tree.isText(node) ? countNonBlank(collapse(tree.data(node))) : 0;
    before[node - root + 1] = before[node - root]! + length;
  }
  return (node) => before[Math.max(root, Math.min(end, node)) - root]!;
}

/** Inside a hidden element that a rule has selected, its text counts after all. */
function rulerFor({ scope, first, last }: Region): Ruler {
  const { tree } = scope.page;
  const root = hiddenRootsOf(tree)[first === last ? first : tree.parent[first]!]!;
  const rulers = rulersOf(tree);
  if (!rulers.has(root)) rulers.set(root, makeRuler(tree, root));
  return rulers.get(root)!;
}

/** Sorts the contexts found in `within` once, so that each target costs a binary search. */
export function indexContexts(within: Region, contexts: readonly Region[], side: 'before' | 'after'): FindNearest {
  if (contexts.length === 0) return () => undefined;
  const sign = side === 'before' ? 1 : -1;
  const ruler = within.hasNodes ? rulerFor(within) : undefined;

  function edgeOf(region: Region, atEnd: boolean): Edge {
    if (region.kind === 'text' && region.part === within.part) {
      const offset = region.offset + (atEnd ? countNonBlank(region.text) : 0);
      const characters = ruler ? Math.min(ruler(region.first) + offset, ruler(region.end)) : offset;
      return { characters: sign * characters, node: undefined };
    }
    const node = atEnd ? region.end : region.first;
    return { characters: sign * (ruler?.(node) ?? 0), node: sign * node };
  }

  // Of nested contexts that end together, the outermost is the nearest.
  const sorted = contexts
    .filter((region) => !region.hasNodes || (region.first >= within.innerStart && region.first < within.end))
    .map((region) => ({ region, edge: edgeOf(region, side === 'before') }))
    .sort(
      (a, b) =>
        a.edge.characters - b.edge.characters ||
        (a.edge.node ?? 0) - (b.edge.node ?? 0) ||
        b.region.first - a.region.first,
    );

  return (target, min) => {
    let place: Region | undefined = target;
    while (place && place.scope !== within.scope) place = place.scope.host;
    if (!place) return undefined;
    const { characters, node = Infinity } = edgeOf(place, side === 'after');
    const isTooNear = ({ edge }: { edge: Edge }): boolean =>
      edge.characters > characters - min || (edge.node ?? -Infinity) > node;
    const nearest = sorted[firstIndexWhere(sorted.length, (index) => isTooNear(sorted[index]!)) - 1];
    return nearest && { region: nearest.region, distance: characters - nearest.edge.characters };
  };
}
