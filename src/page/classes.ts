// Pages repeat their classes, so whatever is read from them is read once for each spelling.
import { perTree, type NodeId, type Tree } from './tree.js';

class Spellings {
  readonly distinct = [''];
  /** By node, its place in `distinct` plus 1, or 0 while that is not known. */
  private readonly places: Int32Array;
  private readonly placeOfSpelling = new Map([['', 0]]);

  constructor(private readonly tree: Tree) {
    this.places = new Int32Array(tree.size);
  }

  placeOf(node: NodeId): number {
    return (this.places[node] ||= this.read(node) + 1) - 1;
  }

  private read(node: NodeId): number {
    const written = this.tree.attribute(node, 'class');
    if (written === undefined) return 0;
    let place = this.placeOfSpelling.get(written);
    if (place === undefined) this.placeOfSpelling.set(written, (place = this.distinct.push(written) - 1));
    return place;
  }
}

const spellingsOf = perTree((tree) => new Spellings(tree));

/** Makes a function of a node's `class` attribute, which is empty where it has none. */
export function byClass<T>(tree: Tree, judge: (classes: string) => NonNullable<T>): (node: NodeId) => T {
  const spellings = spellingsOf(tree);
  const verdicts: (T | undefined)[] = [];
  return (node) => {
    const place = spellings.placeOf(node);
    while (verdicts.length <= place) verdicts.push(undefined);
    return (verdicts[place] ??= judge(spellings.distinct[place]!));
  };
}
