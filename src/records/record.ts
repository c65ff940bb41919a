import type { Problem } from '../syntax/problem.js';

export type Value = null | string | number | boolean | Value[] | Fields;

export interface Fields {
  [name: string]: Value;
}

/** Where a value came from. */
export type Origin = {
  /** The page or data file, as in `_source`. */
  page: string;
  /** The text as it stood there. */
  text: string;
  /** The node, as an absolute XPath. */
  xpath?: string;
  /** For a value in JSON that is embedded in that node: the way to it inside the JSON. */
  jsonPath?: string;
  /** The line in the page's source, or the row in a data file. */
  line?: number;
  /** The node's span in the decoded source. */
  start?: number;
  end?: number;
  /** In a PDF: the page number, and the box in points as left, top, right, bottom. */
  pdfPage?: number;
  box?: number[];
  /** What found it, such as `shop.elog:12`. */
  rule?: string;
  fetchedAt?: string;
  /** From 0 to 1, where the value was guessed at and not prescribed by a rule. */
  confidence?: number;
};

/** The origin of each value of a record, by its dotted path: `price`, `tags.0`, `seller.name`. */
export type Provenance = Record<string, Origin>;

/** The fields in column order, then `_source`, then `_provenance` if it was asked for. */
export type DataRecord = Fields & { _source?: string | string[]; _provenance?: Provenance };

/** The fields that say where a record came from. No column may have their names. */
export const TRACE_FIELDS: readonly string[] = ['_source', '_provenance'];

export const isTraceField = (name: string): boolean => TRACE_FIELDS.includes(name);

export type ColumnType =
  'text' | 'number' | 'boolean' | 'money' | 'date' | 'duration' | 'url' | 'markdown' | 'html' | 'file';

export interface Column {
  readonly name: string;
  /** Absent where the values are raw text or their type is not known in advance. */
  readonly type?: ColumnType;
  /** True: always a list. False: never one. Absent: a list where there are several values. */
  readonly many?: boolean;
  readonly required?: boolean;
  /** Present where the value is an object. */
  readonly children?: readonly Column[];
  /** The value is an object like that of the enclosing column of the same name. */
  readonly recurs?: boolean;
  /** It is no field itself, but stands for further ones, whose names only the records tell. */
  readonly isOpen?: boolean;
}

/** Records with their columns: what commands return, files hold, and queries, fusion and writers take. */
export interface RecordTable<Records = readonly DataRecord[]> {
  /** Where there are several tables: that of its sheet, database table or file. */
  readonly name?: string;
  /** The order of fields, which an object cannot give (it puts `2024` first). Without `_source` and `_provenance`. */
  readonly columns: readonly Column[];
  /** The fields that identify a record. */
  readonly key?: readonly string[];
  readonly records: Records;
  /** Where the records were read from a file: the line or row of each. */
  readonly lines?: readonly number[];
}

/** A table whose records may still be on their way, and can then be taken only once. */
export type RecordStream = RecordTable<Iterable<DataRecord> | AsyncIterable<DataRecord>>;

/** Whether a run read all that it was asked to. It is final once the last record has been taken. */
export interface Verdict {
  readonly isComplete: boolean;
  /** The pages that are missing, and why: the first thousand. */
  readonly failures: readonly Problem[];
  /** Whether a page that holds some of this record's values could not be read. */
  hasGaps(record: DataRecord): boolean;
  /** @internal Set where no later run will give these records again, so that none may replace their partial file. */
  readonly isOnlyCopy?: boolean;
}

/** The columns of the same records as raw text, in which money is one value and not two. */
export function untyped(columns: readonly Column[]): Column[] {
  return columns.map(({ type, children, ...column }) =>
    children ? { ...column, children: untyped(children) } : column,
  );
}

/** All the records of a run. `verdict` is not enumerable. */
export type Records<Shape = DataRecord> = Shape[] & { readonly verdict: Verdict };

/** A program's record, with a `Date`, a `URL` and their like as JSON has them. One that has none stays the same object. */
export const plainOf = (record: object): DataRecord => plainValueOf(record) as DataRecord;

function plainValueOf(value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) return null;
  if (typeof value !== 'object' || value === null) return value;
  if ('toJSON' in value && typeof value.toJSON === 'function') return value.toJSON();
  if (value instanceof Set) return plainValueOf([...value]);
  if (value instanceof Map) return plainValueOf(Object.fromEntries(value));
  const entries = Object.entries(value);
  const plain = entries.map(([, each]) => plainValueOf(each));
  if (plain.every((each, index) => each === entries[index]![1])) return value;
  return Array.isArray(value) ? plain : Object.fromEntries(entries.map(([name], index) => [name, plain[index]]));
}

/** Sets a field whose name comes from a page or a user, and so may be `__proto__`. */
export function setField<T>(fields: Record<string, T>, name: string, value: T): void {
  if (name !== '__proto__') fields[name] = value;
  else Object.defineProperty(fields, name, { value, enumerable: true, writable: true, configurable: true });
}

/** Reads a field without seeing inherited members such as `constructor`. A missing field is null. */
export function getField(fields: Fields, name: string): Value {
  return Object.hasOwn(fields, name) ? (fields[name] ?? null) : null;
}

/** A record without the fields that say where it came from. */
export function valuesOf({ _source, _provenance, ...values }: DataRecord): Fields {
  return values;
}

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isEmpty(value: Value | undefined): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

export async function collect<T>(items: Iterable<T> | AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
