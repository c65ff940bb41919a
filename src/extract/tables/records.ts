// Tables as plain data, and their rows as records.
import { uniqueNamer } from '../../formats/unique-names.js';
import type { Page } from '../../page/page.js';
import {
  getField,
  setField,
  TRACE_FIELDS,
  type Column,
  type ColumnType,
  type DataRecord,
  type Provenance,
  type RecordStream,
  type Value,
} from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import { numberedName, type Table } from './table.js';
import { originOfCell, typedRows } from './values.js';

export type PageTable = {
  readonly _source: string;
  readonly caption: string | null;
  readonly columns: string[];
  /** One for each column. Absent where the values are raw text. */
  readonly types?: ColumnType[];
  readonly rows: Value[][];
  /** The sentences across the foot of the table, if it has any. */
  readonly notes?: string[];
  /** By paths such as `rows.0.2`. */
  readonly _provenance?: Provenance;
};

export interface ReadingOptions {
  /** Gives every row, headers too, as text. */
  readonly grid?: boolean;
  readonly raw?: boolean;
  readonly provenance?: boolean;
  readonly locale?: string;
}

/** A hyphen at the end of a header's line, unless a part is left out there, as in `pre- and post-tax`. */
const BROKEN_WORD = /(?<=\p{L})- (?=\p{Ll})(?!(?:and|or|to|und|oder|bzw|sowie|bis|u|en|of|och|og|eller|ja)(?!\p{L}))/gu;

/** In German, a true hyphen has a capital after it. Elsewhere one cannot tell, so the hyphen stays. */
function unbroken(name: string, language = ''): string {
  return name.replace(BROKEN_WORD, /^de\b/i.test(language) ? '' : '-');
}

export function pageTableOf(
  page: Page,
  table: Table,
  options: ReadingOptions,
  warn: (problem: Problem) => void,
): PageTable {
  const cells = options.grid ? table.grid : table.rows;
  const typed = options.grid || options.raw ? undefined : typedRows(page, table, options.locale);
  typed?.problems.forEach((problem) => warn(problem));
  const result = {
    _source: page.source,
    caption: table.caption ?? null,
    columns: table.columns.map((name) => unbroken(name, options.locale ?? page.language)),
    ...(typed && { types: typed.types }),
    rows: typed?.rows ?? cells.map((row) => row.map(({ text }) => text)),
    ...(table.notes?.length && !options.grid ? { notes: [...table.notes] } : {}),
  };
  if (!options.provenance) return result;
  const provenance: Provenance = {};
  cells.forEach((row, y) =>
    row.forEach((cell, x) => {
      const origin = originOfCell(page, table, cell);
      if (origin) provenance[`rows.${y}.${x}`] = origin;
    }),
  );
  return { ...result, _provenance: provenance };
}

/** The rows of tables that have the same columns, as one stream of records. Each row gets its table's `inputs`. */
export function recordsOfTables(tables: readonly PageTable[], inputs: readonly Column[] = []): RecordStream {
  const names = fieldNames(tables[0]?.columns ?? [], inputs);
  const columns = names.map((name, x): Column => {
    const [type, other] = new Set(tables.map(({ types }) => types?.[x]));
    return other === undefined && type !== undefined ? { name, type } : { name };
  });
  function* records(): Generator<DataRecord> {
    for (const table of tables) {
      const given = Object.fromEntries(inputs.map(({ name }) => [name, getField(table as DataRecord, name)]));
      for (let y = 0; y < table.rows.length; y++) yield recordOf(table, y, names, { ...given });
    }
  }
  return { columns: [...inputs, ...columns], records: records() };
}

function recordOf(
  { rows, _source, _provenance }: PageTable,
  y: number,
  names: readonly string[],
  record: DataRecord,
): DataRecord {
  const provenance: Provenance = {};
  names.forEach((name, x) => {
    setField(record, name, rows[y]?.[x] ?? null);
    const origin = _provenance?.[`rows.${y}.${x}`];
    if (origin) setField(provenance, name, origin);
  });
  record._source = _source;
  if (_provenance) record._provenance = provenance;
  return record;
}

/** A record's fields need names, and different ones, which a table's columns do not. */
function fieldNames(columns: readonly string[], inputs: readonly Column[]): string[] {
  const unique = uniqueNamer();
  for (const name of [...TRACE_FIELDS, ...inputs.map(({ name }) => name)]) unique(name);
  return columns.map((column, x) => unique(column || numberedName(x)));
}
