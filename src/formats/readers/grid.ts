import type { Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { isBlank } from '../../values/column.js';
import { countsOf } from '../../values/statistics.js';

/** The cells of a sheet or a CSV file as they stand, less its empty rows. An empty cell is null. */
export interface Grid {
  readonly rows: Value[][];
  /** The line or row number of each in the file. */
  readonly lines: number[];
}

/** A table by columns, before its text is typed. */
export interface RawTable {
  readonly names: readonly string[];
  /** For each name, the values of all rows. */
  readonly values: Value[][];
  readonly lines: readonly number[];
}

/** The most frequent of some counts, the largest in a tie, and 0 if there are none. */
export function commonest(counts: readonly number[]): number {
  return [...countsOf(counts)].sort(([a, timesOfA], [b, timesOfB]) => timesOfB - timesOfA || b - a)[0]?.[0] ?? 0;
}

/** Among numbers, these say that there is none. Among words, `NA` may be Namibia. */
export function isMissingNumber(text: string): boolean {
  return isBlank(text) || /^(?:NA|NaN|null|None|#N\/A|\\N)$/i.test(text);
}

const MOST_EMPTY_CELLS = 10_000_000;

/** A small file can span a huge table, as by cells on a diagonal. That is refused before memory is spent on it. */
export function refuseSparse(rows: number, columns: number, cells: number, file: string): void {
  if (rows * columns - cells <= Math.max(MOST_EMPTY_CELLS, 10 * cells)) return;
  throw new WrapsmithError({
    code: 'table-too-large',
    at: { file },
    cause: `it spans ${rows} rows and ${columns} columns, and nearly all those cells are empty`,
    remedy: 'Keep one table in it, whose rows share their columns',
  });
}
