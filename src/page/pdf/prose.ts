// Finds running text: lines of words, one under the other, that fill their measure and read on from each other.
import { median, shareOf } from '../../values/statistics.js';
import { boxAround, widthOf } from './geometry.js';
import type { Phrase } from './lines.js';

const FEWEST_WORDS = 3;
const FEWEST_LETTERS = 18;
const FEWEST_LINES = 4;
// In type sizes.
const WIDEST_LINE_GAP = 1.5;
const DEEPEST_INDENT = 3;
/** By what share of the first line's width the others may differ from it. */
const RAGGEDNESS = 0.4;
const LEAST_FILL = 0.8;
const LEAST_SHARE_READING_ON = 0.3;

/** `phrases` are in order from the top of the page. */
export function proseRuns(phrases: readonly Phrase[]): Phrase[][] {
  const runs: Phrase[][] = [];
  let open: Phrase[][] = [];
  for (const phrase of phrases) {
    if (phrase.text.length < FEWEST_LETTERS || phrase.words.length < FEWEST_WORDS) continue;
    open = open.filter((run) => phrase.top - run.at(-1)!.bottom < phrase.size * WIDEST_LINE_GAP);
    let run = open.find((other) => carriesOn(phrase, other));
    if (!run) {
      run = [];
      runs.push(run);
      open.push(run);
    }
    run.push(phrase);
  }
  return runs.filter(isProse);
}

function carriesOn(phrase: Phrase, run: readonly Phrase[]): boolean {
  const [measure, last] = [widthOf(run[0]!), run.at(-1)!];
  const isFlush = Math.abs(last.left - phrase.left) < phrase.size * DEEPEST_INDENT;
  return isFlush && widthOf(phrase) < measure * (1 + RAGGEDNESS) && widthOf(last) > measure * (1 - RAGGEDNESS);
}

function isProse(run: readonly Phrase[]): boolean {
  if (run.length < FEWEST_LINES || median(run.map(widthOf)) <= widthOf(boxAround(run)) * LEAST_FILL) return false;
  return shareOf(run, ({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)) >= LEAST_SHARE_READING_ON;
}
