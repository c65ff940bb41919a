// Cuts a page into zones of one column each, in reading order.
import {
  type Box,
  boxAround,
  centreOf,
  holdsCentre,
  median,
  middleOf,
  overlapAcross,
  overlapDown,
  shareOf,
  widthOf,
} from './geometry.js';
import { type Line, lineOf, type Phrase } from './lines.js';
import type { PdfTable } from './tables/table.js';

export interface Zone {
  readonly lines: readonly Line[];
  /** The ruled tables, which are found before the zones. */
  readonly tables: readonly PdfTable[];
}

const WORDS_OF_PROSE = 3;
const LETTERS_OF_PROSE = 18;
const LINES_OF_A_COLUMN = 4;
// In type sizes.
const LOOSEST_LEADING = 1.5;
const DEEPEST_INDENT = 3;
const MOST_CUTS = 24;
/** In points. */
const TALLEST_ROW = 200;

export function zonesOf(zone: Zone, level: readonly Box[], cuts = 0): Zone[] {
  const gutter = cuts < MOST_CUTS ? findGutter(zone, level) : undefined;
  if (!gutter) return zone.lines.length + zone.tables.length > 0 ? [zone] : [];
  return partsAround(zone, gutter).flatMap((part) => zonesOf(part, level, cuts + 1));
}

/** What is above a gutter, to its left, to its right, and under it. */
export function partsAround({ lines, tables }: Zone, gutter: Box): Zone[] {
  const sideOf = (box: Box): number =>
    middleOf(box) < gutter.top ? 0 : middleOf(box) > gutter.bottom ? 3 : centreOf(box) < gutter.left ? 1 : 2;
  return [0, 1, 2, 3].map((side) => ({
    lines: lines.flatMap((line) => {
      const phrases = line.phrases.filter((phrase) => sideOf(phrase) === side);
      return phrases.length === line.phrases.length ? line : phrases.length > 0 ? lineOf(phrases) : [];
    }),
    tables: tables.filter((table) => sideOf(table) === side),
  }));
}

/** The blank strip beside the longest run of prose that has other text running along it. */
function findGutter({ lines, tables }: Zone, level: readonly Box[]): Box | undefined {
  const phrases = lines.flatMap((line) => line.phrases);
  for (const run of proseRuns(phrases).sort((a, b) => b.length - a.length)) {
    const prose = boxAround(run);
    const beside = phrases.filter(
      (phrase) => overlapDown(phrase, prose) > 0 && overlapAcross(phrase, prose) < 0 && phrase.text.length > 2,
    );
    for (const x of [prose.right + 1, prose.left - 1]) {
      const isOnSide = (box: Box): boolean => (x > prose.left ? box.left > x : box.right < x);
      const neighbours = beside.filter(isOnSide);
      const lineCount = new Set(neighbours.map((phrase) => Math.round(phrase.bottom / phrase.size))).size;
      const runsAlong =
        lineCount >= Math.min(run.length * 0.7, LINES_OF_A_COLUMN * 1.5) ||
        tables.some((table) => isOnSide(table) && overlapDown(table, prose) > 0);
      const middle =
        x > prose.left
          ? (prose.right + Math.min(prose.right + 12, boxAround(neighbours).left)) / 2
          : (prose.left + Math.max(prose.left - 12, boxAround(neighbours).right)) / 2;
      const gutter = runsAlong ? stripAt(middle, prose, lines, [...phrases, ...tables, ...level]) : undefined;
      if (gutter && !isTableColumn(gutter, level)) return gutter;
    }
  }
  return undefined;
}

/** Lines of words, one under the other, that fill their measure and read on from each other. */
function proseRuns(phrases: readonly Phrase[]): Phrase[][] {
  const runs: Phrase[][] = [];
  let open: Phrase[][] = [];
  for (const phrase of phrases) {
    if (phrase.text.length < LETTERS_OF_PROSE || phrase.words.length < WORDS_OF_PROSE) continue;
    open = open.filter((run) => phrase.top - run.at(-1)!.bottom < phrase.size * LOOSEST_LEADING);
    const run = open.find((other) => {
      const last = other.at(-1)!;
      return (
        Math.abs(last.left - phrase.left) < phrase.size * DEEPEST_INDENT &&
        widthOf(phrase) < widthOf(other[0]!) * 1.4 &&
        widthOf(last) > widthOf(other[0]!) * 0.6
      );
    });
    if (run) run.push(phrase);
    else open.push(runs[runs.push([phrase]) - 1]!);
  }
  return runs.filter((run) => {
    const isFull = median(run.map(widthOf)) > widthOf(boxAround(run)) * 0.8;
    return (
      run.length >= LINES_OF_A_COLUMN && isFull && shareOf(run, ({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)) >= 0.3
    );
  });
}

/** Stretches a strip up and down until something crosses it, or the rows of a wide table begin. */
function stripAt(x: number, prose: Box, lines: readonly Line[], boxes: readonly Box[]): Box | undefined {
  const isWideRow = ({ phrases }: Line): boolean =>
    phrases.filter((phrase) => phrase.right < x).length > 1 &&
    phrases.filter((phrase) => phrase.left > x).length > 1 &&
    phrases.every((phrase) => overlapAcross(phrase, prose) < widthOf(prose) * 0.7);
  const obstacles = [...boxes.filter((box) => box.left < x && box.right > x), ...lines.filter(isWideRow)];
  const middle = middleOf(prose);
  const top = Math.max(-Infinity, ...obstacles.filter((box) => middleOf(box) < middle).map((box) => box.bottom));
  const bottom = Math.min(Infinity, ...obstacles.filter((box) => middleOf(box) >= middle).map((box) => box.top));
  const strip = { left: x, top, right: x, bottom };
  const isClear = overlapDown(strip, prose) > (prose.bottom - prose.top) * 0.7;
  const hasBothSides = [-1, 1].every((side) =>
    boxes.some(
      (box) =>
        widthOf(box) > 0 &&
        box.bottom > box.top &&
        holdsCentre({ ...strip, left: -Infinity, right: Infinity }, box) &&
        Math.sign(centreOf(box) - x) === side,
    ),
  );
  return isClear && hasBothSides ? strip : undefined;
}

/** Long texts in neighbouring cells look like page columns, but lie between two of several rules of one length. */
function isTableColumn(gutter: Box, level: readonly Box[]): boolean {
  const [above, below] = [gutter.top, gutter.bottom].map((y) =>
    level.find((rule) => rule.top === y && rule.left < gutter.left && rule.right > gutter.left),
  );
  const isLike = (rule: Box): boolean =>
    !!above && Math.abs(rule.left - above.left) + Math.abs(rule.right - above.right) < 2;
  return !!below && isLike(below) && level.filter(isLike).length > 2 && gutter.bottom - gutter.top < TALLEST_ROW;
}
