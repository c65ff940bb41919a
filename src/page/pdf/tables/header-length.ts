// Finds where a table's header ends.
import { type Box, heightOf } from '../geometry.js';
import { rulesBetween } from '../rules.js';
import { type CutLine, filledCount, filledParts } from './columns.js';
import { isLabelled } from './rows.js';
import { type Cell, hasValues, isDatum, range } from './table.js';

const MOST_HEADER_LINES = 9;
const SHARE_OF_RULED_ROWS = 0.7;
/** In line heights. */
const WIDEST_GAP_IN_A_HEADER = 0.4;

/** How many lines the header has, where cells are not drawn. `rules` are those that cross the whole table. */
export function headerLength(lines: readonly CutLine[], rules: readonly Box[]): number {
  // A row may lack its label, but figures without one are known from column names only by their plainer type.
  const isRow = (line: CutLine): boolean => line.parts[0] !== undefined || (isBoldLine(lines[0]!) && !isBoldLine(line));
  const firstData = lines.findIndex((line) => isRow(line) && hasValues(line.parts.map((part) => part?.text ?? '')));
  return lengthByRules(lines, rules, firstData) ?? lengthByText(lines, firstData);
}

const isBoldLine = (line: CutLine): boolean => filledParts(line).every((part) => part.bold);

function lengthByRules(lines: readonly CutLine[], rules: readonly Box[], firstData: number): number | undefined {
  const candidates = range(1, Math.min(lines.length, MOST_HEADER_LINES + 1));
  const ruled = candidates.filter((index) => rulesBetween(rules, lines[index - 1]!, lines[index]!).length > 0);
  const isRuledByRow = ruled.length > candidates.length * SHARE_OF_RULED_ROWS;
  const lastBeforeData = ruled.findLast((index) => index <= firstData && filledCount(lines[index - 1]!) > 1);
  if (lastBeforeData && !isRuledByRow) return lastBeforeData;
  // Figures can name columns too, and then only the first rule tells.
  const [first] = ruled;
  if (!first || first * 2 > lines.length || (firstData === 0 && isRuledByRow)) return undefined;
  return lines[first]!.parts[0] ? first : (lastBeforeData ?? first);
}

/** The header ends where bold type does, or else where figures begin. */
function lengthByText(lines: readonly CutLine[], firstData: number): number {
  const firstPlain = lines.findIndex((line) => !isBoldLine(line));
  const isBold = firstPlain > 0 && firstPlain <= MOST_HEADER_LINES && (firstData <= 0 || firstPlain < firstData);
  const most = isBold ? firstPlain : firstData;
  const { parts } = lines[0]!;
  if (!isBold && isDatum(parts[0]?.text ?? '')) return 0;
  if (most < 0 || most > MOST_HEADER_LINES) return parts.length > 2 ? 1 : 0;

  // Rows of text may come before the first figures: a second label, set apart from the line above, opens the body.
  const gapAbove = (index: number): number => (lines[index]!.top - lines[index - 1]!.bottom) / heightOf(lines[index]!);
  const labelled = range(0, most).filter((index) => isLabelled(lines[index]!));
  let length = labelled.slice(1).find((index) => gapAbove(index) > WIDEST_GAP_IN_A_HEADER) ?? most;
  // A lone label that does not cling to the line above heads the first part of the body.
  const headsPart = (index: number): boolean =>
    lines[index]!.parts[0] !== undefined &&
    filledCount(lines[index]!) === 1 &&
    (index === 0 || gapAbove(index) >= gapAbove(index + 1) * 0.7);
  while (length > 0 && headsPart(length - 1)) length--;
  return length;
}

/** How many rows the header has, where cells are drawn. It reaches as far down as its spanning cells are split. */
export function drawnHeaderLength(rows: readonly Cell[][]): number {
  if (!opensWithHeader(rows)) return 0;
  let end = 1;
  for (let row = 0; row < end; row++) {
    for (const cell of rows[row] ?? [])
      end = Math.max(end, cell.rowEnd + (isSubdivided(cell, rows[cell.rowEnd]) ? 1 : 0));
  }
  return end < rows.length ? end : 1;
}

const isData = (row: readonly Cell[]): boolean =>
  row[0]?.column === 0 && row[0].text !== '' && hasValues(row.map(({ text }) => text));

function opensWithHeader([first = [], second]: readonly Cell[][]): boolean {
  const isBold = (row: readonly Cell[]): boolean => row.every((cell) => cell.bold || !cell.text);
  const hasBoldLabel = first.length === 2 && first[0]!.bold && !first[1]!.bold;
  const hasColonLabel = first[0]?.text.endsWith(':') && !first[1]?.text.endsWith(':');
  if (!second || hasBoldLabel || hasColonLabel) return false;
  // Dates and figures name groups of columns too.
  const namesGroups = first.some((cell) => isSubdivided(cell, second));
  return !isData(first) || namesGroups || (isBold(first) && !isBold(second));
}

function isSubdivided(cell: Cell, below: readonly Cell[] = []): boolean {
  return (
    cell.text !== '' && !isData(below) && below.some(({ column }) => column > cell.column && column < cell.columnEnd)
  );
}
