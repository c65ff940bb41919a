// How records are built, so that they can be compared.
import { byClass } from '../../page/classes.js';
import { TagSet } from '../../page/tags.js';
import { perTree, type NodeId, type Tree } from '../../page/tree.js';
import { remember } from '../../values/lazy.js';
import { setLikeness } from '../../values/similarity.js';
import { mix } from '../words.js';

/** These come and go with the wording, as when a search marks its hits. */
export const EMPHASIS = new TagSet('b i em strong u br wbr font sup sub path');
const PAIR_WIDTH = 3;
const MOST_CLASSES = 5;
const MOST_NODES_COMPARED = 200;

/** Gives each distinct text, or pair of 32-bit integers, a small number from 1. */
export class Numbering {
  private count = 0;
  private readonly numbers = new Map<string | number, number>();
  /** Rows of a pair and its number, with open addressing. As a key of a `Map`, a pair would be boxed. */
  private pairs = new Int32Array(PAIR_WIDTH * 4);
  private pairCount = 0;

  of(key: string | number): number {
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = ++this.count));
    return number;
  }

  ofPair(first: number, second: number): number {
    const row = this.rowOf(first, second);
    if (this.pairs[row + 2] !== 0) return this.pairs[row + 2]!;
    this.put(row, first, second, ++this.count);
    if (2 * PAIR_WIDTH * ++this.pairCount > this.pairs.length) this.grow();
    return this.count;
  }

  private rowOf(first: number, second: number): number {
    const { pairs } = this;
    const mask = pairs.length / PAIR_WIDTH - 1;
    for (let place = mix(mix(mix(1, first), second), 0); ; place++) {
      const row = PAIR_WIDTH * (place & mask);
      if (pairs[row + 2] === 0 || (pairs[row] === first && pairs[row + 1] === second)) return row;
    }
  }

  private put(row: number, first: number, second: number, number: number): void {
    this.pairs[row] = first;
    this.pairs[row + 1] = second;
    this.pairs[row + 2] = number;
  }

  private grow(): void {
    const old = this.pairs;
    this.pairs = new Int32Array(4 * old.length);
    for (let row = 0; row < old.length; row += PAIR_WIDTH)
      if (old[row + 2] !== 0) this.put(this.rowOf(old[row]!, old[row + 1]!), old[row]!, old[row + 1]!, old[row + 2]!);
  }
}

/** A number for each of an element's first classes. Long figures are left out, so `post-1207` is like `post-1310`. */
export const classNumbersOf = perTree((tree: Tree): ((node: NodeId) => readonly number[]) => {
  const names = new Numbering();
  return byClass(tree, (written) =>
    (written.replace(/\d{3,}\b/g, '').match(/\S+/g) ?? []).slice(0, MOST_CLASSES).map((name) => names.of(name)),
  );
});

/** The parts that a record is built of: each tag under its parent's tag, and the first class of each element. */
export type Shape = ReadonlySet<number>;

/** Gives the shape of an element's inside, or of a run of siblings. */
export const shapesOf = perTree((tree: Tree): ((first: NodeId, last: NodeId) => Shape) => {
  const classesOf = classNumbersOf(tree);
  const known = new Map<number, Shape>();
  return (first, last) =>
    remember(known, first * tree.size + last, () => {
      const from = first === last ? first + 1 : first;
      const parts = new Set<number>();
      for (let node = from; node < Math.min(tree.end[last]!, first + MOST_NODES_COMPARED); node++) {
        if (!tree.isElement(node) || (tree.hasHtmlNames && EMPHASIS.has(tree.tag[node]!))) continue;
        const parent = tree.parent[node]!;
        parts.add((parent < from ? 0 : tree.tag[parent]!) * 2 ** 14 + tree.tag[node]!);
        const [name] = classesOf(node);
        if (name) parts.add(-name);
      }
      return parts;
    });
});

/** From 0 to 1: how much two shapes have in common. */
export const shapeLikeness = (a: Shape, b: Shape): number => (a.size + b.size === 0 ? 1 : setLikeness(a, b));

export type TextForm = 'none' | 'price' | 'date' | 'number' | 'words' | 'sentence';

/** Text that is longer than this is prose. */
export const LONGEST_PHRASE = 80;
const PRICE =
  /\p{Sc} ?\d|\d ?\p{Sc}|\d[.,]\d\d ?(?:[A-Z]{3}|kr|zł|Kč)|\b(?:[A-Z]{3}|Rs\.?|kr\.?) ?\d[\d.,]*[.,]\d\d\b/u;
const DATE =
  /\b\d\d?(?:st|nd|rd|th|\.)?,? \p{L}{3,}\.?,? (?:19|20)\d\d\b|\p{L}{3}\.? \d\d?(?:st|nd|rd|th)?, (?:19|20)\d\d\b|\b\d\d?:\d\d\b|\b\d{1,4}([./-])\d\d?\1\d{2,4}\b|\bago\b/u;
const NUMBER = /^\P{L}*\d\P{L}*(?:\p{L}+\P{L}*)?$/u;

/** What a text looks like at a glance. That is enough to compare records, and far quicker than reading its value. */
export function formOf(text: string): TextForm {
  if (text.length > LONGEST_PHRASE) return 'sentence';
  if (!/\d/.test(text)) return text ? 'words' : 'none';
  return PRICE.test(text) ? 'price' : DATE.test(text) ? 'date' : NUMBER.test(text) ? 'number' : 'words';
}
