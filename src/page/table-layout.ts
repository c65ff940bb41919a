// Tells tables that arrange a page from tables that hold data.
import type { NodeId, Tree } from './tree.js';
import { isHeaderCell, isTable, type MarkupRow, roleOf } from './table-rows.js';

/** What makes a cell a region of the page, not a value. */
const REGION_TAGS = new Set(['h1', 'h2', 'h3', 'form', 'iframe', 'nav', 'article', 'section', 'textarea', 'hr']);
const CONTROL_TAGS = new Set(['input', 'select', 'textarea']);
const BLOCKS_IN_A_REGION = 4;
const NAVIGATION_CLASS = /(?:^|\s)(?:navbox|vertical-navbox|toc)(?:\s|$)/;
/** A table with this many rows of the same length is a list, whatever its cells hold. */
const ROWS_OF_A_LIST = 5;
const LONGEST_VALUE = 600;

/** Menus and link boxes hold no data, nor does anything inside them. */
export function isNavigation(tree: Tree, node: NodeId): boolean {
  if (tree.name(node) === 'nav' || roleOf(tree, node) === 'navigation') return true;
  return NAVIGATION_CLASS.test(tree.attribute(node, 'class') ?? '');
}

/** Decides from markup alone, so that the text of a table that wraps the whole page is never read. */
export function isLayoutMarkup(tree: Tree, table: NodeId, rows: readonly MarkupRow[]): boolean {
  if (['presentation', 'none'].includes(roleOf(tree, table))) return true;
  if (declaresData(tree, table, rows)) return false;
  const wideRows = rows.filter((row) => row.cells.length > 1);
  if (wideRows.length < 2) return true;
  const rowsWith = (test: (tree: Tree, cell: NodeId) => boolean): number =>
    rows.filter((row) => row.cells.some((cell) => test(tree, cell))).length;
  const regions = rowsWith(isRegion);
  return wideRows.length < ROWS_OF_A_LIST ? regions > 0 : regions > rows.length / 2 && rowsWith(holdsTable) > 0;
}

/** Whether the texts bear out a table that has passed `isLayoutMarkup`. */
export function holdsData(
  tree: Tree,
  table: NodeId,
  rows: readonly MarkupRow[],
  grid: readonly (readonly { text: string }[])[],
): boolean {
  const valueCounts = grid.map((row) => new Set(row.filter((cell) => cell.text)).size);
  const rowsWithValues = (least: number): number => valueCounts.filter((count) => count >= least).length;
  if (declaresData(tree, table, rows)) return rowsWithValues(1) > 1 || rowsWithValues(2) > 0;
  if (rowsWithValues(2) < 2) return false;
  const isForm = rows.filter(({ cells }) => cells.some((cell) => holdsControl(tree, cell))).length > rowsWithValues(2);
  const hasEssay =
    grid.length < ROWS_OF_A_LIST && grid.some((row) => row.some(({ text }) => text.length > LONGEST_VALUE));
  return !isForm && !hasEssay;
}

function declaresData(tree: Tree, table: NodeId, rows: readonly MarkupRow[]): boolean {
  if (tree.kind === 'pdf' || tree.name(table) !== 'table') return true;
  if (tree.children(table).some((child) => tree.name(child) === 'caption')) return true;
  // A title bar above a single cell is a box, such as a collapsible panel.
  if (rows.length <= 2 && rows.every(({ cells }) => cells.length === 1)) return false;
  return rows.some(
    ({ cells, section }) =>
      section === 'head' || cells.some((cell) => isHeaderCell(tree, cell) && !isRegion(tree, cell)),
  );
}

function isRegion(tree: Tree, cell: NodeId): boolean {
  let blocks = 0;
  return hasDescendant(tree, cell, (node) => {
    const name = tree.name(node);
    if (name === 'p' || name === 'li') blocks++;
    return REGION_TAGS.has(name) || isTable(tree, node) || blocks >= BLOCKS_IN_A_REGION;
  });
}

function holdsTable(tree: Tree, cell: NodeId): boolean {
  return hasDescendant(tree, cell, (node) => isTable(tree, node));
}

function holdsControl(tree: Tree, cell: NodeId): boolean {
  return hasDescendant(tree, cell, (node) => CONTROL_TAGS.has(tree.name(node)));
}

function hasDescendant(tree: Tree, scope: NodeId, test: (element: NodeId) => boolean): boolean {
  for (let node = scope + 1; node < (tree.end[scope] ?? 0); node++) if (tree.isElement(node) && test(node)) return true;
  return false;
}
