import { getField, isEmpty, type DataRecord } from '../../records/record.js';
import type { Change } from './compare.js';
import { pricedFieldAt, showValue } from './dataset.js';

const SIGNS = { added: '+', removed: '-', changed: '~' } as const;
const LONGEST_VALUE = 200;

function shown(record: DataRecord, field: string, read = getField): string {
  const text = showValue(read(record, field));
  return text.length > LONGEST_VALUE && !isAddress(text) ? `${text.slice(0, LONGEST_VALUE - 1)}…` : text || '(empty)';
}

export function isAddress(value: unknown): value is `http${string}` {
  return typeof value === 'string' && /^https?:\/\/\S+$/.test(value);
}

export function fieldsOf(record: DataRecord): string[] {
  return Object.keys(record).filter((name) => name !== '_source');
}

/** One line, such as `~ Desk lamp: price 24.90 EUR → 19.90 EUR`. */
export function describeChange({ kind, key, record, old = {}, fields = [] }: Change): string {
  const details =
    kind === 'changed'
      ? fields.map((field) => `${field} ${shown(old, field, pricedFieldAt)} → ${shown(record, field, pricedFieldAt)}`)
      : fieldsOf(record)
          .filter((field) => !isEmpty(getField(record, field)) && showValue(getField(record, field)) !== key)
          .map((field) => `${field} ${shown(record, field)}`);
  const text = [key, details.join(', ')].filter(Boolean).join(': ');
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
