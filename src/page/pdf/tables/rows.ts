// Decides which lines of a table begin a row and which carry on the row above.
import { isFigure } from '../../../values/figure.js';
import type { Word } from '../content/words.js';
import { type Box, heightOf, median, middleOf, overlapDown, runsOf, shareOf } from '../geometry.js';
import { type Phrase, startsInLowerCase } from '../lines.js';
import { rulesBetween } from '../rules.js';

/** A line with its text sorted into the table's columns. */
export interface CutLine extends Box {
  readonly parts: readonly (Phrase | undefined)[];
}

/** Lines closer than this share of the usual distance between rows belong to one row. */
const WRAPPED_PITCH = 0.88;
/** In line heights: the widest distance at which text still wraps. */
const LOOSEST_WRAP = 1.55;
const OPEN_ENDING = /(?:[,/&]|\p{L}-|\b(?:of|and|or|the|for|in|to|with))$/u;

export const wordsInColumn = (lines: readonly CutLine[], column: number): Word[] =>
  lines.flatMap(({ parts }) => parts[column]?.words ?? []);
export const filledCount = ({ parts }: CutLine): number => parts.filter(Boolean).length;

/** Whether the line has a label and a figure, as only the main line of a row does. */
export function isAnchor({ parts }: CutLine): boolean {
  return parts[0] !== undefined && parts.some((part, column) => column > 0 && part && isFigure(part.text));
}

/** `rules` are the level rules that cross the whole table. */
export function groupRows(lines: readonly CutLine[], rules: readonly Box[]): CutLine[][] {
  const bands = runsOf(lines, (line, previous) => rulesBetween(rules, previous, line).length > 0);
  const isOneRow = (band: readonly CutLine[]): boolean => band.filter(isAnchor).length <= 1;
  const isRuledByRow =
    bands.length > 2 && shareOf(bands, (band) => isOneRow(band) && band.length * 2 < lines.length) > 0.7;
  const pitch = rowPitch(lines);
  const capitalises =
    shareOf(
      lines.filter((line) => line.parts[0] && filledCount(line) > 1),
      ({ parts }) => startsInLowerCase(parts[0]!.text),
    ) < 0.5;
  return bands.flatMap((band) => {
    if (isRuledByRow && isOneRow(band)) return [band];
    return runsOf(
      band,
      (line, previous, row) => !continuesRow(line, previous, row, pitch, capitalises, band[band.indexOf(line) + 1]),
    );
  });
}

/** The usual distance from the last line of a row to the first of the next. */
function rowPitch(lines: readonly CutLine[]): number {
  const distances = lines.flatMap((line, index) => {
    const previous = lines[index - 1];
    return previous && line.parts[0] && filledCount(line) > 1 ? middleOf(line) - middleOf(previous) : [];
  });
  return median(distances);
}

function continuesRow(
  line: CutLine,
  previous: CutLine,
  row: readonly CutLine[],
  pitch: number,
  capitalises: boolean,
  next?: CutLine,
): boolean {
  const above = line.parts.map((_, column) => row.findLast(({ parts }) => parts[column])?.parts[column]);
  const stacksFigures = line.parts.some(
    (part, column) => part && above[column] && isFigure(part.text) && isFigure(above[column].text),
  );
  if (stacksFigures) return false;
  // Cells of different heights, each centred in the row, interleave their lines.
  if (overlapDown(line, previous) > heightOf(line) * 0.15) return true;
  const distance = middleOf(line) - middleOf(previous);
  if (distance > Math.max(heightOf(line), heightOf(previous)) * LOOSEST_WRAP) return false;
  const [label, labelAbove] = [line.parts[0], above[0]];
  if (label && labelAbove && label.bold !== labelAbove.bold && filledCount(line) + filledCount(previous) > 2)
    return false;
  if (distance < pitch * WRAPPED_PITCH) return true;
  if (!label) return line.parts.every((part, column) => !part || (above[column] && !isFigure(part.text)));
  if (!labelAbove) return false;
  const hasOneFullLine = filledCount(line) === 1 || row.every((other) => filledCount(other) === 1);
  const readsOn = (capitalises && /^[\p{Ll}(]/u.test(label.text)) || OPEN_ENDING.test(labelAbove.text);
  if (readsOn) return hasOneFullLine || line.parts.every((part) => !part || startsInLowerCase(part.text));
  // A hanging indent, which the next line does not follow.
  const isIndented = label.left > labelAbove.left + 1 && label.left > (next?.parts[0]?.left ?? -Infinity) + 1;
  return filledCount(line) === 1 && isIndented && labelAbove.words.length > 1;
}
