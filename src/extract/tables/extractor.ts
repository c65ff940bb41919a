// The tables of a page as an extractor. Each table is one record, as JSON output shows it.
import { compileCss } from '../../page/css.js';
import type { Limits } from '../../page/limits.js';
import type { Page } from '../../page/page.js';
import type { NodeId, Tree, TreeKind } from '../../page/tree.js';
import type { DataRecord } from '../../records/record.js';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import type { Extractor, IsNew } from '../extractor.js';
import { onePageExtractor } from '../one-page.js';
import { findTables, readTableElement } from './find.js';
import { isTable } from '../../page/table-rows.js';
import { pickTables } from './pick.js';
import { pageTableOf, type PageTable } from './records.js';
import { selectionToTable } from './selection.js';
import type { Table } from './table.js';

export interface TablesSettings {
  /** Keeps each page's table of this number, from 1, or those that mention this text. */
  readonly pick?: number | string;
  /** A CSS selector. What it selects is turned into a table, whatever its markup. */
  readonly within?: string;
  /** Gives every row, headers too, as text. */
  readonly grid?: boolean;
}

export interface TablesSource extends TablesSettings {
  readonly kind: 'tables';
  readonly file: string;
  readonly limits?: Partial<Limits>;
}

type Selector = (tree: Tree, scope: NodeId) => NodeId[];

const REMEDIES: Partial<Record<TreeKind, string>> = {
  html: 'Use auto for a list, --within for a part of the page, or --browser if scripts build it',
  text: 'Columns must be parted by spaces, tabs or bars; to read CSV, use query or fuse',
  pdf: 'Use learn for values outside tables',
};

export function tablesExtractor(source: TablesSource): Extractor {
  const select = source.within === undefined ? undefined : compileCss(source.within);
  return onePageExtractor(
    { columns: ['caption', 'columns', 'types', 'rows', 'notes'].map((name) => ({ name })), newPartOf: withNewRows },
    (page, options, warn) => ({
      records: wantedTables(page, source, select).map((table) =>
        pageTableOf(page, table, { ...options, grid: source.grid }, warn),
      ),
    }),
  );
}

async function withNewRows(record: DataRecord, isNew: IsNew): Promise<DataRecord | undefined> {
  const { columns, rows, _provenance } = record as PageTable;
  const newPlaces = new Map<number, number>();
  for (const [y, row] of rows.entries()) if (await isNew([columns, row])) newPlaces.set(y, newPlaces.size);
  if (newPlaces.size === 0) return undefined;
  const origins = Object.entries(_provenance ?? {}).flatMap(([path, origin]) => {
    const [, y, x] = path.split('.');
    return newPlaces.has(Number(y)) ? [[`rows.${newPlaces.get(Number(y))}.${x}`, origin] as const] : [];
  });
  const newRows = rows.filter((_, y) => newPlaces.has(y));
  return Object.assign({ ...record, rows: newRows }, _provenance && { _provenance: Object.fromEntries(origins) });
}

function wantedTables(page: Page, { limits, pick, within }: TablesSource, select?: Selector): Table[] {
  const maxCells = limits?.maxCells;
  const all = select ? selectedTables(page.tree, select(page.tree, 0), maxCells) : findTables(page, { maxCells });
  if (all.length === 0) throw within === undefined ? noTables(page) : emptySelection(within);
  const picked = pick === undefined ? all : pickTables(all, pick);
  if (picked.length > 0) return picked;
  const count = all.length === 1 ? 'only 1 table' : `${all.length} tables`;
  throw new WrapsmithError({
    code: 'no-such-table',
    cause: `the page has ${count}, and none ${typeof pick === 'string' ? `mentions ${quote(pick)}` : `is number ${pick}`}`,
    remedy: 'Leave out --pick to see them all',
  });
}

function selectedTables(tree: Tree, nodes: readonly NodeId[], maxCells?: number): Table[] {
  const found = nodes.every((node) => isTable(tree, node))
    ? nodes.map((node) => readTableElement(tree, node, maxCells))
    : [selectionToTable(tree, nodes, maxCells)];
  return found.filter(({ grid }) => grid.length > 0);
}

function noTables({ tree }: Page): WrapsmithError {
  return new WrapsmithError({ code: 'no-tables', cause: 'no data table was found', remedy: REMEDIES[tree.kind] });
}

function emptySelection(selector: string): WrapsmithError {
  const cause = `${quote(selector)} selects nothing that has text`;
  return new WrapsmithError({ code: 'empty-selection', cause, remedy: 'Try the selector with the select command' });
}
