// Where tables come from: the user's files, tables on pages, and results that the server holds.
import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { pageTableOf, recordsOfTables } from '../../../extract/tables/records.js';
import type { Table as FoundTable } from '../../../extract/tables/table.js';
import { byRows, readColumns, sheetsOf, type TableLayout } from '../../../formats/read-table.js';
import type { Page } from '../../../page/page.js';
import { isTraceField, type DataRecord } from '../../../records/record.js';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import type { WorkbenchContext } from '../context.js';
import type { Folder } from '../folder.js';
import type { TablePreview } from '../protocol.js';
import { isPlainColumn, settingsByColumn, withColumns } from './columns.js';
import type { Result } from './datasets.js';
import { datasetOf, type Table } from './table.js';

const fileSource = z.object({
  file: z.string(),
  sheet: z.string().optional(),
  encoding: z.string().optional(),
  separator: z.string().length(1).optional(),
  headerLine: z.number().int().min(0).optional(),
  locale: z.string().optional(),
});
export const tableRequest = z.object({
  from: z.union([fileSource, z.object({ table: z.string() })]),
  columns: settingsByColumn.default({}),
});
export type FileSource = z.infer<typeof fileSource>;
export type TableRequest = z.infer<typeof tableRequest>;

const ROWS_PREVIEWED = 100;

async function readFile(
  folder: Folder,
  { file: name, ...options }: FileSource,
): Promise<Table & { layout: TableLayout }> {
  const path = folder.pathOf(name);
  const problems: Problem[] = [];
  // The preview has shown the choice of sheets.
  const warn = ({ at, ...problem }: Problem): void =>
    void (problem.code !== 'several-sheets' && problems.push({ ...problem, at: { ...at, file: name } }));
  const settings = { ...options, reporter: { warn } };
  const read = await readColumns(path, settings).catch(async (error: unknown) => {
    const isOpenChoice = options.sheet === undefined && problemOf(error).code === 'unknown-table';
    const [sheet] = isOpenChoice ? await sheetsOf(path) : [];
    if (sheet === undefined) throw error;
    return readColumns(path, { ...settings, sheet });
  });
  const { columns, records, lines } = byRows(read);
  const { layout = {} } = read;
  const written = read.written.filter((_, index) => !isTraceField(read.columns[index]!.name));
  const file = { name, sheet: layout.sheet, headers: columns.map((column) => column.name) };
  return { columns, records, lines, written, file, layout, problems, time: (await stat(path)).mtime.toISOString() };
}

export async function tableFor({ folder, tables }: WorkbenchContext, { from, columns }: TableRequest): Promise<Result> {
  if ('table' in from) return withColumns(await tables.get(from.table), columns);
  const { layout, ...table } = await readFile(folder, from);
  return withColumns(table, columns);
}

/** A file that cannot be read still tells its sheets, since the choice of another may be the remedy. */
export async function previewOf(
  { folder, tables }: WorkbenchContext,
  { from, columns: settings }: TableRequest,
): Promise<TablePreview> {
  const sheets = 'file' in from ? await sheetsOf(folder.pathOf(from.file)).catch(() => []) : [];
  const preview: { -readonly [Part in keyof TablePreview]: TablePreview[Part] } = { sheets };
  try {
    const source = 'file' in from ? await readFile(folder, from) : { ...(await tables.get(from.table)), layout: {} };
    preview.layout = source.layout;
    preview.columns = source.columns.map((column) => ({ ...column, isPlain: isPlainColumn(column) }));
    return { ...preview, table: datasetOf('preview', withColumns(source, settings), ROWS_PREVIEWED) };
  } catch (error) {
    if (!(error instanceof WrapsmithError)) throw error;
    const { at, ...problem } = problemOf(error);
    return { ...preview, error: { ...problem, at: 'file' in from && at ? { ...at, file: from.file } : at } };
  }
}

/** Tables of pages that have the same columns, as one. */
export function tableOnPages(found: readonly { readonly page: Page; readonly table: FoundTable }[]): Table {
  const problems: Problem[] = [];
  const read = found.map(({ page, table }) =>
    pageTableOf(page, table, { provenance: true }, (it) => problems.push(it)),
  );
  const { columns, records } = recordsOfTables(read);
  const rows = found.flatMap(({ table }) => table.rows);
  const written = columns.map((_, column) => rows.map((row) => row[column]?.text || null));
  return { columns, records: [...(records as Iterable<DataRecord>)], written, problems };
}
