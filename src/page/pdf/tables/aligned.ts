// Tables that show by the alignment of their text, with or without level rules.
import { shareOf } from '../../../values/statistics.js';
import { type Box, boxAround, overlapAcross } from '../geometry.js';
import { type Line, startsInLowerCase, wordsOf } from '../lines.js';
import { rulesAcross } from '../rules.js';
import { cellPhrases, columnsOf, type CutLine, cutLines, widened } from './columns.js';
import { lowestParts } from './drawing-order.js';
import { withGroupLabels } from './group-labels.js';
import { headerLength } from './header-length.js';
import { type Header, headerCells } from './header.js';
import { groupRows, wordsInColumn } from './rows.js';
import { cellOf, inReadingOrder, isValue, type PdfTable, placeAt } from './table.js';

/** In type sizes. */
const FARTHEST_BORDER = 1.5;
const WORDS_OF_PROSE = 5;

/** Reads a region's lines as a table, unless they are something else that lines up. */
export function readAligned(lines: readonly Line[], level: readonly Box[]): PdfTable | undefined {
  const box = boxAround(lines);
  const reach = lines[0]!.size * FARTHEST_BORDER;
  const rules = level.filter(
    (rule) => rule.top > box.top - reach && rule.top < box.bottom + reach && overlapAcross(rule, box) > 0,
  );
  const borders = rulesAcross(rules, box);
  const rough = columnsOf(lines);
  const headerEnd = headerLength(cutLines(lines, rough), borders);
  const [header, body] = [lines.slice(0, headerEnd), lines.slice(headerEnd)];
  const columns = withNamedColumns(columnsOf(body), header, body);
  const rows = groupRows(cutLines(body, columns), borders);
  if (columns.length < 2 || !isTabular(rows, header, borders.length > 0)) return undefined;
  return tableOf(lines, headerCells(header, columns, rules), rows, columns, rules);
}

/** Reads lines as more rows of a table from the page before. */
export function readContinuation(lines: readonly Line[], columns: readonly Box[]): PdfTable {
  return tableOf(lines, { cells: [], rowCount: 0 }, groupRows(cutLines(lines, columns), []), columns, []);
}

function tableOf(
  lines: readonly Line[],
  header: Header,
  rows: readonly CutLine[][],
  columns: readonly Box[],
  rules: readonly Box[],
): PdfTable {
  const body = rows.map((row, index) => {
    const { top, bottom } = boxAround(row);
    return columns.map(({ left, right }, column) =>
      cellOf(placeAt(header.rowCount + index, column), wordsInColumn(row, column), { left, top, right, bottom }),
    );
  });
  return {
    kind: 'table',
    ...boxAround(lines),
    cells: [...header.cells.sort(inReadingOrder), ...withGroupLabels(body, rules)],
    columns,
    rowCount: header.rowCount + rows.length,
    headerRows: header.rowCount,
    words: wordsOf(lines),
  };
}

/** The header widens columns, adds those that are empty, and joins two that never share a line, as indented ones. */
function withNamedColumns(columns: readonly Box[], header: readonly Line[], body: readonly Line[]): Box[] {
  const lowest = header.at(-1);
  if (!lowest) return [...columns];
  const names = header.flatMap((line) => line.phrases);
  const isUsedBy = (phrases: readonly Box[]) => (column: Box) =>
    phrases.some((phrase) => overlapAcross(phrase, column) > 0);
  const areAllNamed = columns.slice(1).every(isUsedBy(names));
  let result = [...columns];
  for (const name of cellPhrases(lowest, columns)) {
    const under = result.filter(isUsedBy([name]));
    // A name may stand beside its column, as when it is set flush left and the figures flush right.
    const isOffset =
      under.length === 0 && !areAllNamed && lowest.phrases.length <= columns.length && name !== lowest.phrases[0];
    const isGroupName = under.length > 1 && body.some(({ phrases }) => under.filter(isUsedBy(phrases)).length > 1);
    if (!isOffset && !isGroupName) result = widened(result, [name]);
  }
  const { right } = boxAround(result);
  return areAllNamed
    ? widened(
        result,
        names.filter((name) => name.left > right),
      )
    : result;
}

/** The more signs of a table there are, the fewer rows it needs. */
function isTabular(rows: readonly CutLine[][], header: readonly Line[], isRuled: boolean): boolean {
  const lines = rows.flat();
  const width = lines[0]!.parts.length;
  const fullRows = rows.filter((row) => lowestParts(row).filter(Boolean).length > 1).length;
  // Labels with colons are pairs, and have a markup of their own.
  const arePairs = shareOf(lines, (line) => line.parts.some((part) => part?.text.endsWith(':'))) > 0.5;
  if (arePairs || fullRows * 3 < rows.length) return false;

  const values = lines.flatMap((line) => line.parts.slice(1)).filter((part) => part !== undefined);
  const hasFigures = shareOf(values, ({ text }) => isValue(text)) >= 1 / Math.max(2, width - 1);
  const hasHeader = header.some((line) => line.phrases.length > 1);
  const isHeaderMarked = isRuled || header.every((line) => line.phrases.every((phrase) => phrase.bold));
  if (hasHeader && hasFigures && width > 2) return fullRows >= 1;
  if (hasHeader && isHeaderMarked) return fullRows >= 2;
  const isProse = shareOf(values, (part) => part.words.length >= WORDS_OF_PROSE || startsInLowerCase(part.text)) > 0.5;
  return fullRows >= 3 && (hasFigures || (width > 2 && !isProse));
}
