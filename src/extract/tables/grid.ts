import { placeCells } from '../../page/table-grid.js';
import type { Tree } from '../../page/tree.js';
import { cellText } from './cell-text.js';
import type { MarkupRow } from '../../page/table-rows.js';
import { checkCellCount, PADDING, type Row, type TableCell } from './table.js';

export function gridOf(tree: Tree, rows: readonly MarkupRow[], maxCells: number): Row[] {
  const placements = placeCells(tree, rows, (count) => checkCellCount(count, maxCells));
  // Authors write `colspan="99"` for "the whole row", which adds no columns on the screen.
  const width = placements.reduce((widest, { left }) => Math.max(widest, left + 1), 0);
  const grid = rows.map(() => new Array<TableCell>(width).fill(PADDING));
  for (const { node, top, bottom, left, right } of placements) {
    const cell = { text: cellText(tree, node), node };
    for (let y = top; y < bottom; y++) grid[y]?.fill(cell, left, right);
  }
  return grid;
}
