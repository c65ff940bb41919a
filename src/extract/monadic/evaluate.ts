// TMNF in O(|program| × |tree|): each fact is derived once, and then meets each rule that mentions it once.
import { NONE, perTree, type NodeId, type Tree } from '../../page/tree.js';
import { tagsOf } from '../steps.js';
import { LABEL_PREFIX, type Move, type Predicate, type Tmnf, type TmnfRule } from './tmnf.js';

/** The moves between the nodes that rules can see, which leaves out blank text. */
const movesOf = perTree((tree): Record<Move, Int32Array> => {
  const [first, next, aboveFirst, previous, last] = [0, 1, 2, 3, 4].map(() => new Int32Array(tree.size).fill(NONE));
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isSelectable(node)) continue;
    const parent = tree.parent[node]!;
    const left = (previous![node] = last![parent]!);
    if (left === NONE) [first![parent], aboveFirst![node]] = [node, parent];
    else next![left] = node;
    last![parent] = node;
  }
  return { firstchild: first!, nextsibling: next!, 'firstchild⁻¹': aboveFirst!, 'nextsibling⁻¹': previous! };
});

function builtInTest(tree: Tree, name: string): (node: NodeId) => boolean {
  const moves = movesOf(tree);
  if (name === 'root') return (node) => node === 0;
  if (name === 'text') return (node) => tree.isText(node);
  if (name === 'leaf') return (node) => moves.firstchild[node] === NONE;
  if (name === 'firstsibling') return (node) => moves['firstchild⁻¹'][node] !== NONE;
  if (name === 'lastsibling') return (node) => node > 0 && moves.nextsibling[node] === NONE;
  const [asWritten, inLowerCase] = tagsOf(tree, [name.slice(LABEL_PREFIX.length)]);
  return (node) => tree.tag[node] === asWritten || tree.tag[node] === inLowerCase;
}

/** Which predicates hold at which nodes, a bit for each. */
export class Marking {
  private readonly bits: (Uint32Array | undefined)[] = [];
  private readonly size: number;

  constructor(size: number) {
    this.size = size;
  }

  has(predicate: Predicate, node: NodeId): boolean {
    return ((this.bits[predicate]?.[node >>> 5] ?? 0) & (1 << node)) !== 0;
  }

  /** False if it was known. */
  add(predicate: Predicate, node: NodeId): boolean {
    if (this.has(predicate, node)) return false;
    (this.bits[predicate] ??= new Uint32Array((this.size >>> 5) + 1))[node >>> 5]! |= 1 << node;
    return true;
  }

  /** In document order. */
  nodesOf(predicate: Predicate): NodeId[] {
    const nodes: NodeId[] = [];
    for (let node = 0; node < this.size; node++) if (this.has(predicate, node)) nodes.push(node);
    return nodes;
  }
}

export function compileTmnf({ predicates, rules }: Tmnf): (tree: Tree) => Marking {
  const waiting = predicates.map((): TmnfRule[] => []);
  for (const { head, body, other, move } of rules) {
    waiting[body]!.push({ head, body, other, move });
    if (other !== undefined) waiting[other]!.push({ head, body: other, other: body, move });
  }

  return (tree) => {
    const moves = movesOf(tree);
    const triggers = waiting.map((list) =>
      list.map(({ head, other, move }) => ({ head, other, links: move && moves[move] })),
    );
    const marking = new Marking(tree.size);
    const queue: number[] = [];

    // A clause has at most two literals, so the other literal's bit serves as its counter.
    function propagate(): void {
      while (queue.length > 0) {
        const node = queue.pop()!;
        for (const { head, other, links } of triggers[queue.pop()!]!) {
          const target = links ? links[node]! : node;
          if (target === NONE || (other !== undefined && !marking.has(other, node))) continue;
          if (marking.add(head, target)) queue.push(head, target);
        }
      }
    }

    predicates.forEach(({ name, isBuiltIn, negated }, predicate) => {
      if (!isBuiltIn) return;
      const test = builtInTest(tree, name!);
      for (let node = 0; node < tree.size; node++) {
        if (test(node) === negated || (node > 0 && !tree.isSelectable(node))) continue;
        marking.add(predicate, node);
        queue.push(predicate, node);
        propagate();
      }
    });
    return marking;
  };
}
