// What typed reading sees of a table's cell.
import { cellOf } from '../../page/cell.js';
import { textBetween, textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import type { Cell } from '../../values/column.js';
import { isLeftOut } from './cell-text.js';
import { PADDING, type TableCell } from './table.js';

const PRICE = /\p{Sc}|\b[A-Z]{3}\b/u;
/** Raised text that can only refer to a note. A bare digit or letter may be a power. */
const NOTE_MARK = /^(?:[([]?(?:\d{1,2}|[a-z])[)\]]|[*†‡]+)$/;
const SPACED_SIGN = /^(?:([-+−–]) |± ?(?=0(?:[.,]0+)? ?%?$))(?=\d)/;
const RAISED_SIGNS = { plain: '0123456789-−', raised: '⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻' };

/** No old prices or marks of notes, raised cents as decimals, and dates from `datetime`. */
export function readableCell(tree: Tree, cell: TableCell = PADDING): Cell {
  const readable = unmarkedCell(tree, cell);
  // Statistics set their signs apart, as in `+ 1,2`, and write no change as `± 0`.
  return SPACED_SIGN.test(readable.text) ? { text: readable.text.replace(SPACED_SIGN, '$1') } : readable;
}

function unmarkedCell(tree: Tree, { node: cell, text }: TableCell): Cell {
  if (cell === undefined || tree.end[cell]! <= cell + 2) return { text };
  const isMark = (node: NodeId): boolean => tree.name(node) === 'sup' && NOTE_MARK.test(textOf(tree, node));
  for (let node = cell + 1; node < tree.end[cell]!; node++) {
    // Unless they are the cents of a price, raised digits may be a power, and 10³ is neither 10 nor 103.
    const mayBePower = tree.name(node) === 'sup' && /\d/.test(textOf(tree, node)) && !PRICE.test(text);
    if (mayBePower || isLeftOut(tree, node) || isMark(node)) return { text: raisedText(tree, cell, isMark) };
  }
  return cellOf(tree, cell);
}

/** A cell of a column that stays text. Raised digits stay raised where they would lengthen a number. */
export function plainCell(tree: Tree, { node: cell, text }: TableCell = PADDING): string | null {
  if (cell === undefined || tree.end[cell]! <= cell + 2) return text || null;
  const raised = raisedText(tree, cell);
  return /\d⁻?[⁰¹²³⁴-⁹]/.test(raised) ? raised : text || null;
}

function raisedText(tree: Tree, cell: NodeId, skip?: (node: NodeId) => boolean): string {
  return textBetween(tree, cell + 1, tree.end[cell]!, (node) => {
    if (isLeftOut(tree, node) || skip?.(node)) return '';
    if (tree.name(node) !== 'sup') return undefined;
    return textOf(tree, node).replace(/[-−\d]/g, (sign) => RAISED_SIGNS.raised[RAISED_SIGNS.plain.indexOf(sign)]!);
  });
}
