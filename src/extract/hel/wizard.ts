// The extraction wizard: the HEL paths that lead to a node.
import { perTree, type NodeId, type Tree } from '../../page/tree.js';
import { writeString } from '../../syntax/scanner.js';
import { firstIndexWhere } from '../steps.js';
import { compileMove, TEXT_TAG, type Move } from './navigation.js';
import { TAG, type HelStep } from './syntax.js';

export interface HelPaths {
  /** Such as `html.body[0].table[0].tr[1].td[0]`. */
  readonly hierarchy: string;
  /** Such as `html->td[3]`. */
  readonly flow: string;
}

const PLAIN_TAG = new RegExp(`^${TAG.source}$`, 'u');
const movesOf = perTree(() => new Map<string, Move>());

function stepTo(tree: Tree, axis: HelStep['axis'], from: NodeId, node: NodeId): string {
  const tag = tree.isText(node) ? TEXT_TAG : tree.name(node);
  const moves = movesOf(tree);
  if (!moves.has(axis + tag)) moves.set(axis + tag, compileMove({ axis, tag }));
  const { nodes, offset } = moves.get(axis + tag)!(tree, from);
  const position = firstIndexWhere(nodes.length, (index) => nodes[index]! >= node) - offset;
  return `${axis}${PLAIN_TAG.test(tag) ? tag : writeString(tag)}[${position}]`;
}

export function helPathsOf(tree: Tree, node: NodeId): HelPaths {
  const root = tree.hasHtmlNames ? tree.children(0)[0]! : 0;
  if (node <= root) return { hierarchy: 'html', flow: 'html' };
  let hierarchy = '';
  for (let step = node; step > root;) {
    let from = tree.parent[step]!;
    // Rows count through a table's sections, as people see them.
    if (tree.name(step) === 'tr' && tree.isTransparent(from) && tree.name(tree.parent[from]!) === 'table') {
      from = tree.parent[from]!;
    }
    hierarchy = stepTo(tree, '.', from, step) + hierarchy;
    step = from;
  }
  return { hierarchy: `html${hierarchy}`, flow: `html${stepTo(tree, '->', root, node)}` };
}
