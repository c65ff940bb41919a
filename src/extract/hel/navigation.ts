// The two ways to move: to a node's children, and along the flow of the document.
import { perTree, type NodeId, type Tree } from '../../page/tree.js';
import { compileScan, firstIndexWhere, type ChildStep } from '../steps.js';
import type { HelStep } from './syntax.js';

/** The nodes that a step's index counts: those of `nodes` from `offset` on. */
export interface Counted {
  readonly nodes: readonly NodeId[];
  readonly offset: number;
}

export type Move = (tree: Tree, from: NodeId) => Counted;

export const TEXT_TAG = 'pcdata';

const flowsOf = perTree(() => new Map<string, NodeId[]>());

function childStepOf(tag: string): ChildStep {
  return tag === TEXT_TAG ? { kind: 'content' } : { kind: 'element', names: [tag] };
}

function compileFlow(tag: string): Move {
  const scan = compileScan(childStepOf(tag), true);
  return (tree, from) => {
    const flows = flowsOf(tree);
    if (!flows.has(tag)) {
      flows.set(tag, []);
      scan(tree, 1, tree.size, flows.get(tag)!);
    }
    const nodes = flows.get(tag)!;
    return { nodes, offset: firstIndexWhere(nodes.length, (index) => nodes[index]! > from) };
  };
}

function compileChildren(tag: string): Move {
  const scan = compileScan(childStepOf(tag), false);
  // A condition walks the same way for each value of its variable, which would otherwise take quadratic time.
  const latestOf = perTree(() => ({ from: -1, nodes: [] as NodeId[], offset: 0 }));
  return (tree, from) => {
    // XML and JSON have no html element, so there the word stands for the document.
    if (from === 0 && tag === 'html' && !tree.hasHtmlNames) return { nodes: [0], offset: 0 };
    const latest = latestOf(tree);
    if (latest.from !== from) {
      latest.from = from;
      scan(tree, from + 1, tree.end[from]!, (latest.nodes = []));
    }
    return latest;
  };
}

export function compileMove({ axis, tag }: Pick<HelStep, 'axis' | 'tag'>): Move {
  return axis === '.' ? compileChildren(tag) : compileFlow(tag);
}
