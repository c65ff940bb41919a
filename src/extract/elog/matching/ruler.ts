// Places in a page's visible text, counted in non-blank characters.
import { collapse, isHidden } from '../../../page/text.js';
import { perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { countNonBlank, type Region } from './region.js';

/** Gives the number of characters that come before a node. */
type Ruler = (node: NodeId) => number;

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
export function rulerFor({ scope, first, last }: Region): Ruler {
  const { tree } = scope.page;
  const root = hiddenRootsOf(tree)[first === last ? first : tree.parent[first]!]!;
  const rulers = rulersOf(tree);
  if (!rulers.has(root)) rulers.set(root, makeRuler(tree, root));
  return rulers.get(root)!;
}
