import { getField, isEmpty, type DataRecord } from '../../records/record.js';
import type { Change } from './compare.js';
import { pricedFieldAt, showValue } from './dataset.js';
import { isAddress, nameOf } from './keys.js';

const SIGNS = { added: '+', removed: '-', changed: '~' } as const;
const LONGEST_VALUE = 200;

function shown(record: DataRecord, field: string): string {
  const text = showValue(pricedFieldAt(record, field));
  return text.length > LONGEST_VALUE && !isAddress(text) ? `${text.slice(0, LONGEST_VALUE - 1)}…` : text || '(empty)';
}

export function fieldsOf(record: DataRecord): string[] {
  return Object.keys(record).filter((name) => name !== '_source');
}

/** What a person calls the record of a change. */
export function titleOf({ name, key, record }: Pick<Change, 'name' | 'key' | 'record'>): string {
  return name ?? nameOf(record, key);
}

/** One line, such as `~ Desk lamp: price 24.90 EUR → 19.90 EUR`. */
export function describeChange(change: Change): string {
  const { kind, key, record, old = {}, fields = [] } = change;
  const isInPrice = (field: string): boolean => field === 'currency' && typeof record.price === 'number';
  const name = nameOf(record, key);
  const details =
    kind === 'changed'
      ? fields.map((field) => `${field} ${shown(old, field)} → ${shown(record, field)}`)
      : fieldsOf(record)
          .filter((field) => !isEmpty(getField(record, field)) && showValue(getField(record, field)) !== name)
          .filter((field) => !isInPrice(field))
          .map((field) => `${field} ${shown(record, field)}`);
  const text = [titleOf(change), details.join(', ')].filter(Boolean).join(': ');
  // A page's control characters must not start a line of their own, or reach a terminal.
  return `${SIGNS[kind]} ${text.replace(/\p{Cc}+/gu, ' ')}`;
}

export function countChanges(changes: readonly { kind: string }[]): Record<Change['kind'], number> {
  const count = (wanted: string): number => changes.filter(({ kind }) => kind === wanted).length;
  return { added: count('added'), removed: count('removed'), changed: count('changed') };
}

/** Such as `2 added, 1 changed`. */
export function summarise({ added, removed, changed }: Record<Change['kind'], number>): string {
  const counts = Object.entries({ added, removed, changed }).filter(([, count]) => count > 0);
  return counts.map(([kind, count]) => `${count} ${kind}`).join(', ');
}
