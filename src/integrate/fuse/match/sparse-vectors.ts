/** Many sparse vectors in three flat arrays. They are added in order, and each keeps its terms sorted. */
export class SparseVectors {
  /** Vector `n` runs from `starts[n]` to `starts[n + 1]`. */
  readonly starts: number[] = [0];
  terms = new Int32Array(1024);
  weights = new Float32Array(0);

  get count(): number {
    return this.starts.length - 1;
  }

  /** Adds a vector. Each term counts once. */
  add(terms: readonly number[]): void {
    let end = this.starts.at(-1)!;
    if (end + terms.length > this.terms.length) {
      const larger = new Int32Array(2 * (end + terms.length));
      larger.set(this.terms);
      this.terms = larger;
    }
    const start = end;
    this.terms.set(terms, start);
    for (const term of this.terms.subarray(start, start + terms.length).sort()) {
      if (end === start || term !== this.terms[end - 1]) this.terms[end++] = term;
    }
    this.starts.push(end);
  }

  termsOf(vector: number): Int32Array {
    return this.terms.subarray(this.starts[vector], this.starts[vector + 1]);
  }

  /** Weighs every term, and scales each vector to length 1. */
  weigh(weightOf: Float32Array): void {
    const { starts, terms } = this;
    const weights = (this.weights = new Float32Array(starts.at(-1)!));
    for (let vector = 0; vector < this.count; vector++) {
      let squares = 0;
      for (let at = starts[vector]!; at < starts[vector + 1]!; at++) squares += weightOf[terms[at]!]! ** 2;
      const length = Math.sqrt(squares);
      for (let at = starts[vector]!; at < starts[vector + 1]!; at++) weights[at] = weightOf[terms[at]!]! / length;
    }
  }

  /** The cosine of two vectors, and the greatest share of either that the other holds too. */
  compare(first: number, second: number): { cosine: number; containment: number } {
    const { starts, terms, weights } = this;
    const firstEnd = starts[first + 1]!;
    const secondEnd = starts[second + 1]!;
    let cosine = 0;
    let firstShared = 0;
    let secondShared = 0;
    for (let i = starts[first]!, j = starts[second]!; i < firstEnd && j < secondEnd;) {
      const difference = terms[i]! - terms[j]!;
      if (difference < 0) i++;
      else if (difference > 0) j++;
      else {
        cosine += weights[i]! * weights[j]!;
        firstShared += weights[i++]! ** 2;
        secondShared += weights[j++]! ** 2;
      }
    }
    return { cosine, containment: Math.max(firstShared, secondShared) };
  }
}
