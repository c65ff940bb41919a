import { readFile } from 'node:fs/promises';
import readWorkbook, { type SheetData } from 'read-excel-file/node';
import type { Value } from '../../records/record.js';
import { problemOf, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { withoutNoise } from '../../values/numbers/digits.js';
import type { Grid } from './grid.js';

/** Reads the sheet `wanted`, or else the first that holds a table. */
export async function readSheet(
  file: string,
  wanted: string | undefined,
  warn: (problem: Problem) => void,
): Promise<Grid> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new WrapsmithError(problemOf(error, file));
  });
  const sheets = await readWorkbook(bytes, { parseNumber }).catch((error: Error) => {
    const remedy = 'Open it in a spreadsheet, and save it as .xlsx without a password';
    throw new WrapsmithError({
      code: 'bad-workbook',
      at: { file },
      cause: `this is no readable workbook (${error.message})`,
      remedy,
    });
  });
  const grids = sheets.map(({ sheet, data }) => ({ name: sheet, ...gridOf(data) }));
  const names = grids.map(({ name }) => name);
  if (wanted !== undefined) {
    const named = grids.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    if (named) return named;
    throw new WrapsmithError({
      code: 'unknown-sheet',
      at: { file },
      cause: `it has no sheet "${wanted}"`,
      remedy: suggest(wanted, names),
    });
  }

  const filled = grids.filter(({ rows }) => rows.length > 0);
  const wide = filled.filter(({ rows }) => rows.some((row) => row.filter((cell) => cell !== null).length > 1));
  const [chosen = { name: '', rows: [], lines: [] }, other] = wide.length > 0 ? wide : filled;
  if (other) {
    const cause = `it has several sheets with tables, and only "${chosen.name}" is read`;
    warn({ code: 'several-sheets', at: { file }, cause, remedy: `Choose one as in "${file}#${other.name}"` });
  }
  return chosen;
}

function parseNumber(text: string): number | string {
  return /^\d{16,}$/.test(text) ? text : withoutNoise(Number(text));
}

function gridOf(data: SheetData<number | string>): Grid {
  const rows = data.map((row) => row.map(valueOf));
  const filled = [...rows.keys()].filter((index) => rows[index]!.some((cell) => cell !== null));
  return { rows: filled.map((index) => rows[index]!), lines: filled.map((index) => index + 1) };
}

function valueOf(cell: unknown): Value {
  if (typeof cell === 'string') return cell.normalize() || null;
  if (!(cell instanceof Date)) return (cell ?? null) as Value;
  const toTheSecond = new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON() as string | null;
  // A time of day alone is stored as a moment of the day before the calendar starts.
  return toTheSecond?.replace(/(?:T00:00:00)?\.000Z$/, '').replace(/^1899-12-3\dT/, '') ?? null;
}
