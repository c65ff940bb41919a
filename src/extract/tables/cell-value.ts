// What typed reading sees of a table's cell.
import { cellOf } from '../../page/cell.js';
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import type { Cell } from '../../values/column.js';
import { isLeftOut } from './cell-text.js';
import { PADDING, type TableCell } from './table.js';

/** Raised text that can only refer to a note. A bare digit or letter may be a power. */
const NOTE_MARK = /^(?:[([]?(?:\d{1,2}|[a-z])[)\]]|[*†‡]+)$/;
const SPACED_SIGN = /^(?:([-+−–]) |± ?(?=0(?:[.,]0+)? ?%?$))(?=\d)/;

/** No old prices or marks of notes, raised cents as decimals, and dates from `datetime`. */
export function readableCell(tree: Tree, cell: TableCell = PADDING): Cell {
  const readable = unmarkedCell(tree, cell);
  // Statistics set their signs apart, as in `+ 1,2`, and write no change as `± 0`.
  return SPACED_SIGN.test(readable.text) ? { text: readable.text.replace(SPACED_SIGN, '$1') } : readable;
}

function unmarkedCell(tree: Tree, { node: cell, text }: TableCell): Cell {
  if (cell === undefined || tree.end[cell]! <= cell + 2) return { text };
  const isMark = (node: NodeId): boolean =>
    isLeftOut(tree, node) || (tree.name(node) === 'sup' && NOTE_MARK.test(textOf(tree, node)));
  for (let node = cell + 1; node < tree.end[cell]!; node++) {
    if (isMark(node)) return { text: textOf(tree, cell, isMark) };
  }
  return cellOf(tree, cell);
}
