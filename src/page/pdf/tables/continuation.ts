// Tables that run on from one page to the next.
import { type Box, overlapAcross } from '../geometry.js';
import type { Line } from '../lines.js';
import { cellPhrases, columnsUnder, spansColumns } from './columns.js';
import { isValue, type PdfTable } from './table.js';

/** In line heights. */
const WIDEST_ROW_GAP = 2.5;

/** If `next` carries on `first`: how many of its rows only repeat the header. */
export function continues(first: PdfTable, next: PdfTable): number | undefined {
  if (first.columns.length !== next.columns.length) return undefined;
  const textsAbove = (table: PdfTable, row: number): string =>
    table.cells
      .filter((cell) => cell.row < row)
      .map(({ text }) => text)
      .join('\t');
  if (first.headerRows > 0 && textsAbove(first, first.headerRows) === textsAbove(next, first.headerRows))
    return first.headerRows;
  if (!first.columns.every((column, index) => overlapAcross(column, next.columns[index]!) > 0)) return undefined;
  // What was taken for a header is a row after all if it is set like the rows before it.
  const [last, top] = [
    first.cells.filter((cell) => cell.row === first.rowCount - 1),
    next.cells.filter((cell) => cell.row === 0),
  ];
  const isLikeLast = top.every(
    (cell, index) =>
      !cell.text ||
      !last[index]?.text ||
      (cell.bold === last[index].bold && isValue(cell.text) === isValue(last[index].text)),
  );
  return next.headerRows === 0 || (next.headerRows === 1 && isLikeLast) ? 0 : undefined;
}

/** How many lines at the top of a page are rows in the given columns. They may be too few to show as a table alone. */
export function leftOverRows(lines: readonly Line[], columns: readonly Box[]): number {
  let count = 0;
  for (const [index, line] of lines.entries()) {
    const phrases = cellPhrases(line, columns);
    const isInColumn = (phrase: Box): boolean =>
      !spansColumns(phrase, columns) && overlapAcross(phrase, columns[columnsUnder(phrase, columns)[0]]!) > 0;
    if (!phrases.every(isInColumn) || line.top - (lines[index - 1] ?? line).bottom > line.size * WIDEST_ROW_GAP) break;
    if (phrases.length > Math.max(1, columns.length / 2)) count = index + 1;
    else if (count === 0) break;
  }
  return count;
}
