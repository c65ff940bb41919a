// What the order of drawing tells about rows. Most programs draw a table cell by cell, so the second line of a cell
// comes straight after its first, and before the cells to its right.
import { isFigure } from '../../../values/figure.js';
import { heightOf, runsOf } from '../geometry.js';
import { orderOf, type Phrase } from '../lines.js';
import { type CutLine, filledParts } from './columns.js';

/** In line heights. */
const WIDEST_GAP_IN_A_CELL = 0.7;

const endOf = (phrase: Phrase): number => phrase.words.at(-1)!.order;

/** The lines in groups that a wrapped cell ties together. */
export function tiedLines(lines: readonly CutLine[]): CutLine[][] {
  return runsOf(lines, (line, _, group) => !isTied(line, group));
}

/** For each column, the lowest text in these lines. */
export function lowestParts(lines: readonly CutLine[]): (Phrase | undefined)[] {
  return lines[0]!.parts.map((_, column) => lines.findLast(({ parts }) => parts[column])?.parts[column]);
}

function isTied(line: CutLine, group: readonly CutLine[]): boolean {
  const above = lowestParts(group);
  const wraps = (part: Phrase | undefined, column: number): boolean => {
    const upper = above[column];
    if (!part || !upper) return false;
    return orderOf(part) === endOf(upper) + 1 && part.top - upper.bottom < heightOf(part) * WIDEST_GAP_IN_A_CELL;
  };
  const parts = filledParts(line);
  const drawnAbove = Math.max(...above.map((part) => (part ? endOf(part) : -1)));
  const isInterleaved = parts.some((part) => orderOf(part) < drawnAbove);
  if (!line.parts.some(wraps)) return isInterleaved && line.top < group.at(-1)!.bottom - heightOf(line) / 4;
  if (isListed(line, above)) return false;
  return isInterleaved || (parts.length === 1 && line.parts[0] === undefined);
}

/**
 * Authors also type several rows into one row of cells, as a list of labels beside lists of figures. A line of figures
 * in brackets, such as shares or errors, belongs to those above it.
 */
function isListed(line: CutLine, above: readonly (Phrase | undefined)[]): boolean {
  const [label, ...others] = line.parts;
  const listsFigure = (part: Phrase | undefined, index: number): boolean =>
    part ? isFigure(part.text) : !isFigure(above[index + 1]?.text ?? '');
  return label !== undefined && others.every(listsFigure) && others.some((part) => part && !part.text.startsWith('('));
}
