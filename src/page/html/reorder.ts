import { keepAlive } from '../memory.js';
import { NONE, type NodeId } from '../tree.js';

export interface Move {
  /** The number of nodes that had been made by then. */
  readonly time: number;
  readonly node: NodeId;
  /** `around` makes an empty node the only child of the target, and the parent of its former children. */
  readonly where: 'into' | 'before' | 'around' | 'away';
  readonly target: NodeId;
}

export interface Order {
  /** By node in document order, its number in the draft. */
  readonly drafted: Int32Array<ArrayBuffer>;
  readonly parents: Int32Array<ArrayBuffer>;
}

const opening = (node: NodeId): number => 2 * node;
const closing = (node: NodeId): number => 2 * node + 1;

/** A document as a linked list of each node's opening and closing, in which a subtree moves in constant time. */
class Outline {
  readonly next: Int32Array;
  private readonly previous: Int32Array;

  constructor(size: number) {
    this.next = new Int32Array(2 * size);
    this.previous = new Int32Array(2 * size);
    this.link(opening(0), closing(0));
  }

  append(node: NodeId, parent: NodeId): void {
    this.link(opening(node), closing(node));
    this.insert(opening(node), closing(node), closing(parent));
  }

  move({ node, where, target }: Move): void {
    const [first, last] = [opening(node), closing(node)];
    this.link(this.previous[first]!, this.next[last]!);
    if (where === 'into') this.insert(first, last, closing(target));
    if (where === 'before') this.insert(first, last, opening(target));
    if (where === 'around') {
      this.insert(first, first, this.next[opening(target)]!);
      this.insert(last, last, closing(target));
    }
  }

  private insert(first: number, last: number, before: number): void {
    this.link(this.previous[before]!, first);
    this.link(last, before);
  }

  private link(first: number, second: number): void {
    this.next[first] = second;
    this.previous[second] = first;
  }
}

/** Replays the making of the nodes and their moves, and numbers the result in document order. */
export function documentOrder(firstParents: Int32Array, moves: readonly Move[]): Order {
  const total = firstParents.length;
  const outline = new Outline(total);
  keepAlive('outline', outline, outline.next.byteLength);
  let made = 1;
  for (const move of moves) {
    for (; made < move.time; made++) outline.append(made, firstParents[made]!);
    outline.move(move);
  }
  for (; made < total; made++) outline.append(made, firstParents[made]!);

  const drafted = new Int32Array(total);
  const parents = new Int32Array(total);
  let size = 0;
  let current = NONE;
  for (let mark = opening(0); mark !== closing(0); mark = outline.next[mark]!) {
    const node = mark >> 1;
    if (mark === closing(node)) {
      current = parents[current]!;
    } else {
      drafted[size] = node;
      parents[size] = current;
      current = size++;
    }
  }
  return { drafted: drafted.subarray(0, size), parents: parents.subarray(0, size) };
}
