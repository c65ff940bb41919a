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
import { PADDING, type Table, type TableCell } from './table.js';

const PRICE = /\p{Sc}|\b[A-Z]{3}\b/u;
/** Fits no type, and so keeps its column text. */
const NO_VALUE: Cell = { text: '?' };

export interface TypedRows {
  readonly types: ColumnType[];
  readonly rows: Value[][];
  readonly problems: Problem[];
}

/** Settles a type for each whole column. An empty cell is null. */
export function typedRows(page: Page, table: Table, locale?: string): TypedRows {
  const now = page.fetchedAt === undefined ? undefined : new Date(page.fetchedAt);
  const hints: LocaleHints = { locale, language: page.language, now };
  const problems: Problem[] = [];
  const columns = table.columns.map((name, x): { type: ColumnType; values: Value[] } => {
    const cells = table.rows.map((row) => readableCell(page.tree, row[x]));
    const warn = (problem: Problem | undefined): void => {
      if (problem)
        problems.push({
          ...problem,
          at: { file: page.source },
          cause: `in the column ${quote(name)}, ${problem.cause}`,
        });
    };
    const { type, problem } = inferColumn(
      cells.map(({ text }) => text),
      hints,
    );
    warn(problem);
    if (type === 'text' || type === 'url') return { type, values: table.rows.map((row) => row[x]?.text || null) };
    const readings = readColumn(type, cells, hints);
    warn(readings.find((reading) => reading.problem)?.problem);
    return { type, values: readings.map(({ value }) => value as Value) };
  });
  const rows = table.rows.map((_, y) => columns.map(({ values }) => values[y] ?? null));
  return { types: columns.map(({ type }) => type), rows, problems };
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
