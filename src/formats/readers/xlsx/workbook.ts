import { readFile } from 'node:fs/promises';
import { decodeXML } from 'entities/decode';
import { getFormatFromId } from 'numfmt';
import { problemOf, WrapsmithError, type Problem } from '../../../syntax/problem.js';
import { suggest } from '../../../syntax/suggest.js';
import type { Grid } from '../grid.js';
import { numberReaderFor, type Calendar, type NumberReader } from './number-formats.js';
import { Package } from './package.js';
import { readCells, readStrings, type Sheet, type Workbook } from './sheet.js';

interface SheetEntry {
  readonly name: string;
  /** Absent for a sheet that is only a chart or a dialog. */
  readonly path?: string;
  readonly isHidden: boolean;
}

/** The longest format that a spreadsheet accepts. */
const LONGEST_FORMAT = 255;

const isTrue = (attribute: string | undefined): boolean => attribute === '1' || attribute === 'true';

/** Reads the sheet `wanted`, or else the first visible one that holds a table. */
export function readSheet(
  file: string,
  wanted: string | undefined,
  warn: (problem: Problem) => void,
): Promise<Grid & { name?: string }> {
  return inWorkbook(file, async (workbook, sheets) => {
    const { problems, ...grid } = await (wanted === undefined
      ? firstTable(workbook, sheets, warn)
      : readCells(workbook, pathOf(wanted, sheets, file)));
    problems.forEach(warn);
    return { name: wanted, ...grid };
  });
}

export function sheetNames(file: string): Promise<string[]> {
  return inWorkbook(file, async (_, sheets) => sheets.flatMap(({ name, path }) => (path ? name : [])));
}

async function inWorkbook<Result>(
  file: string,
  read: (workbook: Workbook, sheets: SheetEntry[]) => Promise<Result>,
): Promise<Result> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new WrapsmithError(problemOf(error, file));
  });
  try {
    const { workbook, sheets } = await openWorkbook(await Package.open(bytes, file), file);
    return await read(workbook, sheets);
  } catch (error) {
    if (error instanceof WrapsmithError) throw error;
    throw new WrapsmithError({
      code: 'bad-workbook',
      at: { file },
      cause: `this is no readable workbook (${(error as Error).message.split(/\.\s|\n/)[0]})`,
      remedy: 'Open it in a spreadsheet, and save it as .xlsx without a password',
    });
  }
}

async function openWorkbook(parts: Package, file: string): Promise<{ workbook: Workbook; sheets: SheetEntry[] }> {
  const main = [...(await parts.relationships('')).values()].find(({ type }) => type === 'officeDocument');
  if (!main) throw new Error('it names no main part');
  const related = await parts.relationships(main.path);
  const sheets: SheetEntry[] = [];
  let calendar: Calendar = 1900;
  let awaitsCalculation = false;
  await parts.parse(main.path, {
    open(tag, attributes) {
      const { name = '', state = 'visible', date1904, fullCalcOnLoad, ...others } = attributes();
      if (tag === 'workbookPr' && isTrue(date1904)) calendar = 1904;
      if (tag === 'calcPr') awaitsCalculation = isTrue(fullCalcOnLoad);
      if (tag !== 'sheet') return;
      const part = related.get(Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1] ?? '');
      const path = part?.type === 'worksheet' ? part.path : undefined;
      sheets.push({ name: decodeXML(name), path, isHidden: state !== 'visible' });
    },
  });
  const [stringsPart, stylesPart] = ['sharedStrings', 'styles'].map((wanted) =>
    [...related.values()].find(({ type }) => type === wanted),
  );
  const strings = stringsPart ? await readStrings(parts, stringsPart.path) : [];
  const numberReaders = stylesPart ? await readStyles(parts, stylesPart.path, calendar) : [];
  return { workbook: { file, parts, strings, numberReaders, awaitsCalculation }, sheets };
}

async function readStyles(parts: Package, path: string, calendar: Calendar): Promise<NumberReader[]> {
  const codes = new Map<number, string>();
  const ids: number[] = [];
  let list = '';
  await parts.parse(path, {
    open(name, attributes) {
      // Named styles and conditional formats have elements of the same names.
      if (/^(?:numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
      const { numFmtId = 0, formatCode = '' } = attributes();
      if (name === 'numFmt' && list === 'numFmts') codes.set(Number(numFmtId), decodeXML(formatCode));
      if (name === 'xf' && list === 'cellXfs') ids.push(Number(numFmtId));
    },
  });
  // Workbooks gather thousands of formats that no cell uses, so each is parsed when it is first needed.
  const readers = new Map<number, NumberReader>();
  return ids.map((id) => (number) => {
    if (!readers.has(id)) {
      const code = codes.get(id) ?? getFormatFromId(id) ?? 'General';
      readers.set(id, numberReaderFor(code.slice(0, LONGEST_FORMAT), calendar));
    }
    return readers.get(id)!(number);
  });
}

function pathOf(wanted: string, sheets: readonly SheetEntry[], file: string): string {
  const sheet = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (sheet?.path) return sheet.path;
  const cause = sheet ? `the sheet "${sheet.name}" has no cells` : `it has no sheet "${wanted}"`;
  const names = sheets.filter(({ path }) => path).map(({ name }) => name);
  throw new WrapsmithError({ code: 'unknown-sheet', at: { file }, cause, remedy: suggest(wanted, names) });
}

/** A sheet of one column counts only where none has more, since it is often a cover or a note. */
async function firstTable(
  workbook: Workbook,
  sheets: readonly SheetEntry[],
  warn: (problem: Problem) => void,
): Promise<Sheet> {
  const wide: (Sheet & { name: string })[] = [];
  const narrow: typeof wide = [];
  for (const { name, path, isHidden } of sheets) {
    if (!path || isHidden || wide.length > 1) continue;
    const sheet = await readCells(workbook, path);
    const isWide = sheet.rows.some((row) => row.filter((cell) => cell !== null).length > 1);
    if (sheet.rows.length > 0) (isWide ? wide : narrow).push({ ...sheet, name });
  }
  const [chosen, other] = wide.length > 0 ? wide : narrow;
  if (chosen && other) {
    const { file } = workbook;
    const cause = `it has several sheets with tables, and only "${chosen.name}" is read`;
    warn({ code: 'several-sheets', at: { file }, cause, remedy: `Choose one as in "${file}#${other.name}"` });
  }
  return chosen ?? { rows: [], lines: [], problems: [] };
}
