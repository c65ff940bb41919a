import type { Value } from '../../records/record.js';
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
