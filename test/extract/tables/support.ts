import { findTables } from '../../../src/extract/tables/find.js';
import { parsePage } from '../../../src/page/page.js';

export const tablesIn = (source, options) => findTables(parsePage(source), options);

/** A table as lines with bars between the cells, the column names first. */
export const linesOf = ({ columns, rows }) => [
  columns.join('|'),
  ...rows.map((row) => row.map(({ text }) => text).join('|')),
];
