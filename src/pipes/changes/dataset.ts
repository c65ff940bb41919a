import { createHash } from 'node:crypto';
import {
  getField,
  isFields,
  type Column,
  type DataRecord,
  type Fields,
  type RecordTable,
  type Value,
} from '../../records/record.js';
import { UsageError, type Place } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';

/** The records of a source or stage at one time, and how to compare them with those of another. */
export interface Dataset extends RecordTable {
  /** Where it is empty, records are matched by their likeness. */
  readonly key: readonly string[];
  /** Nobody has declared the key. */
  readonly isKeyGuessed?: boolean;
  readonly ignore: readonly string[];
  /** The dates among its values that were worked out from ages, and so drift. */
  readonly roughDates?: readonly string[];
  /** Whether noise counts as change. */
  readonly exact?: boolean;
}

/** Reads a field, or a part of one such as `price.amount`. A missing one is null. */
export function fieldAt(fields: Fields, path: string): Value {
  if (Object.hasOwn(fields, path)) return getField(fields, path);
  return path.split('.').reduce<Value>((value, name) => {
    if (Array.isArray(value)) return /^\d+$/.test(name) ? (value[Number(name)] ?? null) : null;
    return isFields(value) ? getField(value, name) : null;
  }, fields);
}

/** As `fieldAt`, but a bare `price` gets the `currency` beside it, which is how `harvest` gives money. */
export function pricedFieldAt(fields: Fields, path: string): Value {
  const [amount, currency] = [fieldAt(fields, path), getField(fields, 'currency')];
  return path === 'price' && typeof amount === 'number' && typeof currency === 'string' ? { amount, currency } : amount;
}

/** The currency of each field that holds money. */
export function currenciesOf(fields: Fields): Record<string, string> {
  const currencies = Object.keys(fields).flatMap((name) => {
    const value = pricedFieldAt(fields, name);
    return isFields(value) && typeof value.currency === 'string' ? [[name, value.currency] as const] : [];
  });
  return Object.fromEntries(currencies);
}

/** A value as a message shows it. */
export function showValue(value: Value): string {
  if (Array.isArray(value)) return value.map(showValue).join(', ');
  if (!isFields(value)) return String(value ?? '');
  const { amount, currency } = value;
  if (typeof amount !== 'number' || currency === undefined) return showValue(Object.values(value));
  const cents = amount.toFixed(2);
  return `${Number.isInteger(amount) || Number(cents) !== amount ? amount : cents} ${showValue(currency)}`.trim();
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}

export function checkFields(paths: Iterable<string>, columns: readonly Column[], at: Place): void {
  const names = columns.map(({ name }) => name);
  for (const path of paths) {
    if (['_source', ...names].some((name) => `${path}.`.startsWith(`${name}.`))) continue;
    const cause = `the records have no field "${path}"`;
    throw new UsageError({ code: 'unknown-field', at, cause, remedy: suggest(path, names) });
  }
}

export function isOnePerPage(records: readonly DataRecord[]): boolean {
  return records.length > 1 && new Set(records.map(({ _source }) => _source)).size === records.length;
}
