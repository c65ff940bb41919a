import type { Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { commonest, type Grid } from './grid.js';

/** In the order that settles a tie: text holds commas more often than the others. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_LENGTH = 1 << 14;
const [LINE_FEED, RETURN, SPACE, QUOTE, APOSTROPHE, DELETE] = [10, 13, 32, 34, 39, 127];

/** Splits CSV (RFC 4180) at the separator that is given or that a `sep=` line names, or else at the one that gives the most even rows. */
export function readDelimited(text: string, file: string, given?: string): Grid & { separator: string } {
  const hint = /^"?sep=(.)"?[,;\t]*(?=[\r\n])/.exec(text);
  const body = hint ? text.slice(hint[0].length) : text;
  const separator = given ?? hint?.[1] ?? likeliestSeparator(body.slice(0, SAMPLE_LENGTH));
  const { openQuoteLine: line, ...grid } = splitRows(body, separator);
  if (line === undefined) return { ...grid, separator };
  const remedy = 'Close it, or write a " that belongs to the text as "" inside quotes';
  throw new WrapsmithError({
    code: 'open-quote',
    at: { file, line },
    cause: 'a quoted cell starts here and never ends',
    remedy,
  });
}

function likeliestSeparator(sample: string): string {
  const evenRows = SEPARATORS.map((separator) => {
    const widths = splitRows(sample, separator).rows.map((row) => row.length);
    const usual = commonest(widths.filter((width) => width > 1));
    const count = widths.filter((width) => width === usual).length;
    // A character that splits only a few lines is just text, in a file of one column.
    return count * 3 > widths.length ? count : 0;
  });
  const most = Math.max(...evenRows);
  return most === 0 ? ',' : SEPARATORS[evenRows.indexOf(most)]!;
}

/**
 * Papa Parse and uDSV are up to twice as fast, but give no line numbers, and both merge or lose cells in files as people
 * save them: with mixed line endings, a space before a quote, or a cell such as `"Weird Al" Yankovic`.
 */
function splitRows(text: string, separatorText: string): Grid & { openQuoteLine?: number } {
  const separator = separatorText.charCodeAt(0);
  const rows: Value[][] = [];
  const lines: number[] = [];
  const row: Value[] = [];
  const endsCell = (at: number): boolean => {
    const code = text.charCodeAt(at);
    return code === separator || code === LINE_FEED || code === RETURN || at >= text.length;
  };

  for (let at = 0, line = 1; at < text.length; line++) {
    const firstLine = line;
    let width = 0;
    let isBlank = true;
    do {
      while (text.charCodeAt(at) === SPACE) at++;
      let cell: string | undefined;
      if (text.charCodeAt(at) === QUOTE) {
        let close = text.indexOf('"', at + 1);
        while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
        if (close < 0) return { rows, lines, openQuoteLine: line };
        let end = close + 1;
        while (text.charCodeAt(end) === SPACE) end++;
        // Otherwise the quotes are part of the text, as in `"Weird Al" Yankovic`.
        if (endsCell(end)) {
          cell = text.slice(at + 1, close).replaceAll('""', '"');
          cell = cell.replace(/\r\n?|\n/g, () => (line++, '\n'));
          at = end;
        }
      }
      if (cell === undefined) {
        const start = at;
        while (!endsCell(at)) at++;
        cell = text.slice(start, at);
      }
      const value = tidy(cell);
      row[width++] = value;
      isBlank &&= value === null;
    } while (text.charCodeAt(at++) === separator);
    if (text.charCodeAt(at - 1) === RETURN && text.charCodeAt(at) === LINE_FEED) at++;
    if (isBlank) continue;
    rows.push(row.slice(0, width));
    lines.push(firstLine);
  }
  return { rows, lines };
}

/** Drops the space around a cell, and the apostrophe that kept a spreadsheet from running it. */
function tidy(cell: string): string | null {
  const first = cell.charCodeAt(0);
  const last = cell.charCodeAt(cell.length - 1);
  if (first > APOSTROPHE && first < DELETE && last > SPACE && last < DELETE) return cell;
  return cell.trim().replace(/^'(?=\s*[=+\-@])/, '') || null;
}
