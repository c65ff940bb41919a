import type { CrawlOptions } from '../engine/options.js';
import { Run, type Records } from '../engine/run.js';
import { compileExtractor, type Compiled } from '../extract/registry.js';
import type { TablesSettings } from '../extract/tables/extractor.js';
import type { PageTable } from '../extract/tables/records.js';
import type { Pages } from '../fetch/held.js';

export interface TablesOptions extends CrawlOptions, TablesSettings {}

/** Every data table of the pages, in their order. A page with none is reported as a failure. */
export async function tables(pages: Pages, options: TablesOptions = {}): Promise<Records<PageTable>> {
  return (await Run.open(await compileTables(options), pages, options)).collect<PageTable>();
}

export function compileTables({ pick, within, grid, limits }: TablesOptions): Promise<Compiled> {
  return compileExtractor({ kind: 'tables', file: 'tables', pick, within, grid, limits });
}
