/** Many lists of integers in one flat array, which costs a fraction of an array for each. */
export class IntLists {
  /** List `n` runs from `starts[n]` to `starts[n + 1]`. */
  readonly starts: Int32Array;
  readonly values: Int32Array;

  constructor(count: number, listOf: (index: number) => readonly number[]) {
    const starts = (this.starts = new Int32Array(count + 1));
    let values = new Int32Array(4 * count);
    for (let index = 0; index < count; index++) {
      const list = listOf(index);
      const end = (starts[index + 1] = starts[index]! + list.length);
      if (end > values.length) {
        // The lists so far tell how long the rest will be.
        const larger = new Int32Array(Math.ceil(1.1 * end * Math.min(count / (index + 1), 8)));
        larger.set(values);
        values = larger;
      }
      values.set(list, starts[index]);
    }
    this.values = values.subarray(0, starts[count]);
  }

  at(index: number): Int32Array {
    return this.values.subarray(this.starts[index], this.starts[index + 1]);
  }
}

/** In a small table every term is rare. Counting some unseen records keeps the shared terms from losing all weight. */
const UNSEEN_RECORDS = 20;

/** The inverse document frequency of a term that `count` of `total` records have, from 0 to 1. */
export const rarityOf = (count: number, total: number): number =>
  1 - Math.log(count || 1) / Math.log(total + UNSEEN_RECORDS);

/** Sets of texts as TF-IDF vectors. Texts are hashed, so no dictionary is kept. */
export class TermVectors {
  readonly terms: IntLists;
  /** By term. */
  readonly rarities: Float32Array;
  /** By vector. */
  readonly lengths: Float32Array;

  constructor(count: number, termsPerVector: number, textsOf: (index: number) => readonly string[]) {
    const size = 2 ** Math.ceil(Math.log2(Math.min((count + UNSEEN_RECORDS) * termsPerVector, 2 ** 21)));
    const counts = new Float32Array(size);
    this.terms = new IntLists(count, (index) => {
      const sorted = new Int32Array(textsOf(index).map((text) => hashOf(text) & (size - 1))).sort();
      const distinct: number[] = [];
      for (let at = 0; at < sorted.length; at++)
        if (at === 0 || sorted[at] !== sorted[at - 1]) distinct.push(sorted[at]!);
      for (const term of distinct) counts[term]!++;
      return distinct;
    });
    for (let term = 0; term < size; term++) if (counts[term]! > 0) counts[term] = rarityOf(counts[term]!, count);
    this.rarities = counts;
    this.lengths = Float32Array.from({ length: count }, (_, index) =>
      Math.sqrt(this.terms.at(index).reduce((sum, term) => sum + this.rarities[term]! ** 2, 0)),
    );
  }

  /** The cosine of two vectors, and the greatest share of either that the other holds too. */
  compare(first: number, second: number): { cosine: number; containment: number } {
    const { starts, values } = this.terms;
    const firstEnd = starts[first + 1]!;
    const secondEnd = starts[second + 1]!;
    let shared = 0;
    for (let i = starts[first]!, j = starts[second]!; i < firstEnd && j < secondEnd;) {
      const difference = values[i]! - values[j]!;
      if (difference === 0) shared += this.rarities[values[i]!]! ** 2;
      if (difference <= 0) i++;
      if (difference >= 0) j++;
    }
    const one = this.lengths[first]!;
    const other = this.lengths[second]!;
    return { cosine: shared && shared / (one * other), containment: shared && shared / Math.min(one, other) ** 2 };
  }
}

/** FNV-1a, with the high bits folded in. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}
