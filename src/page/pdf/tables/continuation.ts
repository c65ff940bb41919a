// Tables that run on from one page to the next.
import { type Box, overlapAcross } from '../geometry.js';
import { type Line, textOfLine } from '../lines.js';
import { cellPhrases } from './columns.js';
import { type Cell, isValue, type PdfTable } from './table.js';

// In line heights.
const WIDEST_ROW_GAP = 2.5;
const WIDEST_WRAP_GAP = 0.6;

/** If `next` carries on `first`: how many of its rows only repeat the header. */
export function continues(first: PdfTable, next: PdfTable): number | undefined {
  if (first.columns.length !== next.columns.length) return undefined;
  const { headerRows } = first;
  if (headerRows > 0 && textsAbove(first, headerRows).join('\t') === textsAbove(next, headerRows).join('\t'))
    return headerRows;
  if (!first.columns.every((column, index) => overlapAcross(column, next.columns[index]!) > 0)) return undefined;
  if (next.headerRows === 0) return 0;
  // What was taken for a header is a row after all if it is set like the rows before it.
  const last = first.cells.filter((cell) => cell.row === first.rowCount - 1);
  const top = next.cells.filter((cell) => cell.row === 0);
  return next.headerRows === 1 && top.every((cell, index) => isSetLike(cell, last[index])) ? 0 : undefined;
}

function textsAbove(table: PdfTable, row: number): string[] {
  return table.cells.filter((cell) => cell.row < row).map(({ text }) => text);
}

function isSetLike(cell: Cell, other: Cell | undefined): boolean {
  return !cell.text || !other?.text || (cell.bold === other.bold && isValue(cell.text) === isValue(other.text));
}

/** How many lines at the top of a page repeat a table's header. */
export function repeatedHeader(lines: readonly Line[], table: PdfTable): number {
  // Lines run across the cells, so only the letters can be compared, and not their order.
  const lettersOf = (texts: readonly string[]): string => [...texts.join('').replaceAll(' ', '')].sort().join('');
  const header = lettersOf(textsAbove(table, table.headerRows));
  for (let count = 0; count <= lines.length; count++) {
    const letters = lettersOf(lines.slice(0, count).map(textOfLine));
    if (letters.length >= header.length) return letters === header ? count : 0;
  }
  return 0;
}

/** How many lines at the top of a page are rows in the given columns. */
export function leftOverRows(lines: readonly Line[], columns: readonly Box[]): number {
  const isInColumn = (phrase: Box): boolean =>
    columns.filter((column) => overlapAcross(phrase, column) > 0).length === 1;
  let count = 0;
  for (const [index, line] of lines.entries()) {
    const phrases = cellPhrases(line, columns);
    const gap = (line.top - (lines[index - 1] ?? line).bottom) / line.size;
    if (!phrases.every(isInColumn) || gap > WIDEST_ROW_GAP) break;
    const isRow = phrases.length > Math.max(1, columns.length / 2);
    if (isRow || (count > 0 && count === index && gap < WIDEST_WRAP_GAP)) count = index + 1;
    else if (count === 0 && gap > WIDEST_WRAP_GAP) break;
  }
  return count;
}
