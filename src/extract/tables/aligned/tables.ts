import { DEFAULT_LIMITS } from '../../../page/limits.js';
import { isFigure } from '../../../values/figure.js';
import { bodyRows, checkCellCount, columnNames, type Row, type Table } from '../table.js';
import { cellTexts, findColumns, headerTexts } from './columns.js';
import { phrasesOf, readLines, type TextLine } from './lines.js';
import { findRuns, isSpaced } from './runs.js';

const FEWEST_ROWS = 3;
const MOST_HEADER_LINES = 3;
const SAMPLE_LINES = 20;
/** How far above a table, in lines, its title may stand. */
const CAPTION_REACH = 3;
const LONGEST_CAPTION = 80;
const CODE_ENDING = /[;{}]$|\),?$/;
const CODE_SIGN = /^(?:=|=>|:=|\/\/|#|[{}])$|;$/;

/** The tables in text whose columns are lined up with spaces, tabs or bars. */
export function alignedTables(text: string, maxCells = DEFAULT_LIMITS.maxCells): Table[] {
  const lines = readLines(text);
  return findRuns(lines).flatMap((run) => {
    const headerEnd = headerLength(run);
    const header = run.slice(0, headerEnd).filter((line) => !line.isRule);
    const body = run.slice(headerEnd).filter((line) => !line.isRule);
    const isRuled = run.some((line) => line.isRule) && header.length > 0;
    if (header.length + body.length < FEWEST_ROWS - Number(isRuled) || isProgram(body)) return [];

    const columns = findColumns(header, body);
    checkCellCount(columns.length * run.length, maxCells);
    const rowOf = (line: TextLine, texts: string[]): Row => texts.map((cell) => ({ text: cell, line: line.number }));
    const grid = withoutSeparators(header.length, [
      ...header.map((line) => rowOf(line, headerTexts(line.words, columns))),
      ...body.map((line) => rowOf(line, cellTexts(line.words, columns))),
    ]);
    const width = grid[0]?.length ?? 0;
    const fullRows = grid.filter((row) => row.filter((cell) => cell.text).length > 1).length;
    if (fullRows * 2 <= grid.length || (width === 2 && isList(grid))) return [];
    const names = grid.slice(0, header.length);
    const caption = captionAbove(lines, run[0]?.number ?? 0);
    return { caption, columns: columnNames(names, width), rows: bodyRows(grid, names, names.length), grid };
  });
}

/** The lines above an early rule; else those without figures above lines with them; else a line in capitals. */
function headerLength(run: readonly TextLine[]): number {
  const figuresIn = ({ words }: TextLine): number => words.filter(({ text }) => isFigure(text)).length;
  const sample = run.slice(0, SAMPLE_LINES).filter((line) => !line.isRule);
  const [first, last] = [sample[0], sample.at(-1)];
  if (!first || !last) return 0;
  const rule = run.findIndex((line) => line.isRule);
  if (rule > 0 && rule <= MOST_HEADER_LINES && (rule === 1 || figuresIn(first) < figuresIn(last))) return rule;
  if (first.words.some(({ text }) => text.endsWith(':')) && last.words.some(({ text }) => text.endsWith(':'))) return 0;
  const isNames = (line: TextLine): boolean =>
    phrasesOf(line.words).every(({ text }) => /\p{L}/u.test(text) || !/\d/.test(text)) &&
    figuresIn(line) * 2 < line.words.length;
  const names = sample.findIndex((line) => !isNames(line) || (line !== first && figuresIn(line) > 0));
  if (names > 0 && names <= MOST_HEADER_LINES && figuresIn(first) < figuresIn(last)) {
    if (sample.slice(names).every((line) => figuresIn(line) > 0 || !isSpaced(line)))
      return run.indexOf(sample[names] ?? first);
  }
  const hasLowerCase = ({ words }: TextLine): boolean => words.some(({ text }) => /\p{Ll}/u.test(text));
  return figuresIn(first) === 0 && !hasLowerCase(first) && sample.slice(1).every(hasLowerCase) ? 1 : 0;
}

/** Programmers line up assignments and comments too. */
function isProgram(lines: readonly TextLine[]): boolean {
  const isCode = ({ words }: TextLine): boolean =>
    words.some(({ text }) => CODE_SIGN.test(text)) &&
    (CODE_ENDING.test(words.at(-1)?.text ?? '') || words.filter(({ text }) => isFigure(text)).length < 2);
  return lines.filter(isCode).length * 2 > lines.length;
}

/** Drops unnamed columns that hold only a sign between their neighbours, such as the dash of a score. */
function withoutSeparators(headerRows: number, grid: readonly Row[]): Row[] {
  const isKept = (grid[0] ?? []).map((_, x) =>
    grid.some((row, y) => (y < headerRows ? row[x]?.text : !/^[-=:*•]?$/.test(row[x]?.text ?? ''))),
  );
  return grid.map((row) => row.filter((_, x) => isKept[x]));
}

function isList(grid: readonly Row[]): boolean {
  return grid.every(([marker, item]) => /^(?:\d+[.)])?$/.test(marker?.text ?? '') && !isFigure(item?.text ?? ''));
}

function captionAbove(lines: readonly TextLine[], start: number): string | undefined {
  const line = lines.slice(Math.max(0, start - CAPTION_REACH), start).findLast(({ words }) => words.length > 0);
  const [phrase, second] = phrasesOf(line?.words ?? []);
  return phrase && !second && phrase.text.length <= LONGEST_CAPTION ? phrase.text : undefined;
}
