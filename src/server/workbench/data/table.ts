// A table of the Data screen, and what is derived from one without changing its values.
import { cellText, flatColumns } from '../../../formats/flat-columns.js';
import {
  getField,
  setField,
  type DataRecord,
  type Origin,
  type Provenance,
  type RecordTable,
  type Value,
} from '../../../records/record.js';
import type { Problem } from '../../../syntax/problem.js';
import type { Cell, CellOrigin, Dataset } from '../protocol.js';

export interface Table extends RecordTable {
  readonly problems?: readonly Problem[];
  /** When it was read, or for a file when that was last changed. */
  readonly time?: string;
  /** By column, the cells before they were typed. Present where the values are only those cells, and not computed. */
  readonly written?: readonly (readonly Value[])[];
  /** The file that `lines` count in, and the names that the columns have there. */
  readonly file?: { readonly name: string; readonly sheet?: string; readonly headers: readonly string[] };
}

const MOST_PROBLEMS = 100;

const cellOf = (value: Value): Cell => (value === null || typeof value === 'number' ? value : cellText(value));

/** The table as the grid shows it. */
export function datasetOf(id: string, { columns, records, problems = [] }: Table, mostRows = Infinity): Dataset {
  const flat = flatColumns(columns);
  return {
    id,
    columns: flat.map(({ name, field, type }) => ({ name, field, type })),
    size: records.length,
    rows: records.slice(0, mostRows).map((record) => flat.map(({ read }) => cellOf(read(record)))),
    problems: problems.slice(0, MOST_PROBLEMS),
  };
}

/** A file's cells have their origins in its lines, which take far less room. A file may also name earlier ones. */
function provenanceOf({ columns, records, file, lines, written }: Table, row: number): Provenance {
  const named = records[row]?._provenance;
  if (named || !file || !records[row]) return named ?? {};
  const originOf = (column: number): CellOrigin => {
    const [text, header] = [cellText(written![column]![row]!), file.headers[column]];
    return { page: file.name, sheet: file.sheet, line: lines![row], header, text };
  };
  return Object.fromEntries(columns.map(({ name }, column) => [name, originOf(column)]));
}

/** The same table with `_provenance` in each record, for rules and fusion to pass on. */
export function traced(table: Table): Table {
  if (!table.file) return table;
  const records = table.records.map((record, row): DataRecord => ({
    ...record,
    _provenance: provenanceOf(table, row),
  }));
  return { ...table, records };
}

/** `column` is dotted, and may name a part of the value that was read, such as `price.amount`. */
export function originOf(table: Table, row: number, column: string): CellOrigin | undefined {
  const origins = provenanceOf(table, row);
  const isOfColumn = (path: string): boolean => `${column}.`.startsWith(`${path}.`);
  if (Object.hasOwn(origins, column)) return origins[column];
  return Object.entries(origins).find(
    ([path]) => isOfColumn(path) || isOfColumn(path.replace(/\.\d+(?=\.|$)/g, '')),
  )?.[1];
}

export function withOrigins(table: Table, change: (origin: Origin) => CellOrigin): Table {
  const changed = ({ _provenance, ...record }: DataRecord): DataRecord => {
    const origins = Object.entries(_provenance ?? {}).map(([path, origin]) => [path, change(origin)]);
    return _provenance ? { ...record, _provenance: Object.fromEntries(origins) as Provenance } : record;
  };
  return { ...table, records: table.records.map(changed) };
}

/** `names` has a new name for each column. */
export function renamed(table: Table, names: readonly string[]): Table {
  const old = table.columns.map(({ name }) => name);
  if (old.every((name, column) => name === names[column])) return table;
  const pathOf = (path: string): string => {
    const column = old.includes(path) ? old.indexOf(path) : old.findIndex((name) => path.startsWith(`${name}.`));
    return column < 0 ? path : names[column]! + path.slice(old[column]!.length);
  };
  const records = table.records.map((record) => {
    const { _source, _provenance } = record;
    const fresh: DataRecord = {};
    old.forEach((name, column) => setField<Value>(fresh, names[column]!, getField(record, name)));
    if (_source) fresh._source = _source;
    if (_provenance)
      fresh._provenance = Object.fromEntries(Object.entries(_provenance).map(([path, at]) => [pathOf(path), at]));
    return fresh;
  });
  const columns = table.columns.map((column, index) => ({ ...column, name: names[index]! }));
  return { ...table, columns, key: table.key?.map(pathOf), records };
}
