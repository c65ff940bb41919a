// Decides which lines of a table begin a row and which carry on the row above.
import { isFigure } from '../../../values/figure.js';
import { median, shareOf } from '../../../values/statistics.js';
import type { Word } from '../content/words.js';
import { type Box, heightOf, middleOf, overlapDown, runsOf } from '../geometry.js';
import { type Phrase, startsInLowerCase } from '../lines.js';
import { rulesBetween } from '../rules.js';
import { type CutLine, filledCount } from './columns.js';
import { lowestParts, tiedLines } from './drawing-order.js';

/** What holds throughout one table. */
interface Style {
  /** The usual distance from the last line of a row to the first of the next. */
  readonly pitch: number;
  /** Whether labels start with a capital, so that one in lower case is the rest of another. */
  readonly capitalises: boolean;
}

/** Lines closer than this share of the usual distance between rows belong to one row. */
const WRAPPED_PITCH = 0.88;
/** In line heights: the widest distance at which text still wraps. */
const LOOSEST_WRAP = 1.55;
/** In line heights. Cells of different heights, each centred in the row, interleave their lines. */
const LEAST_INTERLEAVING = 0.15;
const MOST_LINES_OF_A_LABEL = 2;
const SHARE_OF_RULED_ROWS = 0.7;
const OPEN_ENDING = /(?:[,/&]|\p{L}-|\b(?:of|and|or|the|for|in|to|with))$/u;

export function wordsInColumn(lines: readonly CutLine[], column: number): Word[] {
  return lines.flatMap(({ parts }) => parts[column]?.words ?? []);
}

/** Whether the line has a label and a figure, as only the main line of a row does. */
export function isAnchor({ parts }: CutLine): boolean {
  return parts[0] !== undefined && parts.some((part, column) => column > 0 && part && isFigure(part.text));
}

/** Whether the line has a label and something beside it. */
export const isLabelled = (line: CutLine): boolean => line.parts[0] !== undefined && filledCount(line) > 1;

/** The same for the lines of a row. Where cells are centred in its height, the label may be on a line of its own. */
export function isLabelledRow(lines: readonly CutLine[]): boolean {
  const [label, ...others] = lowestParts(lines);
  return label !== undefined && others.some(Boolean);
}

const interleaves = (line: CutLine, previous: CutLine): boolean =>
  overlapDown(line, previous) > heightOf(line) * LEAST_INTERLEAVING;

/** `rules` are the level rules that cross the whole table. */
export function groupRows(lines: readonly CutLine[], rules: readonly Box[]): CutLine[][] {
  const ruled = runsOf(lines, (line, previous) => rulesBetween(rules, previous, line).length > 0);
  const tied = ruled.map(tiedLines);
  // A table that was drawn column by column is tied from top to bottom.
  const isDrawnByColumn = tied.flat().length === 1 && lines.filter(isLabelled).length > MOST_LINES_OF_A_LABEL;
  const bands = isDrawnByColumn ? [lines.map((line) => [line])] : tied;
  const isOneRow = (band: readonly CutLine[][]): boolean => band.filter((group) => group.some(isAnchor)).length <= 1;
  const isShortRow = (band: readonly CutLine[][]): boolean => isOneRow(band) && band.flat().length * 2 < lines.length;
  const isRuledByRow = bands.length > 2 && shareOf(bands, isShortRow) > SHARE_OF_RULED_ROWS;
  const style = styleOf(bands.flat());
  return bands.flatMap((band) => (isRuledByRow && isOneRow(band) ? [band.flat()] : rowsInBand(band, style)));
}

function styleOf(groups: readonly CutLine[][]): Style {
  const distances = groups.flatMap((group, index) => {
    const previous = groups[index - 1]?.at(-1);
    return previous && group.some(isLabelled) ? middleOf(group[0]!) - middleOf(previous) : [];
  });
  const labels = groups.flatMap((group) => group.find(isLabelled)?.parts[0]?.text ?? []);
  return { pitch: median(distances), capitalises: shareOf(labels, startsInLowerCase) < 0.5 };
}

function rowsInBand(groups: readonly CutLine[][], style: Style): CutLine[][] {
  const rows: CutLine[][] = [];
  groups.forEach((group, index) => {
    const row = rows.at(-1);
    const isWholeRow = row && group.length > 1 && isLabelledRow(group) && !interleaves(group[0]!, row.at(-1)!);
    if (row && !isWholeRow && continuesRow(group[0]!, row, style, groups[index + 1]?.[0])) row.push(...group);
    else rows.push([...group]);
  });
  return rows;
}

function continuesRow(line: CutLine, row: readonly CutLine[], style: Style, next?: CutLine): boolean {
  const previous = row.at(-1)!;
  const above = lowestParts(row);
  const holdsFigure = (part: Phrase | undefined): boolean => part !== undefined && isFigure(part.text);
  if (line.parts.some((part, column) => holdsFigure(part) && holdsFigure(above[column]))) return false;
  if (interleaves(line, previous)) return true;

  const distance = middleOf(line) - middleOf(previous);
  if (distance > Math.max(heightOf(line), heightOf(previous)) * LOOSEST_WRAP) return false;
  const [label, labelAbove] = [line.parts[0], above[0]];
  const changesWeight = label && labelAbove && label.bold !== labelAbove.bold;
  if (changesWeight && filledCount(line) + filledCount(previous) > 2) return false;
  if (distance < style.pitch * WRAPPED_PITCH) return true;
  if (!label) return line.parts.every((part, column) => !part || (above[column] && !isFigure(part.text)));
  if (!labelAbove) return false;

  const hasOneFullLine = filledCount(line) === 1 || row.every((other) => filledCount(other) === 1);
  const readsOn = (style.capitalises && /^[\p{Ll}(]/u.test(label.text)) || OPEN_ENDING.test(labelAbove.text);
  if (readsOn) return hasOneFullLine || line.parts.every((part) => !part || startsInLowerCase(part.text));
  // A hanging indent, which the next line does not follow.
  const isIndented = label.left > labelAbove.left + 1 && label.left > (next?.parts[0]?.left ?? -Infinity) + 1;
  return filledCount(line) === 1 && isIndented && labelAbove.words.length > 1;
}
