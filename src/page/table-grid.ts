// Places cells in a grid, after "Forming a table" in the HTML standard.
import type { MarkupRow } from './table-rows.js';
import type { NodeId, Tree } from './tree.js';

const WIDEST_SPAN = 1000;

export interface Placement {
  readonly node: NodeId;
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

/** `checkSize` is told the number of cells as the grid grows, and may throw. */
export function placeCells(tree: Tree, rows: readonly MarkupRow[], checkSize: (cells: number) => void): Placement[] {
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
      checkSize((left + 1) * rows.length);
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
