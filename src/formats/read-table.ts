import { existsSync } from 'node:fs';
import {
  isTraceField,
  setField,
  type Column,
  type DataRecord,
  type RecordTable,
  type Value,
} from '../records/record.js';
import { WrapsmithError, type Problem, type Reporter } from '../syntax/problem.js';
import { columnOf } from './readers/column-types.js';
import { readDelimited } from './readers/delimited.js';
import type { RawTable } from './readers/grid.js';
import { tableOfGrid } from './readers/header.js';
import { readJson } from './readers/json.js';
import { ColumnTyper, type TypedColumn, type TypingOptions } from './readers/typing.js';
import { formatByEnding } from './target.js';
import { readTextFile } from './text-file.js';

export interface ReadTableOptions {
  /** Leave text as it stands. Otherwise a column that is all numbers or all dates is typed. */
  readonly raw?: boolean;
  readonly locale?: string;
  readonly encoding?: string;
  /** The sheet or database table. A path can name it too, as in `prices.xlsx#March`. */
  readonly sheet?: string;
  /** @internal */
  readonly separator?: string;
  /** @internal The line of the header, or 0 for none. */
  readonly headerLine?: number;
  /** Hears of titles left out, ambiguous values and the like. */
  readonly reporter?: Pick<Reporter, 'warn'>;
}

/** How a file was read, in as far as its kind leaves a choice. */
export type TableLayout = Pick<ReadTableOptions, 'sheet'> & {
  readonly separator?: string;
  readonly headerLine?: number;
};

/** A table by columns, which costs far less than an object for each row. */
export interface ColumnarTable {
  readonly name: string;
  /** With `_source` and `_provenance`, if the file has them. */
  readonly columns: Column[];
  readonly values: readonly Value[][];
  /** The same before typing. */
  readonly written: readonly Value[][];
  readonly lines: readonly number[];
  readonly layout?: TableLayout;
}

const OTHER_KINDS = /\.(?:xls|xlsb|ods|numbers|parquet|xml|html?|pdf|zip|gz)$/i;
/** Text that was copied from Markdown with its code fence. */
const FENCED = /^```\w*(\r?\n.*\n)```\s*$/s;

/** Reads CSV, TSV, xlsx, JSON, JSON Lines or SQLite, by the file's ending. */
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<RecordTable<DataRecord[]>> {
  return byRows(await readColumns(path, options));
}

export function byRows({ name, columns, values, lines }: ColumnarTable): RecordTable<DataRecord[]> {
  const records = lines.map((_, row) => {
    const record: DataRecord = {};
    columns.forEach((column, index) => setField<Value>(record, column.name, values[index]![row]!));
    return record;
  });
  return { name, columns: columns.filter((column) => !isTraceField(column.name)), records, lines };
}

export async function readColumns(path: string, options: ReadTableOptions = {}): Promise<ColumnarTable> {
  // The address is not repeated, since it may hold a password.
  if (/^[a-z]+:\/\//i.test(path)) {
    const remedy = 'Save it first, or take the tables from a page with `wrapsmith tables`';
    throw new WrapsmithError({
      code: 'not-a-table',
      cause: 'a table is read from a file, not from an address',
      remedy,
    });
  }
  const [, file = path, sheet = options.sheet] = (existsSync(path) ? null : /^(.+?\.\w+)#(.+)$/.exec(path)) ?? [];
  const warn = (problem: Problem): void => options.reporter?.warn(problem);
  const { names, values: written, lines, isWorkbook, ...layout } = await readRaw(file, { ...options, sheet }, warn);
  const warnAt = (problem: Problem, row: number): void => warn({ ...problem, at: { file, line: lines[row] } });
  const typer = new ColumnTyper(names, written, {
    isWorkbook,
    separator: layout.separator,
    locale: options.locale,
    warn: warnAt,
  });
  const typed = written.map((values, index): TypedColumn => {
    if (names[index] === '_provenance') return { values: values.map(provenanceOf) };
    return options.raw ? { values } : typer.type(index);
  });
  const columns = typed.map(({ values, type }, index) =>
    isTraceField(names[index]!) ? { name: names[index]! } : columnOf(names[index]!, values, type),
  );
  return { name: path, columns, values: typed.map(({ values }) => values), written, lines, layout };
}

const isWorkbookFile = (file: string): boolean => formatByEnding(file) === 'xlsx' || /\.xlsm$/i.test(file);

/** The sheets of a workbook, or the tables of a database. */
export async function sheetsOf(file: string): Promise<string[]> {
  if (formatByEnding(file) === 'sqlite') return (await import('./readers/sqlite.js')).tableNames(file);
  return isWorkbookFile(file) ? (await import('./readers/xlsx/workbook.js')).sheetNames(file) : [];
}

async function readRaw(
  file: string,
  { sheet, encoding, separator, headerLine }: ReadTableOptions,
  warn: (problem: Problem) => void,
): Promise<RawTable & TableLayout & Pick<TypingOptions, 'isWorkbook'>> {
  const format = formatByEnding(file);
  if (format === 'sqlite') return (await import('./readers/sqlite.js')).readSqlite(file, sheet, encoding);
  if (isWorkbookFile(file)) {
    const { readSheet } = await import('./readers/xlsx/workbook.js');
    const grid = await readSheet(file, sheet, warn);
    return { ...tableOfGrid(grid, file, warn, headerLine), sheet: grid.name, isWorkbook: true };
  }
  if (OTHER_KINDS.test(file)) throw notATable(file);

  // Accents typed on a Mac come as separate marks, and would not equal those of other files.
  const text = (await readTextFile(file, encoding)).normalize().replace(FENCED, '$1');
  const isJson = format === 'json' || format === 'jsonl' || (format === undefined && /^\s*[[{]/.test(text));
  if (isJson) return readJson(text, file, warn);
  if (/^\s*<(?:!doctype|html|\?xml)|^.?\0/i.test(text)) throw notATable(file);
  const grid = readDelimited(text, file, separator);
  return { ...tableOfGrid(grid, file, warn, headerLine), separator: grid.separator };
}

/** Flat formats keep provenance as JSON text. */
function provenanceOf(value: Value): Value {
  try {
    return typeof value === 'string' ? (JSON.parse(value) as Value) : value;
  } catch {
    return null;
  }
}

function notATable(file: string): WrapsmithError {
  return new WrapsmithError({
    code: 'not-a-table',
    at: { file },
    cause: 'this kind of file cannot be read as a table',
    remedy: 'Save it as CSV (UTF-8), xlsx, JSON or SQLite, or take the tables from a page with `wrapsmith tables`',
  });
}
