import { tablesExtractor, type TablesSettings } from '../extract/tables/extractor.js';
import type { PageTable } from '../extract/tables/records.js';
import type { Records } from '../records/record.js';
import { heldPagesOf, recordsOn, type PageOptions, type Pages } from './pages.js';

export interface TablesOptions extends PageOptions, TablesSettings {}

/** Every data table of the pages, in their order. A page with none has failed. */
export async function tables(pages: Pages, options: TablesOptions = {}): Promise<Records<PageTable>> {
  return recordsOn(heldPagesOf(pages), tablesExtractor({ ...options, kind: 'tables', file: 'tables' }), options);
}
