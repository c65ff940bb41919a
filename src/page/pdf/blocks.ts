// The lines outside tables, as headings, paragraphs, list items and pairs of a label and a value.
import { isFigure } from '../../values/figure.js';
import { median } from '../../values/statistics.js';
import { type Box, boxAround, middleOf, overlapAcross, runsOf, widthOf } from './geometry.js';
import {
  BULLET,
  isCaption,
  type Line,
  lineOf,
  type Phrase,
  phraseOf,
  startsInLowerCase,
  textOfLine,
  wordsOf,
} from './lines.js';

export interface TextBlock extends Box {
  readonly kind: 'p' | 'li' | 'h1' | 'h2' | 'h3';
  readonly lines: readonly Line[];
}

export interface Pair extends Box {
  readonly kind: 'pair';
  readonly label: Phrase;
  readonly value: readonly Phrase[];
}

const MOST_WORDS_IN_A_LABEL = 5;
const MOST_LINES_IN_A_HEADING = 3;
const LONGEST_BOLD_HEADING = 90;
/** The least size of each rank of heading, as a multiple of the page's usual size. */
const HEADING_SIZES = [
  ['h1', 1.6],
  ['h2', 1.25],
  ['h3', 1.1],
] as const;
const LONGEST_MARKER = 4;
/** In points. */
const SAME_SIZE = 0.5;
/** A line that fills this share of the measure was broken for want of room. */
const FULL_LINE = 0.85;
/** As a multiple of the leading. */
const PARAGRAPH_GAP = 1.25;
const USUAL_LEADING = 1.25;
const LOOSEST_LEADING = 2.2;

export function blocksOf(lines: readonly Line[], usualSize: number): (TextBlock | Pair)[] {
  const measure = boxAround(lines);
  const leading = leadingOf(lines, measure);
  const runs = runsOf(lines, (line, _, run) => startsBlock(line, run, leading));
  return runs.flatMap((run) => withPairs(run, measure, usualSize));
}

function startsBlock(line: Line, run: readonly Line[], leading: number): boolean {
  const previous = run.at(-1)!;
  const standsApart =
    middleOf(line) - middleOf(previous) > line.size * leading * PARAGRAPH_GAP || overlapAcross(line, previous) < 0;
  const changesType = Math.abs(line.size - previous.size) > SAME_SIZE || isBold(line) !== isBold(previous);
  const changesShape = hasGaps(line) !== hasGaps(previous) && !readsOn(line) && !isMarked(previous);
  const isIndented =
    run.length > 1 && line.left > previous.left + line.size / 2 && /[.!?:]$/.test(textOfLine(previous));
  return standsApart || changesType || changesShape || isIndented || isItem(line);
}

/** The distance between the lines of a paragraph, in type sizes. */
function leadingOf(lines: readonly Line[], measure: Box): number {
  const distances = lines.flatMap((line, index) => {
    const previous = lines[index - 1];
    const isWrapped = previous && widthOf(previous) > widthOf(measure) / 2 && readsOn(line);
    return isWrapped ? (middleOf(line) - middleOf(previous)) / line.size : [];
  });
  return Math.min(median(distances) || USUAL_LEADING, LOOSEST_LEADING);
}

const hasGaps = (line: Line): boolean => line.phrases.length > 1;
const readsOn = (line: Line): boolean => startsInLowerCase(line.phrases[0]!.text);
const isBold = (line: Line): boolean => line.phrases.every((phrase) => phrase.bold);
const isItem = (line: Line): boolean => BULLET.test(line.phrases[0]!.words[0]!.text);
/** Whether the line opens with a number such as `2.1` or `Table 3`. */
const isMarked = (line: Line): boolean => line.phrases[0]!.text.length <= LONGEST_MARKER || isCaption(textOfLine(line));

function withPairs(run: readonly Line[], measure: Box, usualSize: number): (TextBlock | Pair)[] {
  const blocks: (TextBlock | Pair)[] = [];
  let plain: Line[] = [];
  const flush = (): void => {
    if (plain.length > 0) blocks.push(textBlock(plain, usualSize));
    plain = [];
  };
  run.forEach((line, index) => {
    const previous = run[index - 1];
    const isWrapped = previous && !hasGaps(line) && (readsOn(line) || widthOf(previous) > widthOf(measure) * FULL_LINE);
    const isText = (isWrapped && plain.length > 0) || isItem(line) || isCaption(textOfLine(line));
    const pairs = isText ? [] : pairsIn(line);
    const last = plain.length === 0 ? blocks.at(-1) : undefined;
    if (pairs.length > 0) {
      flush();
      blocks.push(...pairs);
    } else if (last?.kind === 'pair' && (isWrapped || Math.abs(line.left - last.value[0]!.left) < 1)) {
      blocks[blocks.length - 1] = pairOf(last.label, [...last.value, ...line.phrases]);
    } else plain.push(line);
  });
  flush();
  return blocks;
}

/** A label ends in a colon, or stands apart from the only other phrase of its line. */
function pairsIn(line: Line): Pair[] {
  const pairs: Pair[] = [];
  const { phrases } = line;
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index]!;
    const colon = phrase.words.findIndex((word) => word.text.endsWith(':'));
    const label = colon < 0 ? phrase : phraseOf(phrase.words.slice(0, colon + 1));
    const rest = phrase.words.slice(label.words.length);
    const value = rest.length > 0 ? phraseOf(rest) : phrases[++index];
    const isLabel =
      label.words.length <= MOST_WORDS_IN_A_LABEL && /\p{L}{2}/u.test(label.text) && !isFigure(label.text);
    if (!value || !isLabel || (colon < 0 && phrases.length !== 2)) return [];
    pairs.push(pairOf(label, [value]));
  }
  return pairs;
}

function pairOf(label: Phrase, value: readonly Phrase[]): Pair {
  return { kind: 'pair', ...boxAround([label, ...value]), label, value };
}

function textBlock(lines: readonly Line[], usualSize: number): TextBlock {
  const [first, ...others] = lines as [Line, ...Line[]];
  const box = boxAround(lines);
  const afterBullet = isItem(first) ? wordsOf([first]).slice(1) : [];
  if (afterBullet.length > 0) return { kind: 'li', ...box, lines: [lineOf([phraseOf(afterBullet)]), ...others] };
  const bySize = HEADING_SIZES.find(([, ratio]) => first.size >= usualSize * ratio)?.[0];
  const isBoldTitle = isBold(first) && lines.length === 1 && textOfLine(first).length <= LONGEST_BOLD_HEADING;
  const rank = lines.length > MOST_LINES_IN_A_HEADING ? undefined : (bySize ?? (isBoldTitle ? 'h3' : undefined));
  return { kind: rank ?? 'p', ...box, lines };
}
