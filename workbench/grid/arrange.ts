import type { Cell, Dataset } from '../shell/api.js';
import { sortKeysOf } from './sort-keys.js';

export interface Sorting {
  readonly column: number;
  readonly way: 'ascending' | 'descending';
}

const MEASURED_ROWS = 60;
const LETTER_WIDTH = 7.2;
const PADDING = 26;
const WIDTHS = { least: 72, most: 340 };

const collator = new Intl.Collator(undefined, { numeric: true });

/** Values come first, then texts such as "tbd", and then empty cells, whichever way a column is sorted. */
const rankOf = (key: Cell): number => (typeof key === 'number' ? 0 : key === null ? 2 : 1);

function compare(a: Cell, b: Cell): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
}

/** Clicks on a header sort upwards, then downwards, and then not at all. */
export function nextSorting(sorting: Sorting | undefined, column: number): Sorting | undefined {
  if (sorting?.column !== column) return { column, way: 'ascending' };
  return sorting.way === 'ascending' ? { column, way: 'descending' } : undefined;
}

/** The numbers of the rows, in order. */
export function orderOf(rows: Dataset['rows'], sorting: Sorting | undefined): number[] {
  if (!sorting) return [...rows.keys()];
  const sign = sorting.way === 'ascending' ? 1 : -1;
  const keys = sortKeysOf(rows.map((row) => row[sorting.column] ?? null));
  return [...rows.keys()].sort((a, b) => rankOf(keys[a]!) - rankOf(keys[b]!) || sign * compare(keys[a]!, keys[b]!));
}

/** Those of `order` that hold the text, in any letter case and with any kind of space. */
export function matching(order: number[], rows: Dataset['rows'], search: string): number[] {
  const plain = (text: string): string => text.replace(/[^\S\n]+/g, ' ').toLowerCase();
  const wanted = plain(search.trim());
  return wanted ? order.filter((row) => plain(rows[row]!.join('\n')).includes(wanted)) : order;
}

/** A value for `grid-template-columns`. */
export function widthsOf({ columns, rows }: Pick<Dataset, 'columns' | 'rows'>): string {
  const widths = columns.map(({ name, type = '' }, column) => {
    const lengths = rows.slice(0, MEASURED_ROWS).map((row) => String(row[column] ?? '').length);
    const longest = Math.max(name.length + (type === 'text' ? 0 : type.length) + 2, ...lengths);
    return Math.min(WIDTHS.most, Math.max(WIDTHS.least, longest * LETTER_WIDTH + PADDING));
  });
  return [String(rows.length).length * LETTER_WIDTH + PADDING, ...widths]
    .map((width) => `${Math.round(width)}px`)
    .join(' ');
}
