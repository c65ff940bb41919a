// From a table's cells to typed values, each with its origin.
import type { Page } from '../../page/page.js';
import { originOf } from '../../records/origin.js';
import type { ColumnType, Origin, Value } from '../../records/record.js';
import { type Problem, quote } from '../../syntax/problem.js';
import { type Cell, inferColumn, isBlank, type LocaleHints, readColumn } from '../../values/column.js';
import { decimalMarkOf } from '../../values/locale.js';
import { plainCell, readableCell } from './cell-value.js';
import { isBanner, type Table, type TableCell } from './table.js';

/** What statistics print for a figure that is secret, unknown or not yet there. */
const NO_FIGURE = /^(?:[:/·•…]|\.{1,3}|\(?[x×]\)?|\(?NA\)?|NaN|k\. ?A\.|n\. ?[dv]\.)$/i;
const FIGURE = /^[-+−]?\p{Sc}? ?\d[\d.,' ]*[%\p{Sc}]?$/u;
/** A column with this share of figures was probably meant to hold nothing else. */
const MOSTLY = 0.75;

export interface TypedRows {
  readonly types: ColumnType[];
  readonly rows: Value[][];
  readonly problems: Problem[];
}

interface TypedColumn {
  readonly type: ColumnType;
  /** Absent where the cells stay text. */
  readonly values?: Value[];
  readonly decimalMark?: string;
  readonly problem?: Problem;
}

/** Settles a type for each whole column. An empty cell is null. */
export function typedRows(page: Page, { columns: names, rows }: Table, locale?: string): TypedRows {
  const now = page.fetchedAt === undefined ? undefined : new Date(page.fetchedAt);
  // The name of a part, set across the table, is no value of the columns that it crosses.
  const values = rows.map((row) => (isBanner(row) ? [] : row));
  const columnsIn = (language?: string): TypedColumn[] =>
    names.map((_, x) => {
      const cells = values.map((row) => readableCell(page.tree, row[x]));
      const column = typedColumn(cells, { locale, language, now });
      // The first column names the rows, so "Total" below years is no fault.
      return column.values || column.problem || x === 0 ? column : { ...column, problem: strayText(cells) };
    });
  let columns = columnsIn(page.language);
  // Where nothing names a language, decimal commas in some columns settle `1.234` and `01.02.2024` in the others.
  const marks = new Set(columns.map(({ decimalMark }) => decimalMark));
  if (!locale && !page.language && marks.has(',') && !marks.has('.')) columns = columnsIn('de');
  // The name of a part needs one column of text to stand in.
  if (rows.some(isBanner) && columns.every(({ type }) => type !== 'text')) columns[0] = { type: 'text' };
  return {
    types: columns.map(({ type }) => type),
    rows: rows.map((row, y) => columns.map(({ values }, x) => (values ? values[y]! : plainCell(page.tree, row[x])))),
    problems: columns.flatMap(({ problem }, x) =>
      problem
        ? { ...problem, at: { file: page.source }, cause: `in the column ${quote(names[x]!)}, ${problem.cause}` }
        : [],
    ),
  };
}

function typedColumn(cells: readonly Cell[], hints: LocaleHints): TypedColumn {
  const gaps = cells.filter(({ text }) => NO_FIGURE.test(text));
  const hasGaps = gaps.length > 0 && gaps.length <= cells.filter(({ text }) => FIGURE.test(text)).length;
  const filled = hasGaps ? cells.map((cell) => (NO_FIGURE.test(cell.text) ? { text: '' } : cell)) : cells;
  const { type, locale, problem } = inferColumn(
    filled.map(({ text }) => text),
    hints,
  );
  if (type === 'text' || type === 'url') return { type, problem };
  const readings = readColumn(type, filled, hints);
  return {
    type,
    values: readings.map(({ value }) => value as Value),
    decimalMark: locale && (type === 'number' || type === 'money') ? decimalMarkOf(locale) : undefined,
    problem: readings.find((reading) => reading.problem)?.problem ?? (hasGaps ? missingFigures(gaps) : undefined),
  };
}

function missingFigures(gaps: readonly Cell[]): Problem {
  const signs = [...new Set(gaps.map(({ text }) => quote(text)))].join(' or ');
  return { code: 'missing-figure', cause: `${signs} is read as no value`, remedy: 'Use --raw to keep the text' };
}

function strayText(cells: readonly Cell[]): Problem | undefined {
  const filled = cells.filter(({ text }) => !isBlank(text) && !NO_FIGURE.test(text));
  const strays = filled.filter(({ text }) => !FIGURE.test(text));
  if (strays.length === 0 || strays.length > filled.length * (1 - MOSTLY)) return undefined;
  return { code: 'mixed-column', cause: `${quote(strays[0]!.text)} stands among numbers, so they all stay text` };
}

/** Where a cell stands. A place that only pads a short row has no origin. */
export function originOfCell(page: Page, table: Table, { node, line, text }: TableCell): Origin | undefined {
  if (node !== undefined) return originOf(page, node, text);
  if (line === undefined || table.node === undefined) return undefined;
  const origin = { ...originOf(page, table.node, text), start: undefined, end: undefined };
  // The parser drops a line break straight after `<pre>`, so lines count from the first text.
  const firstLine = page.tree.line(table.node + 1);
  return firstLine === undefined ? origin : { ...origin, line: firstLine + line };
}
