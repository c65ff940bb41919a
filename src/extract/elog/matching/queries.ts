// css() and xpath() as the first step of a path. In both, the members of a run count as its children.
import { compileCss } from '../../../page/css.js';
import { TreeBuilder } from '../../../page/tree-builder.js';
import { NONE, perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { compileXPath } from '../../../page/xpath/compile.js';
import type { Place } from '../../../syntax/problem.js';
import { firstIndexWhere } from '../../steps.js';
import type { Region } from './region.js';

export function compileCssQuery(selector: string, at: () => Place): (within: Region) => Region[] {
  const search = compileCss(selector, at);
  // Runs of one parent come in a row, and share one search of it.
  const latestOf = perTree(() => ({ parent: NONE, nodes: [] as NodeId[] }));

  function searchRun(tree: Tree, { first, end }: Region): NodeId[] {
    const latest = latestOf(tree);
    if (latest.parent !== tree.parent[first]) {
      latest.parent = tree.parent[first]!;
      latest.nodes = search(tree, latest.parent);
    }
    const indexOf = (node: NodeId): number =>
      firstIndexWhere(latest.nodes.length, (index) => latest.nodes[index]! >= node);
    return latest.nodes.slice(indexOf(first), indexOf(end));
  }

  return (within) => {
    const { tree } = within.scope.page;
    return within.nodes(within.kind === 'run' ? searchRun(tree, within) : search(tree, within.first));
  };
}

/** A tree whose root stands for the run, so that positions count from its first member. Nodes keep their order. */
function treeOfRun({ scope, first, end }: Region): Tree {
  const { tree } = scope.page;
  const builder = new TreeBuilder(tree.kind, { maxNodes: Infinity });
  const openEnds: NodeId[] = [];
  for (let node = first; node < end; node++) {
    for (; node >= (openEnds.at(-1) ?? end); openEnds.pop()) builder.close();
    if (tree.isText(node)) builder.text(tree.data(node) || ' ');
    else {
      builder.open(tree.name(node), tree.attributes(node));
      openEnds.push(tree.end[node]!);
    }
  }
  return builder.finish();
}

export function compileXPathQuery(query: string, at: () => Place): (within: Region) => Region[] {
  const evaluate = compileXPath(query, at);
  return (within) => {
    const { tree } = within.scope.page;
    const isRun = within.kind === 'run';
    const result = isRun ? evaluate(treeOfRun(within), 0) : evaluate(tree, within.first);
    if (!Array.isArray(result)) {
      return result === false || result === '' || Number.isNaN(result) ? [] : [within.computed(String(result))];
    }
    const shift = isRun ? within.first - 1 : 0;
    return result.flatMap((node) => {
      if (typeof node !== 'number') return within.node(node.owner + shift).textPart(`@${node.name}`, node.value);
      if (isRun && node === 0) return within.copy();
      return tree.isText(node + shift) && !tree.isSelectable(node + shift) ? [] : within.node(node + shift);
    });
  };
}
