// From a table's cells to typed values, each with its origin.
import { cellOf } from '../../page/cell.js';
import type { Page } from '../../page/page.js';
import { textOf } from '../../page/text.js';
import type { Tree } from '../../page/tree.js';
import { originOf } from '../../records/origin.js';
import type { ColumnType, Origin, Value } from '../../records/record.js';
import { type Problem, quote } from '../../syntax/problem.js';
import { type Cell, inferColumn, type LocaleHints, readColumn } from '../../values/column.js';
import { isLeftOut } from './cell-text.js';
import { isBanner, PADDING, type Table, type TableCell } from './table.js';

const PRICE = /\p{Sc}|\b[A-Z]{3}\b/u;
/** Fits no type, and so keeps its column text. */
const NO_VALUE: Cell = { text: '?' };

export interface TypedRows {
  readonly types: ColumnType[];
  readonly rows: Value[][];
  readonly problems: Problem[];
}

interface TypedColumn {
  readonly type: ColumnType;
  readonly values: Value[];
  readonly problem?: Problem;
}

/** Settles a type for each whole column. An empty cell is null. */
export function typedRows(page: Page, { columns: names, rows }: Table, locale?: string): TypedRows {
  const now = page.fetchedAt === undefined ? undefined : new Date(page.fetchedAt);
  const hints: LocaleHints = { locale, language: page.language, now };
  // The name of a part, set across the table, is no value of the columns that it crosses.
  const values = rows.map((row) => (isBanner(row) ? [] : row));
  const asText = (x: number): TypedColumn => ({ type: 'text', values: rows.map((row) => row[x]?.text || null) });
  const columns = names.map((_, x): TypedColumn => {
    const cells = values.map((row) => readableCell(page.tree, row[x]));
    const { type, problem } = inferColumn(
      cells.map(({ text }) => text),
      hints,
    );
    if (type === 'text' || type === 'url') return { ...asText(x), type, problem };
    const readings = readColumn(type, cells, hints);
    return {
      type,
      values: readings.map(({ value }) => value as Value),
      problem: readings.find((reading) => reading.problem)?.problem,
    };
  });
  // That name needs one column of text to stand in.
  if (rows.some(isBanner) && columns.every(({ type }) => type !== 'text')) columns[0] = asText(0);
  return {
    types: columns.map(({ type }) => type),
    rows: rows.map((_, y) => columns.map((column) => column.values[y] ?? null)),
    problems: columns.flatMap(({ problem }, x) =>
      problem
        ? { ...problem, at: { file: page.source }, cause: `in the column ${quote(names[x]!)}, ${problem.cause}` }
        : [],
    ),
  };
}

/** What typed reading sees of a cell: no old prices, raised cents as decimals, and dates from `datetime`. */
function readableCell(tree: Tree, { node: cell, text }: TableCell = PADDING): Cell {
  if (cell === undefined || tree.end[cell]! <= cell + 2) return { text };
  for (let node = cell + 1; node < tree.end[cell]!; node++) {
    if (isLeftOut(tree, node)) return { text };
    // Unless they are the cents of a price, raised digits may be a power, and 10³ is neither 10 nor 103.
    if (tree.name(node) === 'sup' && /\d/.test(textOf(tree, node)) && !PRICE.test(text)) return NO_VALUE;
  }
  return cellOf(tree, cell);
}

/** Where a cell stands. A place that only pads a short row has no origin. */
export function originOfCell(page: Page, table: Table, { node, line, text }: TableCell): Origin | undefined {
  if (node !== undefined) return originOf(page, node, text);
  if (line === undefined || table.node === undefined) return undefined;
  const origin = { ...originOf(page, table.node, text), start: undefined, end: undefined };
  // The parser drops a line break straight after `<pre>`, so lines count from the first text.
  const firstLine = page.tree.line(table.node + 1);
  return firstLine === undefined ? origin : { ...origin, line: firstLine + line };
}
