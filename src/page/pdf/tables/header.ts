// The stacked header of a table whose cells are not drawn.
import type { Word } from '../content/words.js';
import { type Box, boxAround, centreOf, overlapAcross, widthOf } from '../geometry.js';
import type { Line, Phrase } from '../lines.js';
import { passesOver, rulesBetween } from '../rules.js';
import { columnsUnder, cutAtGutters, linesUp } from './columns.js';

import { type Cell, cellOf, range } from './table.js';

export interface Header {
  readonly cells: Cell[];
  readonly rowCount: number;
}

/** A column name, or the name of a group of columns. */
interface Name {
  readonly words: Word[];
  readonly first: number;
  readonly last: number;
  /** How many names stand above it. */
  readonly level: number;
}

/** The cells of the header, and how many rows they take. `next` is the line under it. */
export function headerCells(lines: readonly Line[], next: Box, columns: readonly Box[], rules: readonly Box[]): Header {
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
function placed(names: readonly Name[], columns: readonly Box[], { top, bottom }: Box): Header {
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
