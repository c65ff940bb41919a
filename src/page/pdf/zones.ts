// Cuts a page into zones of one column each, in reading order.
import { gutterUnderCaptions } from './captioned.js';
import {
  type Box,
  boxAround,
  centreOf,
  heightOf,
  middleOf,
  overlapAcross,
  overlapDown,
  runsOf,
  widthOf,
} from './geometry.js';
import { type Line, lineOf, orderOf, type Phrase } from './lines.js';
import { proseRuns } from './prose.js';
import { passesOver, SLACK } from './rules.js';
import type { PdfTable } from './tables/table.js';

export interface Zone {
  readonly lines: readonly Line[];
  /** The ruled tables, which are found before the zones. */
  readonly tables: readonly PdfTable[];
}

const SIDES = ['above', 'left', 'right', 'under'] as const;
const MOST_CUTS = 24;
const LINES_BESIDE_A_COLUMN = 6;
const FEWEST_ROWS = 3;
/** In letters. Bullets and line numbers make no column. */
const LONGEST_MARKER = 2;
/** The share that counts as most of a length. */
const MOST_OF = 0.7;
// In points.
const USUAL_GUTTER = 12;
const TALLEST_ROW = 200;

export function zonesOf(zone: Zone, level: readonly Box[], cuts = 0): Zone[] {
  const gutter =
    cuts < MOST_CUTS
      ? (findGutter(zone, level) ?? gutterUnderCaptions(zone.lines, [...zone.tables, ...level]))
      : undefined;
  if (!gutter) return zone.lines.length + zone.tables.length > 0 ? [zone] : [];
  return partsAround(zone, gutter).flatMap((part) => zonesOf(part, level, cuts + 1));
}

/** What is above a gutter, to its left, to its right, and under it. */
export function partsAround({ lines, tables }: Zone, gutter: Box): Zone[] {
  return SIDES.map((side) => {
    const isOnSide = (box: Box): boolean => sideOf(box, gutter) === side;
    return { lines: lines.flatMap((line) => partOfLine(line, isOnSide)), tables: tables.filter(isOnSide) };
  });
}

function partOfLine(line: Line, isKept: (phrase: Phrase) => boolean): Line | [] {
  const phrases = line.phrases.filter(isKept);
  if (phrases.length === 0) return [];
  return phrases.length === line.phrases.length ? line : lineOf(phrases);
}

function sideOf(box: Box, gutter: Box): (typeof SIDES)[number] {
  if (middleOf(box) < gutter.top) return 'above';
  if (middleOf(box) > gutter.bottom) return 'under';
  return centreOf(box) < gutter.left ? 'left' : 'right';
}

/** The blank strip beside the longest run of prose that has other text running along it. */
function findGutter(zone: Zone, level: readonly Box[]): Box | undefined {
  const phrases = zone.lines.flatMap((line) => line.phrases);
  for (const run of proseRuns(phrases).sort((a, b) => b.length - a.length)) {
    for (const side of ['right', 'left'] as const) {
      const x = gutterBeside(run, side, phrases, zone.tables);
      const gutter = x === undefined ? undefined : stripAt(x, boxAround(run), zone, level);
      if (gutter && !liesBetweenRules(gutter, level) && !isCrossedByRows(gutter, phrases)) return gutter;
    }
  }
  return undefined;
}

/** The middle of the gap on one side of a run of prose, if enough stands beyond it to make a column. */
function gutterBeside(
  run: readonly Phrase[],
  side: 'left' | 'right',
  phrases: readonly Phrase[],
  tables: readonly Box[],
): number | undefined {
  const prose = boxAround(run);
  const isBeside = (box: Box): boolean =>
    overlapDown(box, prose) > 0 && (side === 'right' ? box.left > prose.right + 1 : box.right < prose.left - 1);
  const neighbours = phrases.filter((phrase) => isBeside(phrase) && phrase.text.length > LONGEST_MARKER);
  const lineCount = new Set(neighbours.map((phrase) => Math.round(phrase.bottom / phrase.size))).size;
  if (lineCount < Math.min(run.length * MOST_OF, LINES_BESIDE_A_COLUMN) && !tables.some(isBeside)) return undefined;
  const halfGap =
    Math.min(USUAL_GUTTER, neighbours.length > 0 ? -overlapAcross(prose, boxAround(neighbours)) : Infinity) / 2;
  return side === 'right' ? prose.right + halfGap : prose.left - halfGap;
}

/** Stretches a strip up and down until something crosses it, or the rows of a wide table begin. */
function stripAt(x: number, prose: Box, { lines, tables }: Zone, level: readonly Box[]): Box | undefined {
  const isWideRow = ({ phrases }: Line): boolean =>
    phrases.filter(({ right }) => right < x).length > 1 &&
    phrases.filter(({ left }) => left > x).length > 1 &&
    phrases.every((phrase) => overlapAcross(phrase, prose) < widthOf(prose) * MOST_OF);
  const content = [...lines.flatMap((line) => line.phrases), ...tables];
  const crossing = [...content, ...level].filter(({ left, right }) => left < x && right > x);
  const obstacles = [...crossing, ...lines.filter(isWideRow)];
  const top = boxAround(obstacles.filter((box) => middleOf(box) < middleOf(prose))).bottom;
  const bottom = boxAround(obstacles.filter((box) => middleOf(box) >= middleOf(prose))).top;
  const strip = { left: x, top, right: x, bottom };
  const sides = new Set(content.map((box) => sideOf(box, strip)));
  return overlapDown(strip, prose) > heightOf(prose) * MOST_OF && sides.has('left') && sides.has('right')
    ? strip
    : undefined;
}

/** Long texts in neighbouring cells look like page columns, but lie between two of several rules of one length. */
function liesBetweenRules(gutter: Box, level: readonly Box[]): boolean {
  const ruleAt = (y: number): Box | undefined => level.find((rule) => rule.top === y && passesOver(rule, gutter));
  const [above, below] = [ruleAt(gutter.top), ruleAt(gutter.bottom)];
  if (!above || !below || heightOf(gutter) >= TALLEST_ROW) return false;
  const isLike = (rule: Box): boolean => Math.abs(rule.left - above.left) + Math.abs(rule.right - above.right) < SLACK;
  return isLike(below) && level.filter(isLike).length > 2;
}

/** A page column is drawn whole before the next. In a table, drawing comes back across the gutter for each row. */
function isCrossedByRows(gutter: Box, phrases: readonly Phrase[]): boolean {
  const along = phrases.filter((phrase) => overlapDown(phrase, gutter) > 0).sort((a, b) => orderOf(a) - orderOf(b));
  const visits = runsOf(along, (phrase, previous) => sideOf(phrase, gutter) !== sideOf(previous, gutter));
  const cells = visits.filter(([first]) => sideOf(first!, gutter) === 'right').map(boxAround);
  const descends = cells.every((cell, index) => index === 0 || cell.top > cells[index - 1]!.top);
  // A few programs draw whole lines across page columns, and so never stay on one side for a second line.
  return (
    cells.length >= FEWEST_ROWS && descends && visits.some((visit) => heightOf(boxAround(visit)) > visit[0]!.size * 3)
  );
}
