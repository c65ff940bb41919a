// From the cells of a sheet or a CSV file to a table: which row is its header, and which rows are its records.
import type { Value } from '../../records/record.js';
import { counted } from '../../syntax/counted.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { anyOf } from '../../values/characters.js';
import { cellText } from '../flat-columns.js';
import { uniqueNamer } from '../unique-names.js';
import { commonest, isMissingNumber, refuseSparse, type Grid, type RawTable } from './grid.js';
import { findTotals } from './totals.js';

const SAMPLE_ROWS = 100;
const FIGURE = /^[-+]?\d[\d.,]*$/;
/** Words that head the first column of a table whose other columns are headed by figures. */
const ROW_HEADING = new RegExp(
  `^(?:${anyOf(`
    name id code label item article product model type category group brand style size variant country region state city
    area company department team account metric indicator series year month week day date age
    artikel produkt modell größe land jahr monat nom produit modèle taille pays année mois nombre producto modelo talla
    país año nome prodotto modello paese anno naam maat jaar`)})(?: name)?$`,
  'iu',
);

type Row = readonly Value[];
type Warn = (problem: Problem) => void;

const filled = (row: Row): number => row.filter((cell) => cell !== null).length;
const extent = (row: Row): number => row.findLastIndex((cell) => cell !== null) + 1;
const isFigure = (cell: Value): boolean => cell !== null && FIGURE.test(cellText(cell));
const rowText = (row: Row): string => quote(row.map(cellText).join(' ').trim());

/** Finds the header below any titles and notes, and gives the columns under it. `headerLine` names it, and 0 says that there is none. */
export function tableOfGrid(
  { rows, lines }: Grid,
  file: string,
  warn: Warn,
  headerLine?: number,
): RawTable & { headerLine: number } {
  if (rows.length === 0) {
    const remedy = 'Give it a header row';
    throw new WrapsmithError({ code: 'empty-table', at: { file }, cause: 'it is empty', remedy });
  }
  const isGuessed = headerLine === undefined;
  const top = isGuessed ? headerPosition(rows.slice(0, SAMPLE_ROWS)) : lines.findIndex((line) => line >= headerLine);
  if (top < 0) {
    const cause = `it ends before line ${headerLine}`;
    throw new WrapsmithError({
      code: 'no-header',
      at: { file },
      cause,
      remedy: 'Choose an earlier line as the header',
    });
  }
  const at = { file, line: lines[top] };
  const hasHeader = isGuessed ? !isRecord(rows[top]!, rows.slice(top + 1, top + SAMPLE_ROWS)) : headerLine > 0;
  if (isGuessed && top > 0) {
    const cause = `this row is taken as the ${hasHeader ? 'header' : 'first'}, and what stands above it (${rowText(rows[0]!)}) is left out`;
    warn({ code: 'title-above-header', at, cause });
  }
  if (isGuessed && !hasHeader) {
    const cause =
      'this row holds values and no names, so it is a record, and the columns are named "column 1" and so on';
    const remedy = 'Put a row of names above it. If it is the header, add a word to a figure in it, as in "size 38"';
    warn({ code: 'no-header', at, cause, remedy });
  }
  const header = hasHeader ? rows[top]! : rows[top]!.map(() => null);
  const start = top + Number(hasHeader);
  const body = recordsIn({ rows: rows.slice(start), lines: lines.slice(start) }, header, file, warn);

  const namedWidth = extent(header);
  const cells = body.rows.reduce((count, row) => count + row.length, 0);
  refuseSparse(body.rows.length, header.length, cells, file);
  const values = header.map(() => new Array<Value>(body.rows.length));
  let shortRow: number | undefined;
  for (let index = 0; index < body.rows.length; index++) {
    const row = body.rows[index]!;
    if (row.length > header.length && extent(row) > header.length) {
      const cause = `this row has ${extent(row)} cells, and the ${hasHeader ? 'header' : 'row'} in line ${lines[top]} has ${header.length}`;
      const remedy = 'Put quotes around a cell that holds the separator, or name the column';
      throw new WrapsmithError({ code: 'ragged-row', at: { file, line: body.lines[index] }, cause, remedy });
    }
    if (row.length < namedWidth) shortRow ??= body.lines[index];
    for (let column = 0; column < header.length; column++) values[column]![index] = row[column] ?? null;
  }
  if (shortRow !== undefined) {
    const cause = 'this row has fewer cells than the header, so its last are empty';
    warn({ code: 'short-row', at: { file, line: shortRow }, cause });
  }

  const used = [...header.keys()].filter(
    (column) => header[column] !== null || values[column]!.some((cell) => cell !== null),
  );
  const unique = uniqueNamer();
  return {
    names: used.map((column, position) =>
      unique(cellText(header[column]!).replace(/\s+/g, ' ') || `column ${position + 1}`),
    ),
    values: used.map((column) => values[column]!),
    lines: body.lines,
    headerLine: hasHeader ? lines[top]! : 0,
  };
}

/** The rows below the header, without units, notes at the end, totals, and the header's repeats in files that were joined. */
function recordsIn(body: Grid, header: Row, file: string, warn: Warn): Grid {
  // A row that names its page shows what that page showed, even if that was a total.
  const pages = header.findIndex((name) => /^(?:_source|page)$/i.test(cellText(name)));
  const namesPage = (position: number): boolean =>
    /[./]|^(?:-|stdin)$/.test(cellText(body.rows[position]![pages] ?? null));
  const leaveOut = (candidates: readonly number[], code: string, what: string): void => {
    const positions = candidates.filter((position) => !namesPage(position));
    const [first] = positions;
    if (first === undefined) return;
    const others = positions.length > 1 ? `, like ${counted(positions.length - 1, 'more row')}` : '';
    const cause = `this row (${rowText(body.rows[first]!)}) ${what}, and is left out${others}`;
    warn({ code, at: { file, line: body.lines[first] }, cause });
    const dropped = new Set(positions);
    const isKept = (_: unknown, position: number): boolean => !dropped.has(position);
    body = { rows: body.rows.filter(isKept), lines: body.lines.filter(isKept) };
  };

  const repeats: number[] = [];
  const isHeader = (row: Row): boolean => header.every((name, column) => name === (row[column] ?? null));
  if (filled(header) > 1) body.rows.forEach((row, position) => isHeader(row) && repeats.push(position));
  leaveOut(repeats, 'repeated-header', 'repeats the header');
  leaveOut(hasUnitsRow(body.rows.slice(0, SAMPLE_ROWS)) ? [0] : [], 'units-row', 'gives units');
  leaveOut(notesBelow(body), 'note-below-table', 'is a note below the table');
  const { totals, unsure } = findTotals(body.rows);
  if (unsure !== undefined && !namesPage(unsure)) {
    throw new WrapsmithError({
      code: 'total-row',
      at: { file, line: body.lines[unsure] },
      cause: `this row (${rowText(body.rows[unsure]!)}) looks like a total, but is not the sum of the rows above`,
      remedy: 'Remove it if it is a total. If it is a record, move it up',
    });
  }
  leaveOut(totals, 'total-row', 'is a total');
  return body;
}

/** Whether the first row has only short texts such as `$` or `km/h`, each above a column of figures. */
function hasUnitsRow([first = [], ...below]: readonly Row[]): boolean {
  const isUnit = (cell: Value, column: number): boolean =>
    typeof cell === 'string' &&
    /^(?!\W*\d).{1,12}$/.test(cell) &&
    below.some((row) => isFigure(row[column] ?? null)) &&
    below.every((row) => isMissingNumber(cellText(row[column] ?? null)) || isFigure(row[column]!));
  const given = [...first.keys()].filter((column) => !isMissingNumber(cellText(first[column]!)));
  return first.length > 1 && given.length > 0 && given.every((column) => isUnit(first[column]!, column));
}

/** Last rows with one text each, below records that all have more: after an empty row, or worded like a note. */
function notesBelow({ rows, lines }: Grid): number[] {
  const isLoneText = (row: Row): boolean => filled(row) === 1 && !row.some(isFigure);
  const end = rows.findLastIndex((row) => !isLoneText(row)) + 1;
  if (end === 0 || end === rows.length || rows.slice(0, end).some((row) => filled(row) < 2)) return [];
  const breaks = rows[end - 1]!.map(cellText).join('').split('\n').length;
  const isApart = lines[end]! > lines[end - 1]! + breaks;
  const isWorded = /^[#*(]|^[\p{L} ]+: /u.test(rows[end]!.map(cellText).join(''));
  return isApart || isWorded ? [...rows.keys()].slice(end) : [];
}

/** What a cell looks like: a figure, an address, the pattern of a date or a code (`9-9-9`, `a-9`), or just text. */
function shapeOf(cell: Value): string {
  const text = cellText(cell);
  if (/^(?:19|20)\d\d$/.test(text)) return 'year';
  if (FIGURE.test(text)) return /[.,].*[.,]\d{4}$/.test(text) ? 'date' : 'figure';
  if (/^https?:\/\/\S+$|^[^\s@]+@[^\s@]+\.\w+$/.test(text)) return 'address';
  return /\d/.test(text) ? text.replace(/\p{L}+/gu, 'a').replace(/\d+(?:[.,]\d+)*/g, '9') : 'text';
}

/** Whether two or more figures head their columns: beside a heading or an empty corner, or as years above amounts. */
function headsWithFigures([corner = null, ...cells]: Row, below: readonly Row[]): boolean {
  const figures = cells.filter(isFigure);
  const areYears = figures.length > 0 && figures.every((cell) => shapeOf(cell) === 'year');
  if (figures.length < 2 && !areYears) return false;
  const isHeading = corner === null || ROW_HEADING.test(cellText(corner));
  if (isHeading && below.length > 0 && below.every((row) => row[0] !== corner)) return true;
  const steps = figures.slice(1).map((cell, index) => Math.abs(Number(cell) - Number(figures[index])));
  const holdsAmount = (row: Row): boolean =>
    cells.some((cell, column) => isFigure(cell) && shapeOf(row[column + 1] ?? null) === 'figure');
  return areYears && steps.length > 0 && steps.every((step) => step === 1) && below.some(holdsAmount);
}

/** Whether a first row is a record: some of its cells look like the values below them, and none names such values. */
function isRecord(first: Row, below: readonly Row[]): boolean {
  const isRising = (row: Row = []): boolean => {
    const numbers = row.filter(isFigure).map(Number);
    return numbers.every((number, index) => Number.isInteger(number) && (index === 0 || number > numbers[index - 1]!));
  };
  // Columns may be headed by sizes, ages or their own numbers.
  const isScale = first.filter(isFigure).length > 2 && isRising(first) && !below.every((row) => isRising(row));
  if (isScale || (first.length > 1 && first.every((cell, column) => cellText(cell) === String(column)))) return false;
  if (headsWithFigures(first, below)) return false;
  if (below.length === 0) return first.some((cell) => /^(?:figure|date|address|9-9-9)$/.test(shapeOf(cell)));

  let isLikeValues = false;
  for (const [column, cell] of first.entries()) {
    const shapes = below.flatMap((row) => ((row[column] ?? null) === null ? [] : shapeOf(row[column]!)));
    const share = (shape: string): number => shapes.filter((other) => other === shape).length / shapes.length;
    if (cell === null || !(share('text') < 0.5)) continue;
    const own = shapeOf(cell);
    // A year among figures may be a heading or a price.
    if (share(own) >= 0.5 || (own === 'figure' && share('year') >= 0.5)) isLikeValues = true;
    else if (share(own) === 0 && own !== 'year' && (own === 'text' || share('figure') + share('year') >= 0.5))
      return false;
  }
  return isLikeValues;
}

/** The header is the first row that is as wide as the table and mostly filled, unless it only groups the next. */
function headerPosition(rows: readonly Row[]): number {
  const width = commonest(rows.map(extent));
  const left = Math.min(...rows.map((row) => row.findIndex((cell) => cell !== null)));
  const fullest = Math.max(...rows.map(filled));
  const top = rows.findIndex((row, index) => {
    if (extent(row) < width || filled(row) * 2 < fullest) return false;
    const [next = [], after = []] = rows.slice(index + 1, index + 3);
    const isTitle = filled(row) === 1 && extent(row) < extent(next) && extent(next) === row.length;
    const isComment = /^# /.test(cellText(row[0]!)) && row.length !== rows.at(-1)!.length;
    const hasGaps = row.slice(left + 1, width).includes(null);
    const groupsNext = hasGaps && filled(next) === width - left && !next.some(isFigure) && after.some(isFigure);
    return !isTitle && !isComment && !groupsNext;
  });
  // Nothing but figures is data, such as decimal commas in a file of one column.
  return top < 0 || rows[top]!.every(isFigure) ? 0 : top;
}
