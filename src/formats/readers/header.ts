import type { Value } from '../../records/record.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { cellText } from '../flat-columns.js';
import { uniqueNamer } from '../unique-names.js';
import { commonest, type Grid, type RawTable } from './grid.js';

const SAMPLE_ROWS = 100;
const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal|suma|合計|合计):?$/i;

type Row = readonly Value[];

const filled = (row: Row): number => row.filter((cell) => cell !== null).length;
const extent = (row: Row): number => row.findLastIndex((cell) => cell !== null) + 1;
const isFigure = (cell: Value): boolean => cell !== null && /^[-+]?\d[\d.,]*$/.test(cellText(cell));

/** Finds the header below any titles and notes, and gives the columns under it. */
export function tableOfGrid({ rows, lines }: Grid, file: string, warn: (problem: Problem) => void): RawTable {
  if (rows.length === 0) {
    throw new WrapsmithError({
      code: 'empty-table',
      at: { file },
      cause: 'it is empty',
      remedy: 'Give it a header row',
    });
  }
  const top = headerPosition(rows.slice(0, SAMPLE_ROWS));
  const header = rows[top]!;
  const at = (row: number): Problem['at'] => ({ file, line: lines[row] });
  if (top > 0) {
    const cause = `this row is taken as the header, and what stands above it (${quote(rows[0]!.map(cellText).join(' ').trim())}) is left out`;
    warn({ code: 'title-above-header', at: at(top), cause });
  }

  const values = header.map(() => new Array<Value>(rows.length - top - 1));
  let shortRow: number | undefined;
  const namedWidth = extent(header);
  for (let index = top + 1; index < rows.length; index++) {
    const row = rows[index]!;
    if (row.length > header.length && extent(row) > header.length) {
      const cause = `this row has ${extent(row)} cells, and the header in line ${lines[top]} has ${header.length}`;
      const remedy = 'Put quotes around a cell that holds the separator, or name the column';
      throw new WrapsmithError({ code: 'ragged-row', at: at(index), cause, remedy });
    }
    if (row.length < namedWidth) shortRow ??= index;
    for (let column = 0; column < header.length; column++) values[column]![index - top - 1] = row[column] ?? null;
  }
  if (shortRow !== undefined) {
    warn({
      code: 'short-row',
      at: at(shortRow),
      cause: 'this row has fewer cells than the header, so its last are empty',
    });
  }
  const last = rows.at(-1)!;
  if (last !== header && TOTAL.test(cellText(last.find((cell) => cell !== null)!)) && last.some(isFigure)) {
    const remedy = 'Remove it if it is one';
    warn({
      code: 'total-row',
      at: at(rows.length - 1),
      cause: 'this row looks like a total, and is read as a record',
      remedy,
    });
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
    lines: lines.slice(top + 1),
  };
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
