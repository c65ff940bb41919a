import type { ColumnType, Value } from '../../records/record.js';
import type { Database } from '../../store/database.js';
import { cellText } from '../flat-columns.js';

export type SqlType = 'text' | 'numeric' | 'boolean' | 'date' | 'timestamp' | 'timestamptz' | 'interval' | 'jsonb';

/** The comment on each table that Wrapsmith makes. It vanishes with the table, and survives a dump. */
export const OWN_MARK = 'Made by Wrapsmith';
export const PARTIAL_MARK = `${OWN_MARK} from an incomplete run`;

const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;
const ISO_DURATION = /^P(?=T?\d)(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?$/;
const DECLARED: Partial<Record<ColumnType, SqlType>> = {
  number: 'numeric',
  boolean: 'boolean',
  date: 'date',
  duration: 'interval',
};

/** How the types of an existing table are told from their names. The first that fits counts. */
const TYPE_NAMES: readonly (readonly [RegExp, SqlType])[] = [
  [/^interval/i, 'interval'],
  [/(?<!po)int|numeric|decimal|real|double|float/i, 'numeric'],
  [/^bool/i, 'boolean'],
  [/^json/i, 'jsonb'],
  [/with time zone/i, 'timestamptz'],
  [/^timestamp/i, 'timestamp'],
  [/^date$/i, 'date'],
];

export function typeOfValue(value: NonNullable<Value>, declared: ColumnType | undefined): SqlType {
  if (typeof value === 'number') return 'numeric';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'object') return 'jsonb';
  const date = declared === 'date' ? ISO_DATE.exec(value) : null;
  if (date) return date[2] ? 'timestamptz' : date[1] ? 'timestamp' : 'date';
  return declared === 'duration' && ISO_DURATION.test(value) ? 'interval' : 'text';
}

/** The type for a column that has no values to judge by. */
export function typeOfDeclared(declared: ColumnType | undefined, many: boolean): SqlType {
  return many ? 'jsonb' : (DECLARED[declared ?? 'text'] ?? 'text');
}

export function typeOfName(name: string): SqlType {
  return TYPE_NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? 'text';
}

/** The narrowest type that holds the values of both. */
export function widen(a: SqlType, b: SqlType): SqlType {
  if (a === b) return a;
  if (a === 'jsonb' || b === 'jsonb') return 'jsonb';
  return [a, b].every((type) => type === 'date' || type === 'timestamp') ? 'timestamp' : 'text';
}

/** SQLite keeps dates and JSON as text, which its functions for them read. */
export function typeIn(dialect: Database['dialect'], type: SqlType): SqlType {
  return dialect === 'postgres' || type === 'numeric' || type === 'boolean' ? type : 'text';
}

/** Neither database stores a NUL or half a surrogate pair. */
const storable = (text: string): string => text.replace(/[\0\p{Cs}]/gu, '\uFFFD');

export function parameterFor(value: Value, type: SqlType): Value {
  if (value === null || type === 'numeric' || type === 'boolean') return value;
  if (type !== 'jsonb' && typeof value !== 'object') return storable(cellText(value));
  return JSON.stringify(value, (_, member: Value) => (typeof member === 'string' ? storable(member) : member));
}
