// Selection to table, after Agarwal and Genesereth, "Extraction and Integration of Web Data by End-Users".
import { DEFAULT_LIMITS } from '../../page/limits.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { cellText, isLeftOut } from './cell-text.js';
import { isCell } from '../../page/table-rows.js';
import { checkCellCount, columnNames, PADDING, type Table, type TableCell } from './table.js';

type SelectedCell = Required<Pick<TableCell, 'text' | 'node'>>;

const TEXTLESS_TAGS = new Set(['script', 'style', 'noscript', 'template']);

/**
 * With each parent of a lone child replaced by that child, the first level of the selection gives rows and the second
 * gives cells. Several selected nodes are themselves the first level.
 */
export function selectionToTable(tree: Tree, nodes: readonly NodeId[], maxCells = DEFAULT_LIMITS.maxCells): Table {
  const [first] = nodes;
  const firstLevel = first !== undefined && nodes.length === 1 ? partsOf(tree, first) : nodes;
  const candidates = firstLevel
    .map((row) => partsOf(tree, row).map((node) => ({ text: cellText(tree, node), node })))
    .filter((cells) => cells.some((cell) => cell.text));

  // The paper drops every node without text. An empty cell stays here, or the values after it would change column.
  const slotOf = ({ node }: SelectedCell, index: number): string =>
    tree.isElement(node) ? `${index} ${tree.name(node)} ${tree.attribute(node, 'class') ?? ''}` : '';
  const filledSlots = new Set(
    candidates.flatMap((cells) => cells.flatMap((cell, x) => (cell.text ? slotOf(cell, x) : []))),
  );
  const kept = candidates.map((cells) =>
    cells.filter((cell, x) => cell.text || isCell(tree, cell.node) || filledSlots.has(slotOf(cell, x))),
  );

  const width = kept.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  checkCellCount(width * kept.length, maxCells);
  const grid = kept.map((cells) => Array.from({ length: width }, (_, x): TableCell => cells[x] ?? PADDING));
  return { node: first, columns: columnNames([], width), rows: grid, grid };
}

/** The children of a node once lone children have replaced their parents. A leaf is its own only part. */
function partsOf(tree: Tree, node: NodeId): NodeId[] {
  for (let current = node; ;) {
    const children = visibleChildren(tree, current);
    const [only] = children;
    if (children.length > 1) return children;
    if (only === undefined || tree.isText(only)) return [current];
    current = only;
  }
}

function visibleChildren(tree: Tree, node: NodeId): NodeId[] {
  return tree.children(node).flatMap((child) => {
    if (tree.isText(child)) return child;
    if (isLeftOut(tree, child) || TEXTLESS_TAGS.has(tree.name(child)) || tree.name(child) === 'head') return [];
    return tree.isTransparent(child) ? visibleChildren(tree, child) : child;
  });
}
