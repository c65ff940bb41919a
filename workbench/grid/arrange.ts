import type { Cell, Dataset } from '../shell/api.js';

export interface Sorting {
  readonly column: number;
  readonly way: 'ascending' | 'descending';
}

const MEASURED_ROWS = 60;
const LETTER_WIDTH = 7.2;
const PADDING = 26;
const WIDTHS = { least: 72, most: 340 };

const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a: NonNullable<Cell>, b: NonNullable<Cell>): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
}

/** Clicks on a header sort upwards, then downwards, and then not at all. */
export function nextSorting(sorting: Sorting | undefined, column: number): Sorting | undefined {
  if (sorting?.column !== column) return { column, way: 'ascending' };
  return sorting.way === 'ascending' ? { column, way: 'descending' } : undefined;
}

/** The numbers of the rows to show. Empty cells come last either way. */
export function orderOf(rows: Dataset['rows'], search: string, sorting: Sorting | undefined): number[] {
  const wanted = search.trim().toLowerCase();
  const order = [...rows.keys()].filter((row) => !wanted || rows[row]!.join('\n').toLowerCase().includes(wanted));
  if (!sorting) return order;
  const sign = sorting.way === 'ascending' ? 1 : -1;
  return order.sort((first, second) => {
    const [a, b] = [rows[first]![sorting.column] ?? null, rows[second]![sorting.column] ?? null];
    return a === null || b === null ? Number(a === null) - Number(b === null) : sign * compare(a, b);
  });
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
