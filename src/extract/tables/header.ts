// Finds where a table's title and header end and its body begins.
import { textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { isFigure } from '../../values/figure.js';
import { isHeaderCell, type MarkupRow } from '../../page/table-rows.js';
import { isBanner, type Row, type TableCell } from './table.js';

/** How many rows under the first are looked at to tell whether it is a header. */
const SAMPLE_ROWS = 20;
const EMPHASIS_TAGS = new Set(['b', 'strong']);

export interface Heading {
  /** Rows above this one hold a title across the whole table. */
  readonly headerStart: number;
  readonly bodyStart: number;
}

export function findHeading(tree: Tree, rows: readonly MarkupRow[], grid: readonly Row[]): Heading {
  const isMarked = (index: number): boolean => rows[index]?.section === 'head' || isHeaderRow(tree, grid[index] ?? []);
  let headerStart = 0;
  while (headerStart < grid.length - 1 && opensTable(grid[headerStart]!)) headerStart++;

  let bodyStart = headerStart;
  const hasHeadSection = rows[headerStart]?.section === 'head';
  const continuesHeader = (index: number): boolean => {
    if (hasHeadSection) return rows[index]?.section === 'head';
    // A banner under the header opens a part of the body.
    return isMarked(index) && !isBanner(grid[index]!);
  };
  while (bodyStart < grid.length && continuesHeader(bodyStart)) bodyStart++;
  // Some tables use `th` throughout, for its bold type.
  if (bodyStart === grid.length && !hasHeadSection) bodyStart = headerStart + 1;
  if (bodyStart === headerStart && looksLikeHeader(tree, grid.slice(headerStart, headerStart + SAMPLE_ROWS)))
    bodyStart++;
  while (bodyStart > headerStart && bodyStart < grid.length - 1 && subdivides(grid, bodyStart)) bodyStart++;
  return { headerStart, bodyStart };
}

const opensTable = (row: Row): boolean => isBanner(row) || row.every((cell) => !cell.text);

function isHeaderRow(tree: Tree, row: Row): boolean {
  const filled = row.filter((cell) => cell.text);
  // A row header beside empty cells is a row of the body.
  if (row.length > 2 && filled.length === 1 && filled[0] === row[0]) return false;
  const namesColumn = ({ node }: TableCell): boolean => node !== undefined && isHeaderCell(tree, node);
  const namesRow = ({ node }: TableCell): boolean => node !== undefined && tree.attribute(node, 'scope') === 'row';
  return filled.length > 0 && filled.every(namesColumn) && !filled.every(namesRow);
}

/** Whether the row continues the header above it: some header cells reach into it, and it splits the others. */
function subdivides(grid: readonly Row[], index: number): boolean {
  const [above = [], row = []] = [grid[index - 1], grid[index]];
  const reachesDown = row.some((cell, x) => cell.text && cell === above[x]);
  return reachesDown && row.some((cell, x) => above[x] === above[x + 1] && cell !== row[x + 1]);
}

/** For tables without `th`: the first row is bold and the others are not, or it has names above figures. */
function looksLikeHeader(tree: Tree, [first = [], ...others]: readonly Row[]): boolean {
  const names = first.filter((cell) => cell.text);
  if (others.length === 0 || names.length < first.length - 1) return false;
  const isBoldRow = (row: Row): boolean =>
    row.every(({ text, node }) => !text || (node !== undefined && isBold(tree, node)));
  if (isBoldRow(first) && !others.every(isBoldRow)) return true;
  const startsWithRowHeader = (row: Row): boolean => row[0]?.node !== undefined && isHeaderCell(tree, row[0].node);
  const hasLabels =
    names.some((cell) => cell.text.endsWith(':')) && !names.slice(1).every((cell) => cell.text.endsWith(':'));
  return !hasLabels && !startsWithRowHeader(first) && namesFigures(first, others);
}

/** Whether a row has no figures, and stands above a column that has nothing else. */
function namesFigures(row: Row, below: readonly Row[]): boolean {
  if (row.some((cell) => isFigure(cell.text))) return false;
  return row.some((name, x) => {
    const values = below.map((other) => other[x]?.text ?? '').filter(Boolean);
    return name.text && values.length > 1 && values.every(isFigure);
  });
}

function isBold(tree: Tree, cell: NodeId): boolean {
  if (isHeaderCell(tree, cell) || /font-weight:\s*(?:bold|[6-9]00)/i.test(tree.attribute(cell, 'style') ?? ''))
    return true;
  return textOf(tree, cell, (node) => tree.isElement(node) && EMPHASIS_TAGS.has(tree.name(node))) === '';
}
