import { getField, isFields, type Column, type ColumnType, type Fields, type Value } from '../records/record.js';

/** A column of a format that cannot nest. */
export interface FlatColumn {
  /** Dotted, as in `seller.name` or `price.amount`. */
  readonly name: string;
  /** The record's own field that it comes from. */
  readonly field: string;
  readonly type?: ColumnType;
  /** Whether it, or a field around it, is declared as a list. */
  readonly many: boolean;
  read(record: Fields): Value;
}

const LIST_SEPARATOR = '; ';
const MONEY_PARTS: readonly Column[] = [
  { name: 'amount', type: 'number' },
  { name: 'currency', type: 'text' },
];

export function flatColumns(columns: readonly Column[]): FlatColumn[] {
  return columns.flatMap(({ name, type, many = false, children }): FlatColumn[] => {
    const parts = children?.length ? children : type === 'money' ? MONEY_PARTS : undefined;
    if (!parts) return [{ name, field: name, type, many, read: (record) => getField(record, name) }];
    return flatColumns(parts).map((part, position) => {
      const partOf = (value: Value): Value => {
        if (Array.isArray(value)) return value.map(partOf);
        // Text that could not be typed still needs a place: it takes the first part's.
        return isFields(value) ? part.read(value) : position === 0 ? value : null;
      };
      return {
        name: `${name}.${part.name}`,
        field: name,
        type: part.type,
        many: many || part.many,
        read: (record) => partOf(getField(record, name)),
      };
    });
  });
}

/** A value as the text of one cell. */
export function cellText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return '';
  if (Array.isArray(value)) return value.map(cellText).join(LIST_SEPARATOR);
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** A column's name in a spreadsheet: `A` for 0, and `AA` for 26. */
export function columnLetters(index: number): string {
  return (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
}
