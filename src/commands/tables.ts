import { findTables, readTableElement } from '../extract/tables/find.js';
import { isTable } from '../page/table-rows.js';
import { pickTables } from '../extract/tables/pick.js';
import { type PageTable, pageTableOf, type ReadingOptions } from '../extract/tables/records.js';
import { selectionToTable } from '../extract/tables/selection.js';
import type { Table } from '../extract/tables/table.js';
import { compileCss } from '../page/css.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import type { NodeId, Tree, TreeKind } from '../page/tree.js';
import { collect } from '../records/record.js';
import { problemOf, quote, WrapsmithError } from '../syntax/problem.js';
import { openPages, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';

export interface TablesOptions extends PageOptions, ReadingOptions {
  /** Keeps each page's table of this number, from 1, or those that mention this text. */
  readonly pick?: number | string;
  /** A CSS selector. What it selects is turned into a table, whatever its markup. */
  readonly within?: string;
}

type Selector = (tree: Tree, scope: NodeId) => NodeId[];

const REMEDIES: Partial<Record<TreeKind, string>> = {
  html: 'Use auto for a list, --within for a part of the page, or --browser if scripts build it',
  text: 'Columns must be parted by spaces, tabs or bars; to read CSV, use query or fuse',
  pdf: 'Use learn for values outside tables',
};

/** Every data table of the pages, in their order. A page with none is reported as a failure. */
export async function tables(pages: string | readonly string[], options: TablesOptions = {}): Promise<PageTable[]> {
  return collect(streamTables([pages].flat(), options));
}

/** As `tables`, a page at a time. */
export async function* streamTables(pages: string[], options: TablesOptions): AsyncGenerator<PageTable> {
  const reporter = reporterOf(options);
  const select = options.within === undefined ? undefined : compileCss(options.within);
  for await (const page of openPages(pages, options)) {
    for (const problem of page.problems) reporter.warn(problem);
    const read = (): PageTable[] =>
      wantedTables(page, options, select).map((table) =>
        pageTableOf(page, table, options, (problem) => reporter.warn(problem)),
      );
    let found: PageTable[] = [];
    try {
      found = withTimeLimit(options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds, page.source, read);
    } catch (error) {
      reporter.fail(problemOf(error, page.source));
    }
    yield* found;
  }
}

function wantedTables(page: Page, { limits, pick, within }: TablesOptions, select?: Selector): Table[] {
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
