// A table of data as GitHub writes it. Such a table has no spans, so a cell is repeated wherever it reaches.
import { placeCells, type Placement } from '../table-grid.js';
import { isLayoutMarkup } from '../table-layout.js';
import { isHeaderCell, markupRows, type MarkupRow } from '../table-rows.js';
import { Tag } from '../tags.js';
import type { NodeId, Tree } from '../tree.js';

/** Spans may add so many cells to those in the markup, so that a small page cannot ask for a huge table. */
const GROWTH = { times: 20, plus: 200 };
/** A longer text is written only in the first cell that it covers. */
const LONGEST_REPEATED = 200;

export interface DataTable {
  readonly rows: readonly MarkupRow[];
  readonly cells: readonly Placement[];
}

/** A table's cells, unless it only lays out its content or holds what a cell cannot: code or another table. */
export function dataTableOf(tree: Tree, table: NodeId): DataTable | undefined {
  for (let node = table + 1; node < tree.end[table]!; node++)
    if (tree.tag[node] === Tag.Table || tree.tag[node] === Tag.Pre) return undefined;
  const rows = markupRows(tree, table);
  if (rows.every(({ cells }) => cells.length === 0) || isLayoutMarkup(tree, table, rows)) return undefined;
  const most = rows.reduce((sum, { cells }) => sum + cells.length, 0) * GROWTH.times + GROWTH.plus;
  const tooLarge = new RangeError();
  try {
    return {
      rows,
      cells: placeCells(tree, rows, (size) => {
        if (size > most) throw tooLarge;
      }),
    };
  } catch (error) {
    if (error === tooLarge) return undefined;
    throw error;
  }
}

/** The lines of a table. `textOf` gives a cell's Markdown, on one line. */
export function tableLines(tree: Tree, { rows, cells }: DataTable, textOf: (cell: NodeId) => string): string[] {
  const width = cells.reduce((widest, { left }) => Math.max(widest, left + 1), 0);
  const grid = rows.map(() => new Array<string>(width).fill(''));
  for (const { node, top, bottom, left, right } of cells) {
    const text = textOf(node).replaceAll('|', '\\|');
    // A cell across the whole table is the title of what follows, and no value of each column.
    if (text.length > LONGEST_REPEATED || (left === 0 && right >= width)) grid[top]![left] = text;
    else for (let row = top; row < bottom; row++) grid[row]!.fill(text, left, right);
  }
  const isHeader = ({ cells, section }: MarkupRow): boolean =>
    section === 'head' || cells.every((cell) => isHeaderCell(tree, cell) || tree.end[cell] === cell + 1);
  const headerRows = Math.max(
    rows.findIndex((row) => !isHeader(row)),
    0,
  );
  // Rows that each start with their own label have no header. Elsewhere the first row is the best guess.
  const isLabelled =
    rows.every(({ cells }) => cells.length === 0 || isHeaderCell(tree, cells[0]!)) && !isHeader(rows[0]!);
  const header = grid.splice(0, isLabelled ? 0 : Math.max(headerRows, 1));
  const names = Array.from({ length: width }, (_, column) =>
    [...new Set(header.map((row) => row[column]))].filter(Boolean).join(' '),
  );
  const body = grid.filter((row) => row.some(Boolean));
  if (body.length === 0 && !names.some(Boolean)) return [];
  return [names, names.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`);
}
