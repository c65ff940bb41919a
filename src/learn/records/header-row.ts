// The row that names a table's columns with plain cells, and so is built like the records below it.
import { gridOf } from '../../extract/tables/grid.js';
import { findHeading } from '../../extract/tables/header.js';
import { markupRows } from '../../page/table-rows.js';
import { DEFAULT_LIMITS } from '../../page/limits.js';
import { Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { isFigure } from '../../values/figure.js';
import { perView, type View } from '../view.js';

const ROWS_SAMPLED = 12;

export const headerRowOf = perView((view, table: NodeId): NodeId | undefined => {
  const { tree } = view;
  const rows = markupRows(tree, table).slice(0, ROWS_SAMPLED);
  const grid = gridOf(tree, rows, DEFAULT_LIMITS.maxCells);
  const { headerStart, bodyStart } = findHeading(tree, rows, grid);
  const cell = rows[headerStart]?.cells[0];
  if (cell === undefined || bodyStart === headerStart) return undefined;
  // A leader's row may be bold too.
  if (grid[headerStart]!.some(({ text }) => isFigure(text))) return undefined;
  const row = tree.parent[cell]!;
  // With a link or a picture, it is rather a record that says "Sold out" where the others have a figure.
  const tags = tree.tag.subarray(row, tree.end[row]);
  return tags.includes(Tag.A) || tags.includes(Tag.Img) ? undefined : row;
});

export function isHeaderRow(view: View, node: NodeId): boolean {
  if (view.tree.tag[node] !== Tag.Tr) return false;
  const table = view.tree.parent[view.tree.parent[node]!]!;
  return view.tree.tag[table] === Tag.Table && headerRowOf(view, table) === node;
}
