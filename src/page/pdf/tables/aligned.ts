// Tables that show by the alignment of their text, with or without level rules.
import { type Box, boxAround, overlapAcross, shareOf, widthOf } from '../geometry.js';
import { type Line, startsInLowerCase, wordsOf } from '../lines.js';
import { cellPhrases, columnsOf, type CutLine, cutLine, filledCount, widened } from './columns.js';
import { headerLength } from './header-length.js';
import { type Header, headerCells } from './header.js';
import { groupRows, wordsInColumn } from './rows.js';
import { cellOf, inReadingOrder, isValue, type PdfTable } from './table.js';

const WORDS_OF_PROSE = 5;

/** Reads a region's lines as a table, unless they are something else that lines up. */
export function readAligned(lines: readonly Line[], level: readonly Box[]): PdfTable | undefined {
  const box = boxAround(lines);
  const reach = lines[0]!.size * 1.5;
  const rules = level.filter(
    (rule) => rule.top > box.top - reach && rule.top < box.bottom + reach && overlapAcross(rule, box) > 0,
  );
  const borders = rules.filter((rule) => overlapAcross(rule, box) > widthOf(box) * 0.9);
  const rough = columnsOf(lines);
  const headerEnd = headerLength(
    lines.map((line) => cutLine(line, rough)),
    borders,
  );
  const [header, body] = [lines.slice(0, headerEnd), lines.slice(headerEnd)];
  const columns = withNamedColumns(columnsOf(body), header, body);
  const rows = groupRows(
    body.map((line) => cutLine(line, columns)),
    borders,
  );
  if (columns.length < 2 || !isTabular(rows, header, borders.length > 0)) return undefined;
  return tableOf(lines, headerCells(header, body[0]!, columns, rules), rows, columns);
}

/** Reads lines as more rows of a table from the page before. */
export function readContinuation(lines: readonly Line[], columns: readonly Box[]): PdfTable {
  return tableOf(
    lines,
    { cells: [], rowCount: 0 },
    groupRows(
      lines.map((line) => cutLine(line, columns)),
      [],
    ),
    columns,
  );
}

function tableOf(
  lines: readonly Line[],
  header: Header,
  rows: readonly CutLine[][],
  columns: readonly Box[],
): PdfTable {
  const body = rows.flatMap((row, index) => {
    const { top, bottom } = boxAround(row);
    const y = header.rowCount + index;
    return columns.map(({ left, right }, column) =>
      cellOf({ row: y, rowEnd: y + 1, column, columnEnd: column + 1 }, wordsInColumn(row, column), {
        left,
        top,
        right,
        bottom,
      }),
    );
  });
  return {
    kind: 'table',
    ...boxAround(lines),
    cells: [...header.cells.sort(inReadingOrder), ...body],
    columns,
    rowCount: header.rowCount + rows.length,
    headerRows: header.rowCount,
    words: lines.flatMap(wordsOf),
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

function isTabular(rows: readonly CutLine[][], header: readonly Line[], isRuled: boolean): boolean {
  const lines = rows.flat();
  const width = lines[0]?.parts.length ?? 0;
  const fullRows = rows.filter(
    (row) => new Set(row.flatMap(({ parts }) => parts.flatMap((part, column) => (part ? column : [])))).size > 1,
  );
  const parts = lines.flatMap((line) => line.parts.slice(1)).filter((part) => part !== undefined);
  const hasFigures = shareOf(parts, ({ text }) => isValue(text)) >= 1 / Math.max(2, width - 1);
  const hasHeader = header.some((line) => line.phrases.length > 1);
  const isBoldHeader = hasHeader && header.every((line) => line.phrases.every((phrase) => phrase.bold));
  // Labels with colons are pairs, and have a markup of their own.
  if (shareOf(lines, (line) => line.parts.some((part) => part?.text.endsWith(':'))) > 0.5) return false;
  if (fullRows.length * 3 < rows.length || shareOf(lines, (line) => filledCount(line) > 1) === 0) return false;
  const isProse = shareOf(parts, (part) => part.words.length >= WORDS_OF_PROSE || startsInLowerCase(part.text)) > 0.5;
  if (hasHeader && (isRuled || isBoldHeader)) return fullRows.length >= (width > 2 && hasFigures ? 1 : 2);
  if (hasFigures) return fullRows.length >= (hasHeader && width > 2 ? 1 : 3);
  return width > 2 && fullRows.length > 2 && !isProse;
}
