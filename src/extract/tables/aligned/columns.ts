// Cuts the lines of one table into columns.
import { isFigure } from '../../../values/figure.js';
import { inkedStretches, inkOf, overlapOf, phrasesOf, type Stretch, type TextLine, type Word } from './lines.js';

/** The share of rows that may overflow their cell without joining two columns. */
const OVERFLOW_SHARE = 0.02;
/** From this many rows on, words that line up behind a single space do not do so by chance. */
const ROWS_BEYOND_CHANCE = 8;

export function findColumns(header: readonly TextLine[], body: readonly TextLine[]): Stretch[] {
  const ink = inkOf(body);
  const dense = inkedStretches(ink, Math.floor(body.length * OVERFLOW_SHARE)).flatMap(cutter(body));
  const sparse = inkedStretches(ink, 0).filter((stretch) => !dense.some((other) => overlapOf(stretch, other) > 0));
  const names = header.at(-1)?.words ?? [];
  const isDrawn = body.every((line) => line.bars.length > 0);
  const columns: Stretch[] = [];
  for (const stretch of [...dense, ...sparse].sort((a, b) => a.start - b.start)) {
    const last = columns.at(-1);
    const isApart =
      !last ||
      (isDrawn
        ? body[0]?.bars.some((bar) => bar >= last.end && bar < stretch.start)
        : areApart(last, stretch, names, body));
    if (isApart) columns.push(stretch);
    else columns[columns.length - 1] = { start: last.start, end: stretch.end };
  }
  return [...columns, ...emptyColumns(header[0]?.words ?? [], columns)].sort((a, b) => a.start - b.start);
}

/** Cuts a stretch where no word runs across. Columns touch when a long value pushes its neighbour aside. */
function cutter(body: readonly TextLine[]): (stretch: Stretch) => Stretch[] {
  const crossed = new Set<number>();
  for (const { words } of body)
    for (const { start, end } of words) for (let x = start + 1; x < end; x++) crossed.add(x);
  return ({ start, end }) => {
    const cuts = [start];
    for (let x = start + 1; x <= end; x++) if (x === end || !crossed.has(x)) cuts.push(x);
    return cuts.slice(1).map((cut, index) => ({ start: cuts[index]!, end: cut }));
  };
}

function areApart(left: Stretch, right: Stretch, names: readonly Word[], body: readonly TextLine[]): boolean {
  if (right.start - left.end > 1) return true;
  const nameOver = (column: Stretch): Word | undefined => names.findLast((name) => overlapOf(name, column) > 0);
  const pairs = body.flatMap(({ words }) => {
    const index = words.findIndex((word) => word.end > right.start);
    const [before, after] = [words[index - 1], words[index]];
    return before && after && before.end > left.start && after.start < right.end ? [{ before, after }] : [];
  });
  const mostly = (test: (pair: { before: Word; after: Word }) => boolean): boolean =>
    pairs.filter(test).length * 2 > pairs.length;
  if (right.start === left.end) return mostly(({ before, after }) => isFigure(before.text) && isFigure(after.text));
  if (mostly(({ before, after }) => after.start - before.end > 1 || before.text.endsWith(':'))) return true;
  if (names.length > 0 && (!nameOver(left) || !nameOver(right) || nameOver(left) === nameOver(right))) {
    // One name over both parts, as over a date and its time. A rank before a name is a column all the same.
    return !nameOver(left) && mostly(({ before }) => isFigure(before.text));
  }
  if (pairs.length * 2 <= body.length) return false;
  return (
    pairs.length >= ROWS_BEYOND_CHANCE || mostly(({ before, after }) => isFigure(before.text) || isFigure(after.text))
  );
}

/** Names with nothing under them. Where every column has its name, they are columns that happen to be empty. */
function emptyColumns(names: readonly Word[], columns: readonly Stretch[]): Stretch[] {
  const isOver = (name: Stretch): boolean => columns.some((column) => overlapOf(name, column) > 0);
  if (!columns.every((column) => names.some((name) => overlapOf(name, column) > 0))) return [];
  const phrases = phrasesOf(names);
  const isTight = phrases.length < columns.length;
  return (isTight ? names : phrases).filter((name) => !isOver(name) && !name.text.endsWith(':'));
}

/** The text of a line in each column. A word goes to the column that it overlaps most, or else the nearest. */
export function cellTexts(words: readonly Word[], columns: readonly Stretch[]): string[] {
  const texts = columns.map(() => '');
  let x = 0;
  for (const word of words) {
    const overlapWith = (index: number): number =>
      overlapOf(word, columns[index] ?? { start: Infinity, end: Infinity });
    while (overlapWith(x + 1) > overlapWith(x)) x++;
    texts[x] = texts[x] ? `${texts[x]} ${word.text}` : word.text;
  }
  return texts;
}

/** As `cellTexts`, but a name of several words stays whole unless the line names each column in turn. */
export function headerTexts(words: readonly Word[], columns: readonly Stretch[]): string[] {
  const phrases = phrasesOf(words);
  const byWord = cellTexts(words, columns);
  const isWhole = phrases.length >= columns.length && cellTexts(phrases, columns).every(Boolean);
  return isWhole ? cellTexts(phrases, columns) : byWord;
}
