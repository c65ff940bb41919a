// Places cells in a grid, after "Forming a table" in the HTML standard.
import type { NodeId, Tree } from '../../page/tree.js';
import { cellText } from './cell-text.js';
import type { MarkupRow } from './markup-rows.js';
import { checkCellCount, PADDING, type Row, type TableCell } from './table.js';

const WIDEST_SPAN = 1000;

interface Placement {
  readonly node: NodeId;
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

export function gridOf(tree: Tree, rows: readonly MarkupRow[], maxCells: number): Row[] {
  const placements = placeCells(tree, rows, maxCells);
  // Authors write `colspan="99"` for "the whole row", which adds no columns on the screen.
  const width = placements.reduce((widest, { left }) => Math.max(widest, left + 1), 0);
  const grid = rows.map(() => new Array<TableCell>(width).fill(PADDING));
  for (const { node, top, bottom, left, right } of placements) {
    const cell = { text: cellText(tree, node), node };
    for (let y = top; y < bottom; y++) grid[y]?.fill(cell, left, right);
  }
  return grid;
}

function placeCells(tree: Tree, rows: readonly MarkupRow[], maxCells: number): Placement[] {
  const placements: Placement[] = [];
  /** For each column, the first row that no cell from above covers. */
  const freeFrom: number[] = [];
  let groupEnd = 0;
  rows.forEach(({ cells, group }, top) => {
    if (top === groupEnd) while (rows[groupEnd]?.group === group) groupEnd++;
    let left = 0;
    for (const node of cells) {
      // An ARIA grid may leave cells out, and then says where the others stand.
      left = Math.max(left, (wholeAttribute(tree, node, 'aria-colindex') ?? 0) - 1);
      while ((freeFrom[left] ?? 0) > top) left++;
      checkCellCount((left + 1) * rows.length, maxCells);
      const right = left + Math.min(spanOf(tree, node, 'colspan') || 1, WIDEST_SPAN);
      const bottom = Math.min(top + (spanOf(tree, node, 'rowspan') || Infinity), groupEnd);
      placements.push({ node, top, bottom, left, right });
      if (bottom > top + 1) for (let x = left; x < right; x++) freeFrom[x] = Math.max(freeFrom[x] ?? 0, bottom);
      left = right;
    }
  });
  return placements;
}

function spanOf(tree: Tree, cell: NodeId, name: 'colspan' | 'rowspan'): number {
  return wholeAttribute(tree, cell, name) ?? wholeAttribute(tree, cell, `aria-${name}`) ?? 1;
}

/** Reads leading digits as browsers do, so that `2;` is 2. */
function wholeAttribute(tree: Tree, node: NodeId, name: string): number | undefined {
  const value = Number.parseInt(tree.attribute(node, name) ?? '', 10);
  return value >= 0 ? value : undefined;
}
