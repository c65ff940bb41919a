import { flatColumns } from '../../formats/flat-columns.js';
import type { ColumnarTable } from '../../formats/read-table.js';
import {
  getField,
  isTraceField,
  type Column,
  type Fields,
  type RecordTable,
  type Value,
} from '../../records/record.js';
import { Relation } from './engine/relation.js';
import type { Symbols } from './engine/symbols.js';

/** Its `name`, if it has one, is the file that provenance gives. */
export type InputTable = RecordTable | ColumnarTable;

/** A table as rules see it. Nested fields are dotted columns, so that it is the same from JSON as from CSV. */
export interface FlatTable {
  readonly file: string;
  readonly size: number;
  readonly columns: readonly FlatTableColumn[];
  readonly lines?: readonly number[];
  /** The row's `_source` or `_provenance`. */
  trace(field: '_source' | '_provenance', row: number): Value;
}

export interface FlatTableColumn extends Column {
  /** The field of the record that it comes from. */
  readonly field: string;
  readonly values: readonly Value[];
  /** Before typing, where that is known. */
  readonly written?: readonly Value[];
}

/** With `withSource`, `_source` is its last column. */
export function flatten(name: string, table: InputTable, withSource = false): FlatTable {
  const isColumnar = 'values' in table;
  const position = (field: string): number => table.columns.findIndex((column) => column.name === field);
  const valuesOf = (field: string): readonly Value[] =>
    isColumnar ? table.values[position(field)]! : table.records.map((record) => getField(record, field));

  const own = table.columns.filter((column) => !isTraceField(column.name));
  const hasSource = isColumnar ? position('_source') >= 0 : table.records.some(({ _source }) => _source !== undefined);
  if (withSource && hasSource) own.push({ name: '_source' });
  const columns = flatColumns(own).map(({ name, field, type, many, read }): FlatTableColumn => {
    const whole = valuesOf(field);
    if (name !== field) return { name, field, type, many, values: whole.map((value) => read({ [field]: value })) };
    return { name, field, type, many, values: whole, written: isColumnar ? table.written[position(field)] : undefined };
  });
  return {
    file: table.name ?? name,
    size: isColumnar ? table.lines.length : table.records.length,
    columns,
    lines: table.lines,
    trace: (field, row) =>
      isColumnar ? (table.values[position(field)]?.[row] ?? null) : getField(table.records[row] as Fields, field),
  };
}

export function relationOf({ columns, size }: FlatTable, symbols: Symbols): Relation {
  const relation = new Relation(columns.length, size);
  const { cells, width } = relation;
  for (const [column, { values }] of columns.entries()) {
    for (let row = 0; row < size; row++) cells[row * width + column] = symbols.idOf(values[row]!);
  }
  return relation;
}

/** The relation without its repeated rows, and for each row that stays, its number in the original. */
export function withoutRepeats(original: Relation): { relation: Relation; rows: number[] } {
  const relation = new Relation(original.width);
  const rows: number[] = [];
  for (let row = 0; row < original.size; row++) rows[relation.add(original.rowAt(row))] ??= row;
  return { relation, rows };
}
