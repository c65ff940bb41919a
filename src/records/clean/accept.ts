import { getField, isFields, type Fields, type Value } from '../record.js';
import type { SchemaField } from '../schema/schema.js';

export function isEmptyValue(value: Value): boolean {
  if (Array.isArray(value)) return value.every(isEmptyValue);
  return isFields(value) ? Object.values(value).every(isEmptyValue) : value === null || value === '';
}

/** The required fields that are empty. A record is accepted only if there are none. */
export function missingFields(fields: readonly SchemaField[], record: Fields): string[] {
  return fields
    .filter(({ name, required }) => required && isEmptyValue(getField(record, name)))
    .map(({ name }) => name);
}
