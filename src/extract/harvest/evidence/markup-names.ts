import { perTree, type NodeId, type Tree } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';

const NAMING_ATTRIBUTES = ['class', 'id', 'itemprop', 'data-testid', 'data-test'];
/** Longer attributes are lists of styling classes, which say nothing of the content. */
const LONGEST_ATTRIBUTE = 200;

/** The folded words of an identifier: `salePrice`, `sale-price` and `og:sale_price` all end in "sale price". */
export function wordsOfName(name: string): string {
  return fold(name.replace(/([a-z])([A-Z\d])/g, '$1 $2'));
}

export interface MarkupNames {
  /** Each distinct way in which the page names an element: the words of its classes and its id. */
  readonly distinct: readonly (readonly string[])[];
  /** For each node its place in `distinct`. Place 0 has no names. */
  readonly placeOf: Int32Array;
}

/** What the markup calls each element. Pages repeat their classes, so each spelling is split only once. */
export const markupNamesOf = perTree((tree: Tree): MarkupNames => {
  const distinct: string[][] = [[]];
  const placeOf = new Int32Array(tree.size);
  const places = new Map([['', 0]]);
  const words = new Map<string, string>();
  const wordsOf = (name: string): string => words.get(name) ?? words.set(name, wordsOfName(name)).get(name)!;
  for (let node: NodeId = 1; node < tree.size; node++) {
    // An element with nothing inside names no text.
    if (tree.end[node] === node + 1) continue;
    let written = tree.hasHtmlNames ? '' : tree.name(node);
    for (const attribute of NAMING_ATTRIBUTES) {
      const value = tree.attribute(node, attribute);
      if (value) written += ` ${value.slice(0, LONGEST_ATTRIBUTE)}`;
    }
    let place = places.get(written);
    if (place === undefined) places.set(written, (place = distinct.push(written.trim().split(/\s+/).map(wordsOf)) - 1));
    placeOf[node] = place;
  }
  return { distinct, placeOf };
});

/** Makes a function of a node's names that runs once for each distinct set of names. */
export function byMarkupNames<T>(tree: Tree, judge: (names: readonly string[]) => T): (node: NodeId) => T {
  const { distinct, placeOf } = markupNamesOf(tree);
  const verdicts = distinct.map(judge);
  return (node) => verdicts[placeOf[node]!]!;
}
