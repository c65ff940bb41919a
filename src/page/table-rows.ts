// The rows and cells of a table as its markup gives them, by tag or by ARIA role.
import { isHidden } from './text.js';
import type { NodeId, Tree } from './tree.js';

export interface MarkupRow {
  readonly cells: readonly NodeId[];
  /** A span ends with its row's group. */
  readonly group: NodeId;
  readonly section: 'head' | 'body' | 'foot';
}

/** Classes that the style sheets of MediaWiki, Bootstrap, Tailwind, Bulma, WordPress, Drupal and the like hide. */
const HIDING_CLASS =
  /(?:^|\s)(?:sortkey|sr-only|visually-?hidden|screen-reader-text|element-invisible|show-for-sr|is-sr-only|govuk-visually-hidden|usa-sr-only|tablesaw-cell-label|ui-table-cell-label|mw-editsection|d-none|is-hidden|hidden)(?:\s|$)/;
/** These undo `d-none` and `hidden` on a wide screen, as in `d-none d-md-table-cell`. */
const SHOWING_CLASS = /(?:^|\s)(?:d-(?:sm|md|lg|x+l)-|(?:sm|md|lg|2?xl):)(?:table|block|inline|flex|grid)/;
const TABLE_ROLES = new Set(['table', 'grid', 'treegrid']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
const SECTION_ORDER = { head: 0, body: 1, foot: 2 } as const;

export function isHiddenByPage(tree: Tree, node: NodeId): boolean {
  const classes = tree.attribute(node, 'class');
  return (classes !== undefined && HIDING_CLASS.test(classes) && !SHOWING_CLASS.test(classes)) || isHidden(tree, node);
}

export const roleOf = (tree: Tree, node: NodeId): string => tree.attribute(node, 'role')?.trim().toLowerCase() ?? '';

export function isTable(tree: Tree, node: NodeId): boolean {
  return tree.isElement(node) && (tree.name(node) === 'table' || TABLE_ROLES.has(roleOf(tree, node)));
}

export function isCell(tree: Tree, node: NodeId): boolean {
  const name = tree.name(node);
  return name === 'td' || name === 'th' || CELL_ROLES.has(roleOf(tree, node));
}

export function isHeaderCell(tree: Tree, node: NodeId): boolean {
  return tree.name(node) === 'th' || roleOf(tree, node).endsWith('header');
}

/** The table's own visible rows, in the order that a browser shows them. */
export function markupRows(tree: Tree, table: NodeId): MarkupRow[] {
  const isRow = (node: NodeId): boolean => tree.name(node) === 'tr' || roleOf(tree, node) === 'row';
  const rows = outermost(tree, table, isRow).map((row): MarkupRow => {
    const group = tree.parent[row] ?? table;
    const name = tree.name(group);
    const section = name === 'thead' ? 'head' : name === 'tfoot' ? 'foot' : 'body';
    return { cells: outermost(tree, row, (node) => isCell(tree, node)), group, section };
  });
  // A `thead` further down heads a part of the body, and stays where it is.
  const firstHead = rows.find((row) => row.section === 'head')?.group;
  return rows
    .map((row): MarkupRow => (row.section === 'head' && row.group !== firstHead ? { ...row, section: 'body' } : row))
    .sort((a, b) => SECTION_ORDER[a.section] - SECTION_ORDER[b.section]);
}

function outermost(tree: Tree, scope: NodeId, wanted: (node: NodeId) => boolean): NodeId[] {
  const found: NodeId[] = [];
  // Script-built grids put plain tables inside the element that has the role, one for the header and one for the body.
  const entersPlainTables = tree.name(scope) !== 'table';
  for (let node = scope + 1; node < (tree.end[scope] ?? 0);) {
    const isElement = tree.isElement(node);
    const isClosed =
      !isElement ||
      isHiddenByPage(tree, node) ||
      (isTable(tree, node) && !(entersPlainTables && tree.name(node) === 'table'));
    const isWanted = !isClosed && wanted(node);
    if (isWanted) found.push(node);
    node = isClosed || isWanted ? (tree.end[node] ?? Infinity) : node + 1;
  }
  return found;
}
