// Some records have fields whose names only the pages tell. A table needs them all before its first row.
import {
  collect,
  getField,
  isFields,
  isTraceField,
  type Column,
  type Fields,
  type RecordStream,
} from '../records/record.js';

const hasOpenColumn = (columns: readonly Column[]): boolean =>
  columns.some(({ isOpen, children = [] }) => isOpen || hasOpenColumn(children));

/** The columns with the records' further fields in place of the first open one, in the order in which they appear. */
export function closedColumns(columns: readonly Column[], records: readonly Fields[]): Column[] {
  const known = new Set(columns.flatMap(({ name, isOpen }) => (isOpen ? [] : name)));
  const first = columns.find(({ isOpen }) => isOpen);
  return columns.flatMap((column): Column[] => {
    const { name, isOpen, children } = column;
    if (children && hasOpenColumn(children)) {
      const inner = records.flatMap((record) => [getField(record, name)].flat().filter(isFields));
      return [{ ...column, children: closedColumns(children, inner) }];
    }
    if (column !== first) return isOpen ? [] : [column];
    const names = [...new Set(records.flatMap((record) => Object.keys(record)))];
    return names.filter((one) => !known.has(one) && !isTraceField(one)).map((one) => ({ name: one, many: false }));
  });
}

/** The same stream with no open column. Where it had one, its records are now held in memory. */
export async function closed(stream: RecordStream): Promise<RecordStream> {
  if (!hasOpenColumn(stream.columns)) return stream;
  const records = await collect(stream.records);
  return { ...stream, columns: closedColumns(stream.columns, records), records };
}
