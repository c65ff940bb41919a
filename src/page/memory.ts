// Getting new memory for a tree costs a tenth of parsing it, so trees that are soon thrown away share one block.

const BLOCK_LENGTH = 1 << 20;

let block: Int32Array | undefined;
let isLending = false;
let lent = 0;

/** Room for integers, which may hold old values. */
export function integers(length: number): Int32Array {
  if (!isLending || lent + length > BLOCK_LENGTH) return new Int32Array(length);
  block ??= new Int32Array(BLOCK_LENGTH);
  return block.subarray(lent, (lent += length));
}

/** Runs synchronous `work`. The trees that it builds are overwritten afterwards, so none of them may be kept. */
export function withPassingTrees<T>(work: () => T): T {
  const outer = { isLending, lent };
  isLending = true;
  try {
    return work();
  } finally {
    ({ isLending, lent } = outer);
  }
}
