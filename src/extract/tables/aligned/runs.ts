// Finds the runs of lines that share gutters, and so may be tables.
import { isFigure } from '../../../values/figure.js';
import { inkedStretches, inkOf, phrasesOf, type Stretch, type TextLine } from './lines.js';

/** The share of lines that may cross a gutter while it is not yet known which lines belong to the table. */
const STRAY_SHARE = 0.25;
const MOST_HEADER_LINES = 3;

/** Each run has lines with words and rules, and no blank lines. */
export function findRuns(lines: readonly TextLine[]): TextLine[][] {
  const blocks = splitAt(lines, (line) => line.words.length === 0 && !line.isRule);
  const runs: TextLine[][] = [];
  for (const run of blocks.flatMap(alignedRuns)) {
    const previous = runs.at(-1);
    if (previous && continues(previous, run)) run.forEach((line) => previous.push(line));
    else runs.push(run);
  }
  return runs;
}

function splitAt(lines: readonly TextLine[], isBreak: (line: TextLine) => boolean): TextLine[][] {
  const parts: TextLine[][] = [[]];
  for (const line of lines) {
    if (isBreak(line)) parts.push([]);
    else parts.at(-1)?.push(line);
  }
  return parts.filter((part) => part.length > 0);
}

/** Whether the line, taken alone, shows several cells. */
export function isSpaced({ words, bars }: TextLine): boolean {
  if (words.length < 2) return false;
  if (bars.length > 0 || phrasesOf(words).length > 1) return true;
  return (
    words.slice(0, -1).some(({ text }) => text.endsWith(':')) ||
    words.filter(({ text }) => isFigure(text)).length * 2 >= words.length
  );
}

function alignedRuns(block: readonly TextLine[]): TextLine[][] {
  const gutters = guttersOf(block.filter(isSpaced));
  return splitAt(block, (line) => !fits(line, gutters)).flatMap((run) => {
    const belongs = (line: TextLine): boolean => isSpaced(line) || isFlushWith(line, gutters);
    const [first, last] = [run.findIndex(belongs), run.findLastIndex(belongs)];
    return first < 0 ? [] : [run.slice(first, last + 1)];
  });
}

/** The emptiest part of each gap between the places where most lines have text. */
function guttersOf(lines: readonly TextLine[]): Stretch[] {
  const ink = inkOf(lines);
  const columns = inkedStretches(ink, Math.floor(lines.length * STRAY_SHARE));
  return columns.slice(1).map((column, index) => {
    const from = columns[index]?.end ?? 0;
    const gap = ink.subarray(from, column.start);
    const least = gap.reduce((a, b) => Math.min(a, b));
    return { start: from + gap.indexOf(least), end: from + gap.lastIndexOf(least) + 1 };
  });
}

/** A line fits if its label ends at a gutter, or else unless it writes over most of the gutters that it passes. */
function fits({ words }: TextLine, gutters: readonly Stretch[]): boolean {
  if (words.some(({ text, end }) => text.endsWith(':') && gutters.some((gutter) => gutter.start === end))) return true;
  const [start, end] = [words[0]?.start ?? 0, words.at(-1)?.end ?? 0];
  const phrases = phrasesOf(words);
  const passed = gutters.filter((gutter) => gutter.start > start && gutter.end < end);
  const crossed = passed.filter((gutter) =>
    (gutter.end - gutter.start > 1 ? phrases : words).some(
      (word) => word.start <= gutter.start && word.end >= gutter.end,
    ),
  );
  return crossed.length * 2 <= passed.length;
}

/** For a row whose cells are so long that single spaces part them, such as a tight header. */
function isFlushWith({ words }: TextLine, gutters: readonly Stretch[]): boolean {
  const parts = (gutter: Stretch): boolean =>
    words.some(
      (word, index) =>
        index > 0 &&
        word.start >= gutter.start &&
        word.start <= gutter.end + 1 &&
        (words[index - 1]?.end ?? 0) < gutter.end,
    );
  return gutters.length > 0 && gutters.every(parts);
}

/** Whether a run goes on after one blank line: the body under its header, or more rows in the same columns. */
function continues(previous: readonly TextLine[], run: readonly TextLine[]): boolean {
  if ((run[0]?.number ?? 0) - (previous.at(-1)?.number ?? 0) !== 2) return false;
  const hasFigures = ({ words }: TextLine): boolean => words.some(({ text }) => isFigure(text));
  const gutters = guttersOf(run.filter(isSpaced));
  const tail = previous.slice(-MOST_HEADER_LINES).filter((line) => !line.isRule);
  if (gutters.length === 0 || !tail.every((line) => fits(line, gutters))) return false;
  if (previous.length <= MOST_HEADER_LINES && !previous.some(hasFigures)) return true;
  const [last, next] = [tail.at(-1), run[0]];
  if (!last || !next || !hasFigures(last) || !hasFigures(next)) return false;
  const [above, below] = [phrasesOf(last.words), phrasesOf(next.words)];
  return (
    above.length === below.length &&
    above.every(({ start, end }, x) => start === below[x]?.start || end === below[x]?.end)
  );
}
