import { byClass } from '../page/classes.js';
import { NONE, perTree, type NodeId, type Tree } from '../page/tree.js';
import { fold } from '../values/fold.js';
import { remember } from '../values/lazy.js';

const BESIDE_CLASS = ['id', 'itemprop', 'data-testid', 'data-test'];
const NAMING_ATTRIBUTES = ['class', ...BESIDE_CLASS];
/** Longer attributes are lists of styling classes, which say nothing of the content. */
const LONGEST_ATTRIBUTE = 200;
const PLAIN_WORDS = /^[a-z]+(?:[-_][a-z]+)*$/;
const HUMP = /[a-z](?=[A-Z\d])/g;

/** The folded words of an identifier: `salePrice`, `sale-price` and `og:sale_price` all end in "sale price". */
export function wordsOfName(name: string): string {
  return PLAIN_WORDS.test(name) ? name.replace(/[-_]/g, ' ') : fold(name.replace(HUMP, '$& '));
}

/** What the markup calls each element. Pages repeat their classes, so each spelling is split only once. */
class MarkupNames {
  /** Each distinct way in which an element was named so far: the words of its classes and its id. */
  readonly distinct: (readonly string[])[] = [[]];
  private readonly places: Int32Array;
  private readonly placeOfSpelling = new Map([['', 0]]);
  private readonly placeByClass: (node: NodeId) => number;
  private readonly words = new Map<string, string>();

  constructor(private readonly tree: Tree) {
    this.places = new Int32Array(tree.size).fill(NONE);
    this.placeByClass = byClass(tree, (classes) => this.add(classes.slice(0, LONGEST_ATTRIBUTE)));
  }

  of(node: NodeId): readonly string[] {
    return this.distinct[this.placeOf(node)]!;
  }

  /** Where a node's names stand in `distinct`. Place 0 has none. */
  placeOf(node: NodeId): number {
    if (this.places[node] === NONE) this.places[node] = this.read(node);
    return this.places[node]!;
  }

  private read(node: NodeId): number {
    const { tree } = this;
    // An element with nothing inside names no text.
    if (tree.end[node] === node + 1) return 0;
    if (tree.hasHtmlNames && !BESIDE_CLASS.some((name) => tree.hasAttribute(node, name)))
      return this.placeByClass(node);
    let written = tree.hasHtmlNames ? '' : tree.name(node);
    for (const attribute of NAMING_ATTRIBUTES) {
      const value = tree.attribute(node, attribute)?.slice(0, LONGEST_ATTRIBUTE);
      if (value) written = written ? `${written} ${value}` : value;
    }
    return this.add(written);
  }

  private add(written: string): number {
    const wordsOf = (name: string): string => remember(this.words, name, () => wordsOfName(name));
    const split = (): string[] => (written.match(/\S+/g) ?? ['']).map(wordsOf);
    return remember(this.placeOfSpelling, written, () => this.distinct.push(split()) - 1);
  }
}

export const markupNamesOf = perTree((tree: Tree): MarkupNames => new MarkupNames(tree));

/** Makes a function of a node's names that runs once for each distinct set of names. */
export function byMarkupNames<T>(tree: Tree, judge: (names: readonly string[]) => T): (node: NodeId) => T {
  const names = markupNamesOf(tree);
  const verdicts: T[] = [];
  return (node) => {
    const place = names.placeOf(node);
    while (verdicts.length <= place) verdicts.push(judge(names.distinct[verdicts.length]!));
    return verdicts[place]!;
  };
}
