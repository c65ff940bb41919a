import type { Relation } from './relation.js';
import { printOrder, type Id, type Symbols } from './symbols.js';

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;
/** Fewer rows than this are sorted faster by comparing them. */
const FEW_ROWS = 256;

/** The numbers of a relation's rows, sorted by the first column, then the second, and so on. */
export function sortedRows({ cells, width, size }: Relation, symbols: Symbols): Int32Array {
  const rows = new Int32Array(size);
  for (let row = 0; row < size; row++) rows[row] = row;

  // A later column is looked at only where the earlier ones tie.
  const runs = [{ run: rows, column: 0 }];
  for (let next = runs.pop(); next; next = runs.pop()) {
    const { run, column } = next;
    const idAt = (row: number): Id => cells[row * width + column]!;
    if (run.length >= FEW_ROWS && run.every((row) => idAt(row) < 0)) sortByWholeNumber(run, (row) => ~idAt(row));
    else run.sort((a, b) => printOrder(symbols.datum(idAt(a)), symbols.datum(idAt(b))));
    if (column + 1 >= width) continue;
    for (let start = 0, end = 1; end <= run.length; end++) {
      if (end < run.length && idAt(run[end]!) === idAt(run[start]!)) continue;
      if (end - start > 1) runs.push({ run: run.subarray(start, end), column: column + 1 });
      start = end;
    }
  }
  return rows;
}

/** A radix sort, from the lowest digit up. */
function sortByWholeNumber(rows: Int32Array, numberAt: (row: number) => number): void {
  const largest = rows.reduce((most, row) => Math.max(most, numberAt(row)), 0);
  for (let shift = 0; largest >= 2 ** shift; shift += DIGIT_BITS) {
    const unsorted = rows.slice();
    const digits = unsorted.map((row) => (numberAt(row) >> shift) & DIGIT_MASK);
    const starts = new Int32Array(DIGIT_MASK + 2);
    for (const digit of digits) starts[digit + 1]!++;
    for (let digit = 1; digit < starts.length; digit++) starts[digit]! += starts[digit - 1]!;
    for (let index = 0; index < rows.length; index++) rows[starts[digits[index]!]!++] = unsorted[index]!;
  }
}
