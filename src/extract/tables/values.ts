// From a table's cells to typed values, each with its origin.
import type { Page } from '../../page/page.js';
import { originOf } from '../../records/origin.js';
import type { ColumnType, Origin, Value } from '../../records/record.js';
import { type Problem, quote } from '../../syntax/problem.js';
import { type Cell, inferColumn, isBlank, type LocaleHints, readColumn } from '../../values/column.js';
import { decimalMarkOf } from '../../values/locale.js';
import { readableCell } from './cell-value.js';
import { isBanner, type Table, type TableCell } from './table.js';

/** What statistics print for a figure that is secret, unknown or not yet there. */
const NO_FIGURE = /^(?:[:/·•…]|\.{1,3}|\(?[x×]\)?|\(?NA\)?|NaN|k\. ?A\.|n\. ?[dv]\.)$/i;
const FIGURE = /^[-+−]?\p{Sc}? ?\d[\d.,' ]*[%\p{Sc}]?$/u;
/** The flags of statistics for a provisional, revised or estimated figure. */
const FLAG = /(?<=\d) (?:[pre]|\([pre]\))$/;
const BRACKETED = /^\(.*\)$/;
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
  readonly problems: Problem[];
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
      return column.values || column.problems.length > 0 || x === 0
        ? column
        : { ...column, problems: strayText(cells) };
    });
  let columns = columnsIn(page.language);
  // Where nothing names a language, decimal commas in some columns settle `1.234` and `01.02.2024` in the others.
  const marks = new Set(columns.map(({ decimalMark }) => decimalMark));
  if (!locale && !page.language && marks.has(',') && !marks.has('.')) columns = columnsIn('de');
  // The name of a part needs one column of text to stand in.
  if (rows.some(isBanner) && columns.every(({ type }) => type !== 'text')) columns[0] = { type: 'text', problems: [] };
  return {
    types: columns.map(({ type }) => type),
    rows: rows.map((row, y) => columns.map(({ values }, x) => (values ? values[y]! : row[x]?.text || null))),
    problems: columns.flatMap(({ problems }, x) =>
      problems.map((problem) => ({
        ...problem,
        at: { file: page.source },
        cause: `in the column ${quote(names[x]!)}, ${problem.cause}`,
      })),
    ),
  };
}

function typedColumn(cells: readonly Cell[], hints: LocaleHints): TypedColumn {
  const figureCount = cells.filter(({ text }) => FIGURE.test(text)).length;
  // Signs and flags are such only among figures. Where they prevail, they are values and units.
  const amongFigures = (pattern: RegExp): Cell[] => {
    const found = cells.filter(({ text }) => pattern.test(text));
    return found.length <= figureCount ? found : [];
  };
  const [gaps, flagged] = [amongFigures(NO_FIGURE), amongFigures(FLAG)];
  const figures = cells.map((cell) => {
    if (gaps.length > 0 && NO_FIGURE.test(cell.text)) return { text: '' };
    return flagged.length > 0 && FLAG.test(cell.text) ? { text: cell.text.replace(FLAG, '') } : cell;
  });
  const { type, locale, problem } = inferColumn(
    figures.map(({ text }) => text),
    hints,
  );
  if (type === 'text' || type === 'url') return { type, problems: problem ? [problem] : [] };
  const readings = readColumn(type, figures, hints);
  const decimalMark = locale && (type === 'number' || type === 'money') ? decimalMarkOf(locale) : undefined;
  // Where commas are decimal, brackets mark an uncertain figure as often as a loss.
  const bracketed = decimalMark === ',' && cells.find(({ text }) => BRACKETED.test(text) && /\d/.test(text));
  if (bracketed) {
    const cause = `${quote(bracketed.text)} may be a loss or an uncertain figure, so its column stays text`;
    return { type: 'text', decimalMark, problems: [{ code: 'bracketed-figure', cause }] };
  }
  return {
    type,
    values: readings.map(({ value }) => value as Value),
    decimalMark,
    problems: [
      ...readings.flatMap((reading) => reading.problem ?? []).slice(0, 1),
      ...readAs('missing-figure', gaps, 'as no value'),
      ...readAs('flagged-figure', flagged.slice(0, 1), 'without its flag'),
    ],
  };
}

function readAs(code: string, cells: readonly Cell[], how: string): Problem[] {
  if (cells.length === 0) return [];
  const texts = [...new Set(cells.map(({ text }) => quote(text)))].join(' or ');
  return [{ code, cause: `${texts} is read ${how}`, remedy: 'Use --raw to keep the text' }];
}

function strayText(cells: readonly Cell[]): Problem[] {
  const filled = cells.filter(({ text }) => !isBlank(text) && !NO_FIGURE.test(text));
  const strays = filled.filter(({ text }) => !FIGURE.test(text));
  if (strays.length === 0 || strays.length > filled.length * (1 - MOSTLY)) return [];
  return [{ code: 'mixed-column', cause: `${quote(strays[0]!.text)} stands among numbers, so they all stay text` }];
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
