import { keepCells, takeWorkspace } from '../memory.js';

/** A growing table of integers, row after row in one array. */
export class Rows {
  cells = takeWorkspace();
  /** The number of cells in use. */
  length = 0;

  /** Makes room for a row, and gives the index of its first cell. The cells may hold old values. */
  add(width: number): number {
    const row = this.length;
    if (row + width > this.cells.length) this.grow();
    this.length = row + width;
    return row;
  }

  /** Gives the cells, perhaps with unused ones after them. The table must not be used after this. */
  finish(): Int32Array {
    return keepCells(this.cells, this.length);
  }

  private grow(): void {
    const cells = new Int32Array(2 * this.cells.length);
    cells.set(this.cells);
    this.cells = cells;
  }
}
