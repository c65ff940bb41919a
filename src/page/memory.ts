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

const WORKSPACE_LENGTH = 1 << 17;
/** Enough for the nodes and attributes of one page. Any fragments that are parsed after it are copied. */
const MOST_BORROWED = 2;
/** Arrays that earlier pages were parsed in, and those that passing trees still read from. */
const spares: Int32Array[] = [];
const borrowed: Int32Array[] = [];

/** An array to fill, which may hold old values. */
export const takeWorkspace = (): Int32Array => spares.pop() ?? new Int32Array(WORKSPACE_LENGTH);

/** Gives the first cells of a workspace, or of the larger array that took its place, to keep. */
export function keepCells(workspace: Int32Array, length: number): Int32Array {
  if (workspace.length > WORKSPACE_LENGTH) return workspace;
  const isBorrowed = isLending && borrowed.length < MOST_BORROWED;
  (isBorrowed ? borrowed : spares).push(workspace);
  return isBorrowed ? workspace : workspace.slice(0, length);
}

/** Runs synchronous `work`. The trees that it builds are overwritten afterwards, so none of them may be kept. */
export function withPassingTrees<T>(work: () => T): T {
  const outer = { isLending, lent };
  const borrowedBefore = borrowed.length;
  isLending = true;
  try {
    return work();
  } finally {
    ({ isLending, lent } = outer);
    while (borrowed.length > borrowedBefore) spares.push(borrowed.pop()!);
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
