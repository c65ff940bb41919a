// Tables that show by the alignment of their text, with or without level rules.
import { type Box, boxAround, overlapAcross, shareOf, widthOf } from '../geometry.js';
import { type Line, startsInLowerCase, wordsOf } from '../lines.js';
import { cellPhrases, columnsOf, cutLine, spansColumns, widened } from './columns.js';
import { headerCells, headerLength } from './header.js';
import { type CutLine, filledCount, groupRows, wordsInColumn } from './rows.js';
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
  const columns = withNamedColumns(columnsOf(body), header.at(-1), body);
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
  header: ReturnType<typeof headerCells>,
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
function withNamedColumns(columns: readonly Box[], names: Line | undefined, body: readonly Line[]): Box[] {
  let result = [...columns];
  if (!names) return result;
  for (const name of cellPhrases(names, columns)) {
    const under = result.filter((column) => overlapAcross(name, column) > 0);
    const shareALine = (): boolean =>
      body.some(
        ({ phrases }) =>
          under.filter((column) => phrases.some((phrase) => overlapAcross(phrase, column) > 0)).length > 1,
      );
    const isOffset = under.length === 0 && names.phrases.length <= columns.length && name !== names.phrases[0];
    if (!isOffset && (!spansColumns(name, result) || !shareALine())) result = widened(result, [name]);
  }
  return result;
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
