// The cells that a network of rules encloses.
import type { Word } from '../content/words.js';
import { type Box, centreOf, middleOf, runsOf } from '../geometry.js';
import { boxOfRules, type Rules, SLACK } from '../rules.js';
import { range, type Span } from './table.js';

/** Two rules closer than this, in points, are one double rule. */
const NARROWEST_CELL = 4.5;

/** A grid of places, with the words in each and the borders between them. */
export class Lattice {
  /** The borders of the columns and of the rows, in ascending order. */
  readonly xs: number[];
  readonly ys: number[];
  private readonly uprightAt: Box[][];
  private readonly levelAt: Box[][];
  private readonly words: Word[][][];

  constructor(rules: Rules, words: readonly Word[]) {
    const { left, top, right, bottom } = boxOfRules(rules);
    this.xs = borders([left, right, ...rules.upright.map((rule) => rule.left)]);
    this.ys = borders([top, bottom, ...rules.level.map((rule) => rule.top)]);
    this.uprightAt = this.xs.map((x) => rules.upright.filter((rule) => Math.abs(rule.left - x) <= NARROWEST_CELL));
    this.levelAt = this.ys.map((y) => rules.level.filter((rule) => Math.abs(rule.top - y) <= NARROWEST_CELL));
    this.words = this.ys.map(() => []);
    for (const word of words)
      (this.words[placeOf(this.ys, middleOf(word))]![placeOf(this.xs, centreOf(word))] ??= []).push(word);
  }

  get rowCount(): number {
    return this.ys.length - 1;
  }

  get columnCount(): number {
    return this.xs.length - 1;
  }

  wordsIn({ row, rowEnd, column, columnEnd }: Span): Word[] {
    const found: Word[] = [];
    for (let y = row; y < rowEnd; y++)
      for (let x = column; x < columnEnd; x++) for (const word of this.words[y]?.[x] ?? []) found.push(word);
    return found;
  }

  boxOf({ row, rowEnd, column, columnEnd }: Span): Box {
    return { left: this.xs[column]!, top: this.ys[row]!, right: this.xs[columnEnd]!, bottom: this.ys[rowEnd]! };
  }

  /** The rectangles that the rules leave open, in reading order. */
  spans(): Span[] {
    const spans: Span[] = [];
    const freeFrom = this.xs.map(() => 0);
    for (let row = 0; row < this.rowCount; row++) {
      for (let column = 0; column < this.columnCount; column++) {
        if (freeFrom[column]! > row) continue;
        let columnEnd = column + 1;
        while (columnEnd < this.columnCount && freeFrom[columnEnd]! <= row && !this.hasLeftBorder(row, columnEnd))
          columnEnd++;
        const columns = range(column, columnEnd);
        const isOpen = (y: number): boolean =>
          columns.every((x) => !this.hasTopBorder(y, x) && (x === column || !this.hasLeftBorder(y, x)));
        let rowEnd = row + 1;
        while (rowEnd < this.rowCount && isOpen(rowEnd)) rowEnd++;
        freeFrom.fill(rowEnd, column, columnEnd);
        spans.push({ row, rowEnd, column, columnEnd });
      }
    }
    return spans;
  }

  private hasTopBorder(row: number, column: number): boolean {
    const x = (this.xs[column]! + this.xs[column + 1]!) / 2;
    return this.levelAt[row]!.some((rule) => rule.left <= x && rule.right >= x);
  }

  /** A border is also where a gap in the text continues a rule that is drawn only in other rows. */
  private hasLeftBorder(row: number, column: number): boolean {
    const [x, y] = [this.xs[column]!, (this.ys[row]! + this.ys[row + 1]!) / 2];
    if (this.uprightAt[column]!.some((rule) => rule.top <= y && rule.bottom >= y)) return true;
    const [before = [], after = []] = [this.words[row]![column - 1], this.words[row]![column]];
    const [first] = after;
    if (!first || before.length === 0) return false;
    const [end, start] = [Math.max(...before.map((word) => word.right)), Math.min(...after.map((word) => word.left))];
    return end < x + SLACK && start > x - SLACK && start - end > first.size;
  }
}

function borders(positions: number[]): number[] {
  const runs = runsOf(
    positions.sort((a, b) => a - b),
    (position, previous) => position - previous > NARROWEST_CELL,
  );
  return runs.map((run) => (run[0]! + run.at(-1)!) / 2);
}

function placeOf(borderList: readonly number[], position: number): number {
  let place = 0;
  while (place < borderList.length - 2 && position >= borderList[place + 1]!) place++;
  return place;
}
