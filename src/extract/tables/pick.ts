import { fold } from '../../values/fold.js';
import type { Table } from './table.js';

/**
 * The table of that number, from 1, or those that mention that text. Captions are searched first, then the headings
 * above, then column names, then cells, and the first of these that finds any table decides.
 */
export function pickTables(tables: readonly Table[], wanted: number | string): Table[] {
  if (typeof wanted === 'number') return tables.filter((_, index) => index === wanted - 1);
  const needle = fold(wanted);
  const mentions = (text = ''): boolean => (needle ? fold(text).includes(needle) : text.includes(wanted));
  const tests: ((table: Table) => boolean)[] = [
    ({ caption }) => mentions(caption),
    ({ heading }) => mentions(heading),
    ({ columns }) => columns.some((name) => mentions(name)),
    ({ rows }) => rows.some((row) => row.some(({ text }) => mentions(text))),
  ];
  const decisive = tests.find((test) => tables.some(test));
  return decisive ? tables.filter(decisive) : [];
}
