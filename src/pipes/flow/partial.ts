// Where each page is one record, as with a list of product addresses, a page that fails need not hold up the others.
import type { Problem } from '../../syntax/problem.js';
import { isOnePerPage } from '../changes/dataset.js';
import type { Snapshot } from '../state/snapshots.js';
import type { Table } from './step.js';

const EMPTY_PAGE = new Set(['irrelevant-page', 'no-values']);

/** The pages that had records, and in which `harvest` now finds none, as when a consent form stands in their place. */
export function emptiedPages(warnings: readonly Problem[], stored: Snapshot | undefined): Problem[] {
  const sources = new Set(stored?.records.map(({ _source }) => _source));
  return warnings.filter(({ code, at }) => EMPTY_PAGE.has(code) && sources.has(at?.file));
}

/** What was read, with the last good record of each other page. Records of longer lists move between pages. */
export function withLastGood(table: Table, stored: Snapshot | undefined): Table | undefined {
  const read = new Set(table.records.map(({ _source }) => _source));
  const earlier = stored?.records ?? [];
  const records = [...table.records, ...earlier.filter(({ _source }) => !read.has(_source))];
  return read.size > 0 && isOnePerPage(records) && isOnePerPage(stored ? earlier : records)
    ? { ...table, records }
    : undefined;
}
