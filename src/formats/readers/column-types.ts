// Describes the columns of records that came without any.
import {
  getField,
  isFields,
  isTraceField,
  type Column,
  type ColumnType,
  type DataRecord,
  type Fields,
  type RecordTable,
  type Value,
} from '../../records/record.js';

/** Objects with more keys among them are dictionaries, and would make a column of every key. */
const MOST_CHILDREN = 50;

/** Describes a column by the values that it holds. */
export function columnOf(name: string, values: readonly Value[], type?: ColumnType): Column {
  const many = values.some(Array.isArray);
  const items = many ? values.flat() : values;
  const first = items.find((item) => item !== null);
  const isUniform = first !== undefined && items.every((item) => item === null || typeof item === typeof first);
  const column = { name, ...(many && { many }) };
  if (!isUniform || type) return type ? { ...column, type } : column;
  if (typeof first === 'number' || typeof first === 'boolean') return { ...column, type: typeof first as ColumnType };
  if (!isFields(first)) return column;

  const objects = items.filter(isFields);
  const names = namesIn(objects);
  if (names.size === 2 && names.has('amount') && names.has('currency')) return { ...column, type: 'money' };
  if (names.size > MOST_CHILDREN) return column;
  return { ...column, children: columnsOf(objects) };
}

function namesIn(records: readonly Fields[]): Set<string> {
  const names = new Set<string>();
  for (const record of records) for (const name in record) names.add(name);
  return names;
}

/** Describes the fields of some records, in the order in which they first appear. */
export function columnsOf(records: readonly Fields[]): Column[] {
  const valuesOf = (name: string): Value[] => records.map((record) => getField(record, name));
  return [...namesIn(records)].map((name) => columnOf(name, valuesOf(name)));
}

export function tableOfRecords(records: readonly DataRecord[]): RecordTable {
  return { columns: columnsOf(records).filter(({ name }) => !isTraceField(name)), records };
}
