import type { NodeId } from '../../page/tree.js';
import { WrapsmithError } from '../../syntax/problem.js';

/** A cell that spans several places is the same object in each of them. */
export interface TableCell {
  readonly text: string;
  /** Absent in aligned text, and in a place that only pads a short row. */
  readonly node?: NodeId;
  /** In aligned text: the cell's line, counted from 0. */
  readonly line?: number;
}

export type Row = readonly TableCell[];

export interface Table {
  /** The table element, the `pre` that holds aligned text, or the first node of a selection. */
  readonly node?: NodeId;
  readonly caption?: string;
  /** The last heading before the table. */
  readonly heading?: string;
  /** The sentences across the foot of the table. */
  readonly notes?: readonly string[];
  readonly columns: readonly string[];
  /** The body: no title, header, notes or empty rows. */
  readonly rows: readonly Row[];
  /** Every row. All have the same length. */
  readonly grid: readonly Row[];
}

export const PADDING: TableCell = { text: '' };

/** Whether one cell runs across a row of several columns, as a title, a note or the name of a part does. */
export function isBanner(row: Row): boolean {
  const [first, second] = row;
  return first !== undefined && second === first && row.every((cell) => cell === first || cell === PADDING);
}

/** The name of a column that has none on the page. */
export const numberedName = (index: number): string => `column_${index + 1}`;

/** Joins the stacked headers of each column, each name once. */
export function columnNames(header: readonly Row[], width: number): string[] {
  return Array.from({ length: width }, (_, index) => {
    if (header.length === 0) return numberedName(index);
    return [...new Set(header.map((row) => row[index]?.text).filter(Boolean))].join(' / ');
  });
}

/** The rows under a header, without empty ones and the repeats of the header that long tables have. */
export function bodyRows(grid: readonly Row[], header: readonly Row[], start: number): Row[] {
  const repeats = (row: Row): boolean =>
    row.length > 1 && header.some((names) => names.every((name, index) => name.text === row[index]?.text));
  return grid.slice(start).filter((row) => row.some((cell) => cell.text) && !repeats(row));
}

export function checkCellCount(count: number, maxCells: number): void {
  if (count <= maxCells) return;
  throw new WrapsmithError({
    code: 'too-many-cells',
    cause: `a table has more than ${maxCells.toLocaleString('en')} cells, counting each place that a span covers`,
    remedy: 'Raise the limit with --max-cells',
  });
}
