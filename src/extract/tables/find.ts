import { DEFAULT_LIMITS } from '../../page/limits.js';
import type { Page } from '../../page/page.js';
import { preformattedText } from '../../page/text.js';
import { type NodeId, NONE, type Tree } from '../../page/tree.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { alignedTables } from './aligned/tables.js';
import { cellText } from './cell-text.js';
import { gridOf } from './grid.js';
import { findHeading } from './header.js';
import { holdsData, isLayoutMarkup, isNavigation } from '../../page/table-layout.js';
import { isHiddenByPage, isTable, type MarkupRow, markupRows } from '../../page/table-rows.js';
import { bodyRows, columnNames, isBanner, type Row, type Table } from './table.js';

export interface FindOptions {
  /** The most places that one table's grid may have. */
  readonly maxCells?: number;
}

/** Opens with a mark or a label such as `Source:`, or is as long as a sentence. */
const NOTE = /^(?:[*†‡§¹²³]|\p{L}+: .|(?:\S+ ){4})/u;
/** A cell's text includes the tables in it, so each level repeats all that lies under it. */
const DEEPEST_NESTING = 32;
const CODE_CLASS = /(?:^|\s)(?:lang(?:uage)?-(?!text|plain|none|txt)|hljs|prettyprint|sourceCode)/;

/** Every data table of a page, in the order of their starts. */
export function findTables({ tree, source }: Page, { maxCells = DEFAULT_LIMITS.maxCells }: FindOptions = {}): Table[] {
  const tables: Table[] = [];
  const rowsTaken = new Set<NodeId>();
  let enclosing: NodeId[] = [];
  let heading: NodeId | undefined;
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node)) continue;
    if (isHiddenByPage(tree, node) || isNavigation(tree, node)) {
      node = (tree.end[node] ?? tree.size) - 1;
    } else if (/^h[1-6]$/.test(tree.name(node))) {
      heading = node;
    } else if (tree.name(node) === 'pre') {
      const nearest = heading === undefined ? undefined : cellText(tree, heading);
      for (const table of tablesInPre(tree, node, maxCells)) tables.push({ ...table, node, heading: nearest });
      node = (tree.end[node] ?? tree.size) - 1;
    } else if (isTable(tree, node)) {
      const rows = markupRows(tree, node);
      if (rowsTaken.has(rows[0]?.cells[0] ?? NONE) || isLayoutMarkup(tree, node, rows)) continue;
      enclosing = enclosing.filter((table) => tree.end[table]! > node);
      if (enclosing.push(node) > DEEPEST_NESTING) throw nestedTooDeep(source, tree.line(node));
      const grid = gridOf(tree, rows, maxCells);
      if (!holdsData(tree, node, rows, grid)) continue;
      tables.push({
        ...tableOf(tree, node, rows, grid),
        heading: heading === undefined ? undefined : cellText(tree, heading),
      });
      if (tree.name(node) !== 'table') rows.forEach(({ cells }) => rowsTaken.add(cells[0] ?? node));
    }
  }
  return tables;
}

function nestedTooDeep(file: string, line: number | undefined): WrapsmithError {
  return new WrapsmithError({
    code: 'too-deep',
    at: { file, line },
    cause: `tables of data are nested more than ${DEEPEST_NESTING} deep`,
    remedy: 'Look for a missing </table>, or take the cells that you need with wrapsmith select',
  });
}

/** Reads a `table`, or an element with a table's role, without asking whether it holds data. */
export function readTableElement(tree: Tree, node: NodeId, maxCells = DEFAULT_LIMITS.maxCells): Table {
  const rows = markupRows(tree, node);
  return tableOf(tree, node, rows, gridOf(tree, rows, maxCells));
}

function tableOf(tree: Tree, node: NodeId, rows: readonly MarkupRow[], grid: readonly Row[]): Table {
  const { headerStart, bodyStart } = findHeading(tree, rows, grid);
  const header = grid.slice(headerStart, bodyStart);
  // With no header under it, a row across the table may as well open the first of several parts.
  const titleRows = header.length > 0 ? headerStart : Math.min(headerStart, 1);
  const title = grid.slice(0, titleRows).map((row) => row[0]?.text);
  const body = bodyRows(grid, header, header.length > 0 ? bodyStart : titleRows);
  const bodyEnd = body.findLastIndex((row) => !isNote(row)) + 1 || body.length;
  return {
    node,
    caption: captionOf(tree, node) || title.filter(Boolean).join(' ') || undefined,
    columns: columnNames(header, grid[0]?.length ?? 0),
    rows: body.slice(0, bodyEnd),
    notes: body.slice(bodyEnd).map((row) => row[0]!.text),
    grid,
  };
}

function isNote(row: Row): boolean {
  return isBanner(row) && NOTE.test(row[0]!.text);
}

function captionOf(tree: Tree, table: NodeId): string | undefined {
  const childNamed = (parent: NodeId, name: string): NodeId | undefined =>
    tree.children(parent).find((child) => tree.name(child) === name);
  const parent = tree.parent[table] ?? 0;
  const caption =
    childNamed(table, 'caption') ?? (tree.name(parent) === 'figure' ? childNamed(parent, 'figcaption') : undefined);
  return caption === undefined ? tree.attribute(table, 'aria-label') : cellText(tree, caption);
}

function tablesInPre(tree: Tree, pre: NodeId, maxCells: number): Table[] {
  for (let node = pre; node < tree.end[pre]!; node++) {
    if (CODE_CLASS.test(tree.attribute(node, 'class') ?? '')) return [];
  }
  return alignedTables(preformattedText(tree, pre, isHiddenByPage), maxCells);
}
