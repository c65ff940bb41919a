import { integers } from '../memory.js';

const FIRST_CAPACITY = 1 << 17;

/** Buffers that earlier pages were parsed in. Filling a used one is much faster than getting new memory. */
const spares: Int32Array[] = [];

/** A growing table of integers, row after row in one array. */
export class Rows {
  cells = spares.pop() ?? new Int32Array(FIRST_CAPACITY);
  /** The number of cells in use. */
  length = 0;

  /** Makes room for a row, and gives the index of its first cell. The cells may hold old values. */
  add(width: number): number {
    const row = this.length;
    if (row + width > this.cells.length) this.grow();
    this.length = row + width;
    return row;
  }

  /** Gives the cells in use. The table must not be used after this. */
  finish(): Int32Array {
    if (this.cells.length > FIRST_CAPACITY) return this.cells.subarray(0, this.length);
    spares.push(this.cells);
    const cells = integers(this.length);
    cells.set(this.cells.subarray(0, this.length));
    return cells;
  }

  private grow(): void {
    const cells = new Int32Array(2 * this.cells.length);
    cells.set(this.cells);
    this.cells = cells;
  }
}
