// The stacked header of a table whose cells are not drawn.
import type { Word } from '../content/words.js';
import { type Box, boxAround, centreOf, heightOf, overlapAcross, widthOf } from '../geometry.js';
import type { Line, Phrase } from '../lines.js';
import { passesOver, rulesBetween } from '../rules.js';
import { columnsUnder, cutAtGutters, linesUp } from './columns.js';
import { type CutLine, filledCount } from './rows.js';
import { type Cell, cellOf, hasValues, range } from './table.js';

const MOST_HEADER_LINES = 9;

/** A column name, or the name of a group of columns. */
interface Name {
  readonly words: Word[];
  readonly first: number;
  readonly last: number;
  /** How many names stand above it. */
  readonly level: number;
}

/** How many lines the header has. `rules` are those that cross the whole table. */
export function headerLength(lines: readonly CutLine[], rules: readonly Box[]): number {
  const textsOf = ({ parts }: CutLine): string[] => parts.map((part) => part?.text ?? '');
  const isBold = ({ parts }: CutLine): boolean => parts.every((part) => !part || part.bold);
  const isRuledAbove = (index: number): boolean => rulesBetween(rules, lines[index - 1]!, lines[index]!).length > 0;
  const candidates = range(1, Math.min(lines.length, MOST_HEADER_LINES + 1));
  const firstData = lines.findIndex((line) => line.parts[0] && hasValues(textsOf(line)));
  const ruled = candidates.filter(isRuledAbove);
  const lastRuleBeforeData = ruled.findLast((index) => index <= firstData && filledCount(lines[index - 1]!) > 1);
  const isRuledByRow = ruled.length > candidates.length * 0.7;
  if (lastRuleBeforeData && !isRuledByRow) return lastRuleBeforeData;
  // Figures can name columns too, and then a rule or bold type tells.
  if (ruled[0] && ruled[0] * 2 <= lines.length && (firstData !== 0 || !isRuledByRow))
    return lines[ruled[0]]!.parts[0] ? ruled[0] : (lastRuleBeforeData ?? ruled[0]);
  const firstPlain = lines.findIndex((line) => !isBold(line));
  let length =
    firstPlain > 0 && firstPlain <= MOST_HEADER_LINES && (firstData <= 0 || firstPlain < firstData)
      ? firstPlain
      : firstData;
  if (length < 0 || length > MOST_HEADER_LINES) return lines[0]!.parts.length > 2 ? 1 : 0;
  // Rows of text may come before the first figures: the header ends with its last line that names the first column.
  const labelled = range(0, length).filter((index) => lines[index]!.parts[0] && filledCount(lines[index]!) > 1);
  const gapAbove = (index: number): number => (lines[index]!.top - lines[index - 1]!.bottom) / heightOf(lines[index]!);
  length = labelled.slice(1).find((index) => gapAbove(index) > 0.4) ?? length;
  while (
    length > 0 &&
    lines[length - 1]!.parts[0] &&
    filledCount(lines[length - 1]!) === 1 &&
    (length === 1 || gapAbove(length - 1) >= gapAbove(length) * 0.7)
  )
    length--;
  return length;
}

/** The cells of the header, and how many rows they take. `next` is the line under it. */
export function headerCells(
  lines: readonly Line[],
  next: Box,
  columns: readonly Box[],
  rules: readonly Box[],
): { cells: Cell[]; rowCount: number } {
  const names: Name[] = [];
  /** For each column, the lowest name so far. */
  const lowest: (Name | undefined)[] = columns.map(() => undefined);
  lines.forEach((line, index) => {
    const under = rulesBetween(rules, line, lines[index + 1] ?? next);
    const isLast = index === lines.length - 1;
    for (const { words, first, last } of namesInLine(line, columns, isLast ? [] : under, isLast)) {
      const above = lowest[first];
      const box = boxAround(words);
      const isParted = (name: Name): boolean =>
        rulesBetween(rules, boxAround(name.words), box).some((rule) => passesOver(rule, box));
      // A wrapped group name may have a last line that is narrower than its columns.
      const wraps =
        above &&
        above.last >= last &&
        ((above.first === first && above.last === last) ||
          (!isLast && Math.abs(centreOf(boxAround(above.words)) - centreOf(box)) < 2));
      if (wraps && !isParted(above)) {
        above.words.push(...words);
        continue;
      }
      const level = Math.max(...lowest.slice(first, last + 1).map((name) => (name?.level ?? -1) + 1));
      names.push({ words, first, last, level });
      lowest.fill(names.at(-1), first, last + 1);
    }
  });
  return placed(names, columns, boxAround(lines));
}

function namesInLine(
  line: Line,
  columns: readonly Box[],
  underlines: readonly Box[],
  isLast: boolean,
): Omit<Name, 'level'>[] {
  const underlineOf = (phrase: Phrase): Box | undefined =>
    underlines.find((rule) => passesOver(rule, phrase) && widthOf(rule) < widthOf(boxAround(columns)) * 0.98);
  const phrases = line.phrases.flatMap((phrase) => {
    const pieces = cutAtGutters(phrase, columns);
    return pieces && (isLast || (!underlineOf(phrase) && linesUp(pieces, columns))) ? pieces : phrase;
  });
  const ranges = phrases.map((phrase) => columnsUnder(phrase, columns));
  const names: Omit<Name, 'level'>[] = [];
  phrases.forEach((phrase, index) => {
    const underline = underlineOf(phrase);
    const before = names.at(-1);
    let [first, last] = ranges[index]!;
    const isAlone = underline && phrases.every((other) => other === phrase || !passesOver(underline, other));
    const isGroup =
      !isLast &&
      (last > first || !linesUp([phrase], columns)) &&
      (underline || last > first || overlapAcross(phrase, columns[first]!) <= 0);
    const covered = range(0, columns.length).filter((column) => underline && passesOver(underline, columns[column]!));
    if (isAlone && covered.length > 0) [first, last] = [covered[0]!, covered.at(-1)!];
    else if (isGroup)
      [first, last] = centredRange(
        phrase,
        columns,
        Math.max(before ? before.last + 1 : 0, covered[0] ?? Math.min(first, 1)),
        (ranges[index + 1]?.[0] ?? columns.length) - 1,
      );
    first = Math.max(first, before ? before.last + 1 : 0);
    if (before && first > last) before.words.push(...phrase.words);
    else names.push({ words: [...phrase.words], first, last });
  });
  return names;
}

/** The widest range of the free columns over which the phrase stands centred. */
function centredRange(phrase: Phrase, columns: readonly Box[], least: number, most: number): [number, number] {
  const [first, last] = columnsUnder(phrase, columns);
  let best: [number, number] = [first, last];
  for (let start = first; start >= least; start--) {
    for (let end = last; end <= most; end++) {
      const offset = Math.abs((columns[start]!.left + columns[end]!.right) / 2 - centreOf(phrase));
      if (offset < phrase.size * 1.2 && end - start > best[1] - best[0]) best = [start, end];
    }
  }
  return best;
}

/** A name with none under it reaches down to the body. Places without a name get empty cells. */
function placed(
  names: readonly Name[],
  columns: readonly Box[],
  { top, bottom }: Box,
): { cells: Cell[]; rowCount: number } {
  const rowCount = Math.max(0, ...names.map(({ level }) => level + 1));
  const covered = new Set<number>();
  const cells = names.map((name) => {
    const below = names.filter(
      (other) => other.level > name.level && other.first <= name.last && other.last >= name.first,
    );
    const span = {
      row: name.level,
      rowEnd: Math.min(rowCount, ...below.map(({ level }) => level)),
      column: name.first,
      columnEnd: name.last + 1,
    };
    for (const row of range(span.row, span.rowEnd))
      for (const column of range(name.first, name.last + 1)) covered.add(row * columns.length + column);
    return cellOf(span, name.words, columns[name.first]!);
  });
  for (const place of range(0, rowCount * columns.length).filter((other) => !covered.has(other))) {
    const [row, column] = [Math.floor(place / columns.length), place % columns.length];
    cells.push(
      cellOf({ row, rowEnd: row + 1, column, columnEnd: column + 1 }, [], { ...columns[column]!, top, bottom }),
    );
  }
  return { cells, rowCount };
}
