// Many tables draw their columns but rule off only the header and the totals. This finds the rows in between.
import { type Box, boxAround, centreOf, heightOf, middleOf } from '../geometry.js';
import { linesOf, phraseOf, wordsOf } from '../lines.js';
import type { CutLine } from './columns.js';
import type { Lattice } from './lattice.js';
import { groupRows, isAnchor, isLabelledRow } from './rows.js';
import { range, type Span } from './table.js';

/** A table with at most this many bands has no rule under each row. */
const FEW_BANDS = 4;
/** In line heights. */
const NARROWEST_BLANK_LINE = 0.6;
const HEIGHT_OF_TWO_LINES = 1.5;

/** The rules that are missing between rows, where one drawn band holds several. */
export function impliedRules(lattice: Lattice, spans: readonly Span[]): Box[] {
  const { rowCount, columnCount } = lattice;
  return range(0, rowCount).flatMap((row) => {
    const words = lattice.wordsIn({ row, rowEnd: row + 1, column: 0, columnEnd: columnCount });
    if (words.length < 4 || heightOf(boxAround(words)) < words[0]!.size * HEIGHT_OF_TWO_LINES) return [];
    const cells = spans.filter(
      (span) => span.row === row && span.rowEnd === row + 1 && lattice.wordsIn(span).length > 0,
    );
    const rows = groupRows(linesAcross(lattice, cells), []);
    if (!holdsSeveralRows(rows, row === 0 && rowCount > 1, rowCount <= FEW_BANDS)) return [];
    return rows.slice(1).flatMap((below, index) => {
      const y = (middleOf(rows[index]!.at(-1)!) + middleOf(below[0]!)) / 2;
      return cells.map((cell) => ({ ...lattice.boxOf(cell), top: y, bottom: y }));
    });
  });
}

function linesAcross(lattice: Lattice, cells: readonly Span[]): CutLine[] {
  const boxes = cells.map((cell) => lattice.boxOf(cell));
  const words = cells.flatMap((cell) => lattice.wordsIn(cell));
  return linesOf(words, false).map((line) => {
    const inLine = wordsOf([line]);
    const parts = boxes.map(({ left, right }) =>
      inLine.filter((word) => centreOf(word) >= left && centreOf(word) < right),
    );
    return { ...line, parts: parts.map((part) => (part.length > 0 ? phraseOf(part) : undefined)) };
  });
}

function holdsSeveralRows(rows: readonly CutLine[][], mayBeHeader: boolean, hasFewBands: boolean): boolean {
  const anchored = rows.filter((row) => row.some(isAnchor)).length;
  if (anchored > 2 || (anchored === 2 && !mayBeHeader)) return true;
  // Rows of text alone show by the blank space between them, or by a label on every line.
  const full = rows.filter(isLabelledRow);
  const isSpaced = rows
    .slice(1)
    .every(([first], index) => first!.top - rows[index]!.at(-1)!.bottom > heightOf(first!) * NARROWEST_BLANK_LINE);
  return hasFewBands && !mayBeHeader && (full.length > 3 || (full.length > 1 && isSpaced));
}
