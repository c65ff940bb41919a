// Tables whose cells are drawn, with rules or with shading.
import { isFigure } from '../../../values/figure.js';
import { shareOf } from '../../../values/statistics.js';
import type { Word } from '../content/words.js';
import { type Box, boxAround, encloses, holdsCentre, widthOf } from '../geometry.js';
import { linesOf } from '../lines.js';
import { boxOfRules, type Rules, SLACK } from '../rules.js';
import { cutBetweenNames } from './group-names.js';
import { drawnHeaderLength } from './header-length.js';
import { Lattice } from './lattice.js';
import { impliedRules } from './implied-rules.js';
import {
  type Cell,
  cellOf,
  cellsByRow,
  inReadingOrder,
  isDatum,
  type PdfTable,
  placeAt,
  range,
  type Span,
} from './table.js';

const LEAST_FILLED_SHARE = 0.4;
/** Artwork may also be a logo or a watermark, and lie under a table that is this full. */
export const FILLED_SHARE_OVER_ARTWORK = 0.8;
const BANNER_WIDTH = 0.95;
const MOST_PLACES = 100_000;
const MOST_HEADER_ROWS = 3;
/** In type sizes. */
const FARTHEST_FIRST_ROW = 2.2;

/**
 * Reads a network of rules as a table. It is a figure if it is mostly empty or has artwork in it, and only a frame if
 * the rules do not part the text into columns.
 */
export function readRuled(
  rules: Rules,
  pageWords: readonly Word[],
  artwork: readonly Box[],
): PdfTable | 'figure' | 'frame' {
  const box = boxOfRules(rules);
  const words = pageWords.filter((word) => holdsCentre(box, word));
  if (words.length < 2) return 'frame';
  const hasArtwork = artwork.some((art) => encloses(box, art, SLACK));
  let lattice = new Lattice(rules, words);
  if (lattice.columnCount < 2) return 'frame';
  if (lattice.rowCount * lattice.columnCount > MOST_PLACES) return 'figure';
  let spans = lattice.spans();
  if (hidesColumns(lattice, spans)) return 'frame';
  const implied = impliedRules(lattice, spans);
  if (implied.length > 0) {
    lattice = new Lattice({ ...rules, level: [...rules.level, ...implied] }, words);
    spans = lattice.spans();
  }
  spans = withoutBanners(
    lattice,
    spans.flatMap((span) => cutBetweenNames(lattice, span)),
  );

  const cells = spans.map((span) => cellOf(span, lattice.wordsIn(span), lattice.boxOf(span)));
  const table = compacted(
    cells,
    lattice,
    spans.flatMap((span) => lattice.wordsIn(span)),
  );
  const isFilled = (cell: Cell): boolean => cell.text !== '';
  const rows = cellsByRow(table.cells, table.rowCount);
  const isForm = rows[0]?.every(isFilled) && table.cells.every((cell) => cell.columnEnd === cell.column + 1);
  if (shareOf(cells, isFilled) < LEAST_FILLED_SHARE && (!isForm || hasArtwork)) return 'figure';
  if (hasArtwork && (shareOf(cells, isFilled) < FILLED_SHARE_OVER_ARTWORK || table.rowCount < 3)) return 'figure';
  const fullRows = rows.filter((row) => row.filter(isFilled).length > 1).length;
  return table.columns.length < 2 || fullRows < Math.min(2, table.rowCount) ? 'frame' : table;
}

/** Whether only a header was drawn, with the rows straight under it. The whole is then read by its alignment. */
export function headsUndrawnRows(table: PdfTable, pageWords: readonly Word[]): boolean {
  if (table.rowCount > MOST_HEADER_ROWS || table.cells.some(({ text }) => isDatum(text))) return false;
  const { left, right } = boxAround(table.columns);
  const strip = { left, right, top: table.bottom, bottom: table.bottom + table.words[0]!.size * FARTHEST_FIRST_ROW };
  const [first] = linesOf(
    pageWords.filter((word) => holdsCentre(strip, word)),
    false,
  );
  return first !== undefined && first.phrases.length >= table.columns.length;
}

/** Whether most of the text stands in drawn cells that hold several columns of figures. */
function hidesColumns(lattice: Lattice, spans: readonly Span[]): boolean {
  let crowded = 0;
  let all = 0;
  for (const span of spans) {
    const words = lattice.wordsIn(span);
    if (words.length === 1) all++;
    if (words.length < 2) continue;
    for (const { phrases } of linesOf(words, false)) {
      all++;
      if (phrases.slice(1).some(({ text }) => isFigure(text))) crowded++;
    }
  }
  return crowded > 2 && crowded > all / (lattice.columnCount + 1) / 2;
}

/** Leaves out a title above the columns and notes under them, which share the table's frame. */
function withoutBanners(lattice: Lattice, spans: readonly Span[]): Span[] {
  const isBanner = (span: Span): boolean =>
    widthOf(lattice.boxOf(span)) > (lattice.xs.at(-1)! - lattice.xs[0]!) * BANNER_WIDTH;
  const [first, last] = [spans.findIndex((span) => !isBanner(span)), spans.findLastIndex((span) => !isBanner(span))];
  return spans.slice(first, last + 1);
}

/** Drops the rows and columns in which no text begins, such as the gaps between shaded cells. */
function compacted(cells: readonly Cell[], lattice: Lattice, words: readonly Word[]): PdfTable {
  const filled = cells.filter((cell) => cell.text);
  const rows = neededPlaces(filled.map(({ row, rowEnd }) => [row, rowEnd]));
  const columns = neededPlaces(filled.map(({ column, columnEnd }) => [column, columnEnd]));
  const [rowAt, columnAt] = [ranks(rows, lattice.rowCount), ranks(columns, lattice.columnCount)];
  const kept = cells
    .map((cell) => ({
      ...cell,
      row: rowAt[cell.row]!,
      rowEnd: rowAt[cell.rowEnd]!,
      column: columnAt[cell.column]!,
      columnEnd: columnAt[cell.columnEnd]!,
    }))
    .filter((cell) => cell.row < cell.rowEnd && cell.column < cell.columnEnd)
    .sort(inReadingOrder);
  return {
    kind: 'table',
    ...boxAround(cells.map((cell) => cell.box).concat(words.length > 0 ? boxAround(words) : [])),
    cells: kept,
    columns: columns.map((column) => lattice.boxOf(placeAt(0, column))),
    rowCount: rows.length,
    headerRows: drawnHeaderLength(cellsByRow(kept, rows.length)),
    words,
  };
}

/** The fewest places such that each range has one. */
function neededPlaces(ranges: [start: number, end: number][]): number[] {
  const places: number[] = [];
  for (const [start, end] of ranges.sort((a, b) => a[1] - b[1]))
    if (start > (places.at(-1) ?? -1)) places.push(end - 1);
  return places;
}

/** For each border, how many of the places lie before it. */
function ranks(places: readonly number[], count: number): number[] {
  let rank = 0;
  return range(0, count + 1).map((border) => {
    if (places[rank] === border - 1) rank++;
    return rank;
  });
}
