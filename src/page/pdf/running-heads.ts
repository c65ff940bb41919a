// Finds what recurs at the top and bottom of pages: titles, dates and page numbers.
import { heightOf, overlapAcross } from './geometry.js';
import { isCaption, type Line, textOfLine } from './lines.js';
import type { Sheet } from './sheet.js';

export interface LinedSheet {
  readonly sheet: Sheet;
  readonly lines: readonly Line[];
}

/** How many pages before and after are compared. Left and right pages often have heads of their own. */
export const NEIGHBOURS = 2;
const MARGIN_SHARE = 0.13;
const MOST_LINES = 3;
/** In points. */
const GREATEST_SHIFT = 4;
/** A label, or a number too long to count pages or to be a year. */
const PARTICULARS = /: |\d{5}|\p{Lu}[-/]?\d{3}/u;
const PAGE_NUMBER =
  /^[-–—\s]*(?:(?:page|seite|página|pagina|p\.)\s*)?(?:\d{1,4}|[ivxl]{1,6})(?:\s*(?:\/|of|von|de|sur|di|van)\s*\d{1,4})?[-–—\s]*$/iu;

/** Parts a page's lines into the running head, the body and the running foot. */
export function withoutRunningHeads(
  page: LinedSheet,
  neighbours: readonly LinedSheet[],
): Record<'head' | 'body' | 'foot', readonly Line[]> {
  const { lines, sheet } = page;
  const margin = heightOf(sheet.bounds) * MARGIN_SHARE;
  const recurs = (line: Line): boolean =>
    neighbours.some((other) =>
      [...other.lines.slice(0, MOST_LINES), ...other.lines.slice(-MOST_LINES)].some(
        (candidate) =>
          Math.abs(candidate.top - line.top) < GREATEST_SHIFT &&
          isSameHead(line, candidate, other.sheet.number - sheet.number),
      ),
    );
  const count = (fromEdge: readonly Line[], isInMargin: (line: Line) => boolean): number => {
    let found = 0;
    for (const [index, line] of fromEdge.slice(0, MOST_LINES).entries()) {
      const text = textOfLine(line);
      if (!isInMargin(line) || isCaption(text) || isRow(line, fromEdge[index + 1])) break;
      const gap = gapBetween(line, fromEdge[index + 1]);
      if (!recurs(line) && !(index === 0 && gap > line.size * 2 && PAGE_NUMBER.test(text))) break;
      // Only what a gap parts from the body is a head; otherwise it is the body's own first or last lines.
      if (gap > line.size / 2) found = index + 1;
    }
    return found;
  };
  const recurring = count(lines, (line) => line.bottom < sheet.bounds.top + margin);
  // An invoice's number must be found in the same place whether or not further pages repeat it.
  const isLetterhead =
    sheet.number === 1 && lines.slice(0, recurring).some((line) => PARTICULARS.test(textOfLine(line)));
  const head = isLetterhead ? 0 : recurring;
  const end = lines.length - count(lines.slice(head).reverse(), (line) => line.top > sheet.bounds.bottom - margin);
  return { head: lines.slice(0, head), body: lines.slice(head, end), foot: lines.slice(end) };
}

const gapBetween = (a: Line, b: Line | undefined): number =>
  b ? Math.max(a.top - b.bottom, b.top - a.bottom) : Infinity;

/** The repeated header of a long table recurs too, but has a row next to it. */
function isRow(line: Line, next: Line | undefined): boolean {
  if (!next || line.phrases.length < 2 || gapBetween(line, next) > line.size * 2.5) return false;
  const aligned = line.phrases.filter(
    (phrase) => next.phrases.filter((other) => overlapAcross(phrase, other) > -line.size).length === 1,
  );
  return next.phrases.length > 1 && aligned.length > line.phrases.length / 2;
}

/** The same text, except for numbers that count the pages. */
function isSameHead(line: Line, other: Line, pagesOn: number): boolean {
  const [ours, theirs] = [textOfLine(line).split(/(\d+)/), textOfLine(other).split(/(\d+)/)];
  const counts = (piece: string, later = ''): boolean =>
    /^[1-9]\d{0,3}$/.test(piece) && Number(later) - Number(piece) === pagesOn;
  return (
    ours.length === theirs.length &&
    ours.every((piece, index) => piece === theirs[index] || counts(piece, theirs[index]))
  );
}
