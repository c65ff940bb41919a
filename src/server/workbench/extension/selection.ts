// From the text that the user has dragged over to the table that they meant.
import { readTableElement } from '../../../extract/tables/find.js';
import { selectionToTable } from '../../../extract/tables/selection.js';
import type { Row, Table } from '../../../extract/tables/table.js';
import { compileCss } from '../../../page/css.js';
import { isCell, isTable } from '../../../page/table-rows.js';
import { isBlock } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { remember } from '../../../values/lazy.js';

/** The extension marks the elements with selected text in its copy of the page, so the marks outlast any parser's repairs. */
const findMarked = compileCss('[data-wrapsmith-selected]');
/** A drag often starts a line early or ends a line late. */
const MOST_STRAY_LINES = 2;

function closest(tree: Tree, node: NodeId, isWanted: (tree: Tree, node: NodeId) => boolean): NodeId {
  let found = node;
  while (found > 0 && !isWanted(tree, found)) found = tree.parent[found]!;
  return found;
}

/** The marked elements, by the child of `parent` that each is or stands in. */
function byChild(tree: Tree, parent: NodeId, marked: readonly NodeId[]): Map<NodeId, NodeId[]> {
  const groups = new Map<NodeId, NodeId[]>();
  for (const node of marked.filter((node) => node !== parent)) {
    const child = closest(tree, node, (_, above) => tree.parent[above] === parent);
    remember(groups, child, () => []).push(node);
  }
  return groups;
}

/** The siblings that the selection spans, without what the drag only touched around a list or a table. */
function selectedNodes(tree: Tree, marked: readonly NodeId[]): NodeId[] {
  const isLine = (_: Tree, node: NodeId): boolean => isBlock(tree, node) || isCell(tree, node);
  const linesIn = (nodes: readonly NodeId[]): number => new Set(nodes.map((node) => closest(tree, node, isLine))).size;
  const kindOf = (node: NodeId): string => `${tree.name(node)} ${tree.attribute(node, 'class')}`;
  for (let parent = 0, inside = marked; ;) {
    const groups = [...byChild(tree, parent, inside)].map(([child, nodes]) => ({
      child,
      nodes,
      lines: linesIn(nodes),
    }));
    const [main, ...others] = groups.toSorted((a, b) => b.lines - a.lines);
    if (!main) return [parent];
    const hasOwnText = inside.includes(parent);
    const strays = Number(hasOwnText) + others.reduce((count, { lines }) => count + lines, 0);
    const isInTable = closest(tree, main.nodes.at(-1)!, isTable) >= main.child;
    const isAlone = others.every(({ child }) => kindOf(child) !== kindOf(main.child) && !isCell(tree, child));
    const standsOut = isAlone && strays < main.lines && (strays <= MOST_STRAY_LINES || isInTable);
    const isPartOfTable = /^t(?:r|head|body|foot)$/.test(tree.name(main.child));
    if (strays > 0 && (!standsOut || isPartOfTable)) return hasOwnText ? [parent] : groups.map(({ child }) => child);
    [parent, inside] = [main.child, main.nodes];
  }
}

/** Rows of a table keep the table's own headers and spans, and so do some cells of one row. */
function rowsOfTable(tree: Tree, nodes: readonly NodeId[], marked: readonly NodeId[]): Table | undefined {
  const parent = tree.parent[nodes[0]!]!;
  const table = closest(tree, parent, isTable);
  if (table === 0 || closest(tree, parent, isCell) > table) return undefined;
  const whole = readTableElement(tree, table);
  const inside = marked.filter((node) => node > table);
  const isChosen = (row: Row): boolean => {
    // A cell that spans rows belongs to the first of them, so the last cell in the markup tells the row.
    const element = tree.parent[Math.max(...row.map(({ node }) => node ?? 0))]!;
    return element > table && element <= inside.at(-1)! && inside[0]! < tree.end[element]!;
  };
  const rows = whole.rows.filter(isChosen);
  return rows.length > 0 ? { ...whole, rows } : undefined;
}

export function selectedTable(tree: Tree): Table {
  const marked = findMarked(tree, 0);
  const nodes = marked.length > 0 ? selectedNodes(tree, marked) : undefined;
  const table = nodes && (rowsOfTable(tree, nodes, marked) ?? selectionToTable(tree, nodes));
  if (table?.rows.length) return table;
  const remedy = 'Drag over a list or a table';
  throw new WrapsmithError({ code: 'empty-selection', cause: 'the selection has no text', remedy });
}
