import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { compileExtractor, type Compiled } from '../extract/registry.js';
import type { TablesSettings } from '../extract/tables/extractor.js';
import { recordsOfTables, type PageTable } from '../extract/tables/records.js';
import type { Pages } from '../fetch/held.js';
import type { Format } from '../formats/target.js';
import { uniqueNamer } from '../formats/unique-names.js';
import type { Column, Records, RecordStream } from '../records/record.js';
import { addToGroup } from '../values/groups.js';

export interface TablesOptions extends CrawlOptions, TablesSettings {}

/** Every data table of the pages, in their order. A page with none is reported as a failure. */
export async function tables(pages: Pages, options: TablesOptions = {}): Promise<Records<PageTable>> {
  return (await Run.open(await compileTables(options), pages, options)).collect<PageTable>();
}

export function compileTables({ pick, within, grid, limits }: TablesOptions): Promise<Compiled> {
  return compileExtractor({ kind: 'tables', file: 'tables', pick, within, grid, limits });
}

/** Tables stay apart where the format can name them. In CSV, or under one `--table`, those with equal columns join. */
export function streamsOf(
  tables: readonly PageTable[],
  inputs: readonly Column[],
  { format, table: given, grid }: { format: Format; table?: string; grid?: boolean },
): RecordStream[] {
  const joins = given !== undefined || format === 'csv' || format === 'tsv';
  const groups = new Map<string | number, PageTable[]>();
  tables.forEach((table, index) => {
    // A grid has its header among its rows.
    const columns = grid ? table.columns.map(() => '') : table.columns;
    const key = joins ? JSON.stringify(columns) : index;
    addToGroup(groups, key, { ...table, columns });
  });
  const unique = uniqueNamer();
  return [...groups.values()].map((group, index) => ({
    name: unique(given ?? nameOf(group[0]!, index + 1, format)),
    ...recordsOfTables(group, inputs),
  }));
}

function nameOf({ caption }: PageTable, number: number, format: Format): string {
  if (format === 'table') return caption ? `${number}. ${caption}` : `Table ${number}`;
  return format === 'xlsx' ? (caption ?? `Table ${number}`) : `table_${number}`;
}
