// What the user has selected in their own browser, as tables.
import { z } from 'zod';
import { readTableElement } from '../../../extract/tables/find.js';
import { isTable } from '../../../page/table-rows.js';
import { recordsOfTables } from '../../../extract/tables/records.js';
import { selectionToTable } from '../../../extract/tables/selection.js';
import type { Table } from '../../../extract/tables/table.js';
import { compileCss } from '../../../page/css.js';
import type { Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import type { Column, DataRecord } from '../../../records/record.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import type { Records } from '../data/datasets.js';

export const piece = z.object({ url: z.string(), columns: z.array(z.string()), rows: z.array(z.array(z.string())) });
export type Piece = z.infer<typeof piece>;

/** The extension marks the selected elements in its copy of the page, so the marks outlast any parser's repairs. */
const findSelected = compileCss('[data-wrapsmith-selected]');

/** Rows of a table keep the table's own headers and spans. */
function rowsOfTable(tree: Tree, nodes: readonly NodeId[]): Table | undefined {
  let table = nodes[0]!;
  while (tree.tag[table] === Tag.Tr || (tree.isTransparent(table) && table > 0)) table = tree.parent[table]!;
  if (!isTable(tree, table) || nodes.at(-1)! >= tree.end[table]!) return undefined;
  const whole = readTableElement(tree, table);
  const isSelected = (node = -1): boolean => nodes[0]! <= node && node < tree.end[nodes.at(-1)!]!;
  const isChosen = (row: Table['rows'][number]): boolean => isSelected(Math.max(...row.map(({ node }) => node ?? -1)));
  const rows = whole.rows.filter(isChosen);
  return rows.length > 0 ? { ...whole, rows } : undefined;
}

export function selectedPiece({ tree, source }: Page): Piece {
  const nodes = findSelected(tree, 0);
  const table = nodes.length > 0 ? (rowsOfTable(tree, nodes) ?? selectionToTable(tree, nodes)) : undefined;
  if (!table?.rows.length) {
    throw new WrapsmithError({
      code: 'empty-selection',
      cause: 'the selection has no text',
      remedy: 'Drag over a list or a table',
    });
  }
  return { url: source, columns: [...table.columns], rows: table.rows.map((row) => row.map(({ text }) => text)) };
}

/** The pieces one under the other, with all of their columns. */
export function recordsOfPieces(pieces: readonly Piece[]): Records {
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

/** Pieces with the same columns make one table. */
export function tablesOfPieces(pieces: readonly Piece[]): Records[] {
  const shapeOf = ({ columns }: Piece): string => JSON.stringify(columns);
  return [...new Set(pieces.map(shapeOf))].map((shape) =>
    recordsOfPieces(pieces.filter((each) => shapeOf(each) === shape)),
  );
}
