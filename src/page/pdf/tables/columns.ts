// The columns of a table that has no rules to part them. A column is a box of which only the sides count.
import type { Word } from '../content/words.js';
import { type Box, boxAround, overlapAcross, overlappingRuns, runsOf } from '../geometry.js';
import { type Line, type Phrase, phraseOf } from '../lines.js';

/** A line with its text sorted into the table's columns. */
export interface CutLine extends Box {
  readonly parts: readonly (Phrase | undefined)[];
}

/** In type sizes. */
const GREATEST_MISALIGNMENT = 0.35;

export const filledParts = ({ parts }: CutLine): Phrase[] => parts.filter((part) => part !== undefined);
export const filledCount = (line: CutLine): number => filledParts(line).length;

/** The first and the last column that a box overlaps, or the nearest one twice. */
export function columnsUnder(box: Box, columns: readonly Box[]): [first: number, last: number] {
  let first = 0;
  while (first < columns.length - 1 && columns[first]!.right <= box.left) first++;
  let last = first;
  while (last < columns.length - 1 && columns[last + 1]!.left < box.right) last++;
  const isNearerBefore =
    first > 0 &&
    overlapAcross(box, columns[first]!) < overlapAcross(box, columns[first - 1]!) &&
    columns[first]!.left >= box.right;
  return isNearerBefore ? [first - 1, first - 1] : [first, last];
}

export function spansColumns(box: Box, columns: readonly Box[]): boolean {
  const [first, last] = columnsUnder(box, columns);
  return last > first;
}

/** The columns once the boxes are added: boxes that overlap are one column. */
export function widened(columns: readonly Box[], boxes: readonly Box[]): Box[] {
  return overlappingRuns([...columns, ...boxes]).map(boxAround);
}

/** Cuts a phrase where a space falls between two columns, if each of its words keeps to one. */
export function cutAtGutters(phrase: Phrase, columns: readonly Box[]): Phrase[] | undefined {
  if (!spansColumns(phrase, columns)) return [phrase];
  if (phrase.words.some((word) => spansColumns(word, columns))) return undefined;
  const columnOf = (word: Word): number => columnsUnder(word, columns)[0];
  return runsOf(phrase.words, (word, previous) => columnOf(word) !== columnOf(previous)).map(phraseOf);
}

/** Whether each piece is flush with its column or centred in it, as the cells of a crowded row are. */
export function linesUp(pieces: readonly Phrase[], columns: readonly Box[]): boolean {
  return pieces.every((piece) => {
    const { left, right } = columns[columnsUnder(piece, columns)[0]]!;
    const offsets = [piece.left - left, piece.right - right, (piece.left + piece.right - left - right) / 2];
    return offsets.some((offset) => Math.abs(offset) < piece.size * GREATEST_MISALIGNMENT);
  });
}

/** The line's phrases, with those cut apart that are really neighbouring cells. */
export function cellPhrases(line: Line, columns: readonly Box[]): readonly Phrase[] {
  if (line.phrases.length === 1 || !line.phrases.some((phrase) => spansColumns(phrase, columns))) return line.phrases;
  return line.phrases.flatMap((phrase) => {
    const pieces = cutAtGutters(phrase, columns);
    return pieces && pieces.length > 1 && linesUp(pieces.slice(1), columns) ? pieces : phrase;
  });
}

export function cutLines(lines: readonly Line[], columns: readonly Box[]): CutLine[] {
  return lines.map((line) => cutLine(line, columns));
}

/** A phrase that spans columns goes to the first of them. */
function cutLine(line: Line, columns: readonly Box[]): CutLine {
  const parts: (Phrase | undefined)[] = columns.map(() => undefined);
  for (const phrase of cellPhrases(line, columns)) {
    const [column] = columnsUnder(phrase, columns);
    const earlier = parts[column];
    parts[column] = earlier ? phraseOf([...earlier.words, ...phrase.words]) : phrase;
  }
  return { left: line.left, top: line.top, right: line.right, bottom: line.bottom, parts };
}

/** The columns once a line is added. Its spanning cells change nothing. */
export function withLine(columns: readonly Box[], line: Line): Box[] {
  const single = cellPhrases(line, columns).filter((phrase) => !spansColumns(phrase, columns));
  return widened(columns, single);
}

/** The columns of the lines. The fullest lines go first, so that a spanning cell is known as one when it comes. */
export function columnsOf(lines: readonly Line[]): Box[] {
  let columns: Box[] = [];
  for (const line of lines.toSorted((a, b) => b.phrases.length - a.phrases.length)) {
    columns = withLine(columns, line);
  }
  return columns;
}
