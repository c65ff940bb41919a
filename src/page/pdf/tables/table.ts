import { isFigure } from '../../../values/figure.js';
import { shareOf } from '../../../values/statistics.js';
import type { Word } from '../content/words.js';
import { type Box, boxAround } from '../geometry.js';
import { linesOf, textOfLine } from '../lines.js';

/** The rows and columns that a cell covers, each range without its end. */
export interface Span {
  readonly row: number;
  readonly rowEnd: number;
  readonly column: number;
  readonly columnEnd: number;
}

export interface Cell extends Span {
  readonly text: string;
  readonly bold: boolean;
  readonly box: Box;
}

export interface PdfTable extends Box {
  readonly kind: 'table';
  /** They cover every place once, and are in reading order. */
  readonly cells: readonly Cell[];
  /** Only their sides count. */
  readonly columns: readonly Box[];
  readonly rowCount: number;
  readonly headerRows: number;
  /** The words that it has taken from the page. */
  readonly words: readonly Word[];
}

const YEAR = /^(?:19|20)\d\d(?:[-–/]\d{2,4})?\P{N}?$/u;
const NO_VALUE = /^(?:[^\p{L}\p{N}]+|n\.?\/?a\.?|\(\p{L}{1,2}\))$/iu;

/** A figure, or a sign that stands for a missing one. */
export const isValue = (text: string): boolean => isFigure(text) || NO_VALUE.test(text);

/** A figure other than a year. Years name columns as often as not. */
export const isDatum = (text: string): boolean => isFigure(text) && !YEAR.test(text);

/** Whether the texts after a row's label are data. */
export function hasValues(texts: readonly string[]): boolean {
  return shareOf(texts.slice(1).filter(Boolean), (text) => isDatum(text) || NO_VALUE.test(text)) >= 0.5;
}

export const placeAt = (row: number, column: number): Span => ({ row, rowEnd: row + 1, column, columnEnd: column + 1 });

/** `place` is the box of a cell without words. */
export function cellOf({ row, rowEnd, column, columnEnd }: Span, words: readonly Word[], place: Box): Cell {
  const text = words.length === 1 ? words[0]!.text : joinLines(linesOf(words, false).map(textOfLine));
  const bold = words.length > 0 && words.every((word) => word.bold);
  return { row, rowEnd, column, columnEnd, text, bold, box: words.length > 0 ? boxAround(words) : place };
}

/** A line that ends in a hyphen or a dash was broken inside a word or a range. */
export function joinLines(lines: readonly string[]): string {
  return lines.reduce(
    (text, line) => (text === '' || /[\p{L}\d][-–/]$/u.test(text.slice(-2)) ? text + line : `${text} ${line}`),
    '',
  );
}

export function cellsByRow(cells: readonly Cell[], rowCount: number): Cell[][] {
  const rows = Array.from({ length: rowCount }, (): Cell[] => []);
  for (const cell of cells) rows[cell.row]?.push(cell);
  return rows;
}

export const inReadingOrder = (a: Span, b: Span): number => a.row - b.row || a.column - b.column;

export function range(start: number, end: number): number[] {
  const numbers: number[] = [];
  for (let number = start; number < end; number++) numbers.push(number);
  return numbers;
}
