// What the user has selected in their own browser, as tables.
import { z } from 'zod';
import { recordsOfTables } from '../../../extract/tables/records.js';
import type { Table as FoundTable } from '../../../extract/tables/table.js';
import { webTarget } from '../../../fetch/target.js';
import { pageOf, parsePage, type Page } from '../../../page/page.js';
import { TreeBuilder } from '../../../page/tree-builder.js';
import type { Column, DataRecord, RecordTable } from '../../../records/record.js';
import { remember } from '../../../values/lazy.js';
import type { Result } from '../data/datasets.js';
import { copyOf, keyOfPage } from '../data/page-copies.js';
import { tableOnPages } from '../data/sources.js';
import { selectedTable } from './selection.js';

export const capture = z.object({
  url: z.url({ protocol: /^https?$/ }),
  html: z.string(),
  time: z.string().optional(),
});
export const piece = capture
  .partial({ html: true })
  .extend({ columns: z.array(z.string()), rows: z.array(z.array(z.string())) });
export type Piece = z.infer<typeof piece>;

export function selectedPiece({ url, html }: z.infer<typeof capture>): Piece {
  const { columns, rows } = selectedTable(parsePage(html, { url }).tree);
  return { url, columns: [...columns], rows: rows.map((row) => row.map(({ text }) => text)) };
}

/** The pieces as text, one under the other, with all of their columns. */
export function recordsOfPieces(pieces: readonly Piece[]): RecordTable {
  const streams = pieces.map(({ url, columns, rows }) =>
    recordsOfTables([{ _source: url, caption: null, columns, rows }]),
  );
  const columns = new Map<string, Column>(
    streams.flatMap((stream) => stream.columns.map((column) => [column.name, column])),
  );
  return {
    columns: [...columns.values()],
    records: streams.flatMap(({ records }) => [...(records as Iterable<DataRecord>)]),
  };
}

/** A piece that was stored without its page is typed by its text alone, and has no origins. */
function foundIn({ url, html, time: fetchedAt, columns, rows }: Piece): { page: Page; table: FoundTable } {
  const about = { source: webTarget({ url }).source, url, fetchedAt };
  if (html !== undefined) {
    const page = parsePage(html, about);
    return { page, table: selectedTable(page.tree) };
  }
  const cells = rows.map((row) => row.map((text) => ({ text })));
  return { page: pageOf(new TreeBuilder('html').finish(), about), table: { columns, rows: cells, grid: cells } };
}

/** Pieces with the same columns make one table, which is typed and traced as a table of a page is. */
export function tablesOfPieces(pieces: readonly Piece[]): Result[] {
  const shapes = new Map<string, ReturnType<typeof foundIn>[]>();
  for (const each of pieces) remember(shapes, JSON.stringify(each.columns), () => []).push(foundIn(each));
  return [...shapes.values()].map((found) => {
    const copies = found.map(({ page }) => {
      const { origin, host } = new URL(page.url!);
      const referrer = { url: page.url!, start: origin, site: host, isPrivate: false };
      return [keyOfPage(page), { copy: copyOf({ page, referrer }) }] as const;
    });
    return { ...tableOnPages(found), pages: new Map(copies) };
  });
}
