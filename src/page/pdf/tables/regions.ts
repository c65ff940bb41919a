// Finds the runs of lines whose text stands in common columns. Each grows from its best pair of lines.
import { isFigure } from '../../../values/figure.js';
import { type Box, boxAround, heightOf, overlapAcross, widthOf } from '../geometry.js';
import { isCaption, type Line, type Phrase, textOfLine } from '../lines.js';
import { rulesAcross, rulesBetween } from '../rules.js';
import { cellPhrases, columnsOf, columnsUnder, spansColumns, withLine } from './columns.js';
import { type PdfTable, range } from './table.js';

/** From `start` up to but excluding `end`, among the lines that were searched. */
export interface TableArea {
  readonly start: number;
  readonly end: number;
  readonly table: PdfTable;
}

/** How a line stands to a table's columns. */
type Fit = 'row' | 'within a column' | 'across columns' | 'foreign';

// Gaps are in line heights.
const WIDEST_ROW_GAP = 3.2;
/** Rows may stand this far apart if they do so evenly. */
const WIDEST_EVEN_GAP = 7;
const WIDEST_WRAP_GAP = 0.6;
const WIDEST_HEADER_GAP = 1.3;
const WIDEST_DOUBLE_RULE = 1.5;
const FARTHEST_ASIDE = 4;

const MOST_LINES_BETWEEN_ROWS = 12;
const MOST_SPANNING_LINES_BETWEEN_ROWS = 2;
const WORDS_OF_A_SENTENCE = 8;
/** As a share of the table's width. */
const SENTENCE_WIDTH = 0.6;
const SMALLER_TYPE = 0.95;
const GREATEST_SIZE_RATIO = 1.35;
const LIST_MARKER =
  /^(?:[^\p{L}\p{N}]{1,3}|\(?(?:[a-z]|[ivx]{1,4})[.)]|\(?\d{1,2}[.)]|\(?[⁰¹²³⁴-⁹]+\)?|[a-z]|\d+(?:\.\d+){2,}\.?)$/u;

/** Whether the line has several cells, as opposed to one text with or without a list's marker. */
function isSpaced({ phrases }: Line): boolean {
  if (phrases.length !== 2) return phrases.length > 2;
  return !LIST_MARKER.test(phrases[0]!.text) || isFigure(phrases[1]!.text);
}

/** Whether a line is a row of bold names under a plain row. */
function opensAnother(line: Line, above: Line): boolean {
  const isNames = line.phrases.every(({ bold, text }) => bold && !isFigure(text));
  return isNames && isSpaced(line) && isSpaced(above) && !above.phrases.some(({ bold }) => bold);
}

/** The regions that `read` makes a table of, from the top of the page. */
export function findRegions(
  lines: readonly Line[],
  rules: readonly Box[],
  read: (region: readonly Line[]) => PdfTable | undefined,
): TableArea[] {
  const regions: TableArea[] = [];
  const taken = new Set<number>();
  const tried = new Set<number>();
  for (const { first, second } of seedsOf(lines)) {
    if (tried.has(first) || taken.has(second)) continue;
    const growth = new Growth(lines, rules, taken, columnsOf([lines[first]!, lines[second]!]), lines[first]!.size);
    const end = growth.extend(first, 1) + 1;
    if (end <= second) continue;
    const start = growth.extend(first, -1);
    const table = read(lines.slice(start, end));
    if (table) regions.push({ start, end, table });
    for (const index of range(start, end)) {
      tried.add(index);
      if (table) taken.add(index);
    }
  }
  return regions.sort((a, b) => a.start - b.start);
}

/** Pairs of lines that agree in two cells or more, the best first. */
function seedsOf(lines: readonly Line[]): { first: number; second: number }[] {
  const spaced = lines.flatMap((line, index) => (isSpaced(line) && !isCaption(textOfLine(line)) ? index : []));
  const pairs = spaced.slice(1).map((second, index) => {
    const first = spaced[index]!;
    return { first, second, strength: agreement(lines[first]!, lines[second]!) };
  });
  return pairs.filter(({ strength }) => strength >= 2).sort((a, b) => b.strength - a.strength);
}

/** How many phrases of one line have exactly one of the other under them. Pairs of figures count a little more. */
function agreement(upper: Line, lower: Line): number {
  let strength = 0;
  for (const phrase of upper.phrases) {
    const under = lower.phrases.filter((other) => overlapAcross(phrase, other) > 0);
    if (under.length > 1 || (under[0] && spansColumns(under[0], upper.phrases))) return 0;
    if (under[0]) strength += isFigure(phrase.text) && isFigure(under[0].text) ? 1.25 : 1;
  }
  return strength;
}

class Growth {
  constructor(
    private readonly lines: readonly Line[],
    private readonly rules: readonly Box[],
    private readonly taken: ReadonlySet<number>,
    private columns: Box[],
    private readonly size: number,
  ) {}

  /** The farthest line, downwards or upwards from `from`, that belongs to the table. */
  extend(from: number, step: 1 | -1): number {
    let edge = from;
    let spanning = 0;
    for (let index = from + step; Math.abs(index - edge) <= MOST_LINES_BETWEEN_ROWS; index += step) {
      const [line, neighbour] = [this.lines[index], this.lines[index - step]!];
      if (!line || this.taken.has(index)) break;
      const [upper, lower] = step > 0 ? [neighbour, line] : [line, neighbour];
      const gap = (lower.top - upper.bottom) / this.size;
      const fit = gap > WIDEST_ROW_GAP && !this.isEvenlySpaced(upper) ? 'foreign' : this.fitOf(line, step);
      if (fit === 'across columns') spanning++;
      // Upwards lies the header, which may have a line more.
      const mostSpanning = MOST_SPANNING_LINES_BETWEEN_ROWS + (step < 0 ? 1 : 0);
      if (fit === 'foreign' || spanning > mostSpanning || this.passesTwoBorders(upper, lower)) break;
      if (gap > WIDEST_HEADER_GAP && opensAnother(lower, upper)) break;
      if (fit === 'row') {
        this.columns = withLine(this.columns, line);
        [edge, spanning] = [index, 0];
      } else if (
        edge === index - step &&
        this.borders(upper, lower).length === 0 &&
        this.clings(line, fit, gap, step, this.lines.slice(from, index))
      ) {
        edge = index;
      }
    }
    return edge;
  }

  /** Whether the gap under a line is one of two alike, among three lines of the same number of cells. */
  private isEvenlySpaced(upper: Line): boolean {
    const at = this.lines.indexOf(upper);
    return [at - 1, at].some((start) => {
      const [a, b, c] = [this.lines[start], this.lines[start + 1], this.lines[start + 2]];
      if (!a || !b || !c || [a, b, c].some(({ phrases }) => phrases.length !== this.columns.length)) return false;
      const [above, below] = [b.top - a.bottom, c.top - b.bottom];
      return Math.abs(above - below) < this.size / 4 && above < this.size * WIDEST_EVEN_GAP;
    });
  }

  /** Whether a line that is no row belongs to the table even if no row lies beyond it. */
  private clings(line: Line, fit: Fit, gap: number, step: 1 | -1, above: readonly Line[]): boolean {
    const isWithin = fit === 'within a column';
    // Under a table, a label such as `Source:` opens a note, and so does type smaller than any in the rows.
    const isNote = above.every(({ size }) => line.size <= size * SMALLER_TYPE) || line.phrases[0]!.text.includes(':');
    if (step > 0) return isWithin && gap < WIDEST_WRAP_GAP && !isNote;
    const mayBeTitle = columnsUnder(line, this.columns)[0] === 0;
    return mayBeTitle ? isWithin && gap < WIDEST_WRAP_GAP / 2 : gap < WIDEST_HEADER_GAP;
  }

  private borders(upper: Line, lower: Line): Box[] {
    return rulesAcross(rulesBetween(this.rules, upper, lower), boxAround(this.columns));
  }

  /** The bottom of one table and the top of the next. */
  private passesTwoBorders(upper: Line, lower: Line): boolean {
    return heightOf(boxAround(this.borders(upper, lower))) > this.size * WIDEST_DOUBLE_RULE;
  }

  private fitOf(line: Line, step: 1 | -1): Fit {
    const { columns } = this;
    const table = boxAround(columns);
    if (line.size > this.size * GREATEST_SIZE_RATIO || isCaption(textOfLine(line))) return 'foreign';
    const phrases = cellPhrases(line, columns);
    const spanning = phrases.filter((phrase) => spansColumns(phrase, columns));
    const isSentence = (phrase: Phrase): boolean =>
      phrase.words.length >= WORDS_OF_A_SENTENCE && widthOf(phrase) > widthOf(table) * SENTENCE_WIDTH;
    if (spanning.some(isSentence) || overlapAcross(line, table) < -this.size * FARTHEST_ASIDE) return 'foreign';
    const used = new Set(phrases.map((phrase) => columnsUnder(phrase, columns)[0]));
    if (!isSpaced(line) || (used.size < 2 && overlapAcross(phrases[0]!, table) > 0))
      return spanning.length > 0 ? 'across columns' : 'within a column';
    // Names span columns in a header. In the body, only a label does, as in a row of totals.
    const [label] = phrases;
    if (step < 0) return spanning[0] === label && label!.left < columns[0]!.right ? 'across columns' : 'row';
    return spanning.length * 2 <= phrases.length ? 'row' : 'across columns';
  }
}
