// The stacked header of a table whose cells are not drawn.
import type { Word } from '../content/words.js';
import { type Box, boxAround, centreOf, overlapAcross, widthOf } from '../geometry.js';
import type { Line, Phrase } from '../lines.js';
import { passesOver, rulesBetween } from '../rules.js';
import { columnsUnder, cutAtGutters, linesUp } from './columns.js';
import { type Cell, cellOf, placeAt, range } from './table.js';

export interface Header {
  readonly cells: Cell[];
  readonly rowCount: number;
}

/** A column name, or the name of a group of columns, or one line of either. */
interface Label {
  readonly words: Word[];
  readonly first: number;
  readonly last: number;
}

interface Name extends Label {
  /** How many names stand above it. */
  readonly level: number;
}

type Range = [first: number, last: number];

/** In points: centres this close are one above the other. */
const SAME_CENTRE = 2;
/** In type sizes: how far a group's name may stand from the centre of its columns. */
const FARTHEST_OFF_CENTRE = 1.2;
const WIDEST_SPACE = 0.4;
/** A rule that covers more of the table's width underlines no single group. */
const WIDEST_UNDERLINE = 0.98;

/** The cells of the header, and how many rows they take. */
export function headerCells(lines: readonly Line[], columns: readonly Box[], rules: readonly Box[]): Header {
  const names: Name[] = [];
  /** For each column, the lowest name so far. */
  const lowest: (Name | undefined)[] = columns.map(() => undefined);
  const shortRules = rules.filter((rule) => widthOf(rule) < widthOf(boxAround(columns)) * WIDEST_UNDERLINE);
  lines.forEach((line, index) => {
    const isLast = index === lines.length - 1;
    const underlines = isLast ? [] : rulesBetween(shortRules, line, lines[index + 1]!);
    for (const label of labelsInLine(line, columns, underlines, isLast)) {
      const above = lowest[label.first];
      if (above && carriesOn(label, above, rules, isLast)) {
        above.words.push(...label.words);
        continue;
      }
      const level = Math.max(...lowest.slice(label.first, label.last + 1).map((name) => (name?.level ?? -1) + 1));
      names.push({ ...label, level });
      lowest.fill(names.at(-1), label.first, label.last + 1);
    }
  });
  return placed(names, columns, boxAround(lines));
}

/** Whether a label is the next line of the name above it. That of a group may be narrower than its columns. */
function carriesOn(label: Label, above: Name, rules: readonly Box[], isLast: boolean): boolean {
  const [upper, lower] = [boxAround(above.words), boxAround(label.words)];
  if (above.last < label.last || rulesBetween(rules, upper, lower).some((rule) => passesOver(rule, lower)))
    return false;
  if (above.first === label.first && above.last === label.last) return true;
  return !isLast && Math.abs(centreOf(upper) - centreOf(lower)) < SAME_CENTRE;
}

/** The last line names single columns. In the others, an underline or centring shows the columns of a group. */
function labelsInLine(line: Line, columns: readonly Box[], underlines: readonly Box[], isLast: boolean): Label[] {
  const underlineOf = (phrase: Phrase): Box | undefined => underlines.find((rule) => passesOver(rule, phrase));
  const phrases = line.phrases.flatMap((phrase) => {
    const pieces = cutAtGutters(phrase, columns);
    return pieces && (isLast || (!underlineOf(phrase) && linesUp(pieces, columns) && !readOn(pieces)))
      ? pieces
      : phrase;
  });
  const rangeOf = (phrase: Phrase, firstFree: number, next: Phrase | undefined): Range => {
    const [first, last] = columnsUnder(phrase, columns);
    const underline = underlineOf(phrase);
    const underlined = columns.flatMap((column, index) => (underline && passesOver(underline, column) ? index : []));
    const hasOwnUnderline = phrases.filter((other) => underlineOf(other) === underline).length === 1;
    if (underlined.length > 0 && hasOwnUnderline) return [underlined[0]!, underlined.at(-1)!];
    const standsBetween = !linesUp([phrase], columns) && (underline || overlapAcross(phrase, columns[first]!) <= 0);
    if (isLast || (first === last && !standsBetween)) return [first, last];
    const least = Math.max(firstFree, underlined[0] ?? Math.min(first, 1));
    return centredRange(phrase, columns, least, (next ? columnsUnder(next, columns)[0] : columns.length) - 1);
  };

  const labels: Label[] = [];
  phrases.forEach((phrase, index) => {
    const before = labels.at(-1);
    const firstFree = before ? before.last + 1 : 0;
    const [first, last] = rangeOf(phrase, firstFree, phrases[index + 1]);
    if (before && last < firstFree) before.words.push(...phrase.words);
    else labels.push({ words: [...phrase.words], first: Math.max(first, firstFree), last });
  });
  return labels;
}

/** Whether pieces that happen to stand over a column each are the words of one name. */
function readOn(pieces: readonly Phrase[]): boolean {
  const followsOn = (piece: Phrase, before: Phrase): boolean =>
    piece.words[0]!.spacesBefore === 1 && piece.left - before.right < piece.size * WIDEST_SPACE;
  return pieces.slice(1).every((piece, index) => followsOn(piece, pieces[index]!));
}

/** The widest range of the free columns over which the phrase stands centred. */
function centredRange(phrase: Phrase, columns: readonly Box[], least: number, most: number): Range {
  const [first, last] = columnsUnder(phrase, columns);
  let best: Range = [first, last];
  for (let start = first; start >= least; start--) {
    for (let end = last; end <= most; end++) {
      const offset = Math.abs((columns[start]!.left + columns[end]!.right) / 2 - centreOf(phrase));
      if (offset < phrase.size * FARTHEST_OFF_CENTRE && end - start > best[1] - best[0]) best = [start, end];
    }
  }
  return best;
}

/** A name with none under it reaches down to the body. Places without a name get empty cells. */
function placed(names: readonly Name[], columns: readonly Box[], { top, bottom }: Box): Header {
  const rowCount = Math.max(0, ...names.map(({ level }) => level + 1));
  const cells = names.map(({ words, first, last, level }) => {
    const below = names.filter((other) => other.level > level && other.first <= last && other.last >= first);
    const rowEnd = Math.min(rowCount, ...below.map((other) => other.level));
    return cellOf({ row: level, rowEnd, column: first, columnEnd: last + 1 }, words, columns[first]!);
  });
  for (const row of range(0, rowCount)) {
    const inRow = cells.filter((cell) => cell.row <= row && row < cell.rowEnd);
    columns.forEach(({ left, right }, column) => {
      if (inRow.some((cell) => cell.column <= column && column < cell.columnEnd)) return;
      cells.push(cellOf(placeAt(row, column), [], { left, top, right, bottom }));
    });
  }
  return { cells, rowCount };
}
