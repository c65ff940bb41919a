// What is kept from one page to the next, for speed alone.

/** New memory is slow to get, so trees that are soon thrown away share one block. */
const BLOCK_LENGTH = 1 << 20;

let shared: Int32Array | undefined;
let isLending = false;
let lent = 0;

/** Room for integers, which may hold old values. */
export function integers(length: number): Int32Array {
  if (!isLending || lent + length > BLOCK_LENGTH) return new Int32Array(length);
  shared ??= new Int32Array(BLOCK_LENGTH);
  return shared.subarray(lent, (lent += length));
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

const LARGEST_PAGE_KEPT = 1_000_000;
const kept = new Map<string, object>();

/**
 * Keeps the latest objects of a stage alive, unless their page is large. When V8 collects the last object of a class,
 * it drops all code that it had optimised for that class, and the next hundred pages are read at half the speed.
 */
export function keepAlive(stage: string, objects: object, pageLength = Infinity): void {
  if (pageLength <= LARGEST_PAGE_KEPT) kept.set(stage, objects);
}
