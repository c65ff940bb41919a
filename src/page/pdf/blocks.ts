// The lines outside tables, as headings, paragraphs, list items and pairs of a label and a value.
import { isFigure } from '../../values/figure.js';
import { type Box, boxAround, median, middleOf, overlapAcross, runsOf, widthOf } from './geometry.js';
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
const PARAGRAPH_GAP = 1.25;
const USUAL_LEADING = 1.25;
const LOOSEST_LEADING = 2.2;

export function blocksOf(lines: readonly Line[], usualSize: number): (TextBlock | Pair)[] {
  const measure = boxAround(lines);
  const leading = leadingOf(lines, measure);
  const startsBlock = (line: Line, previous: Line, run: readonly Line[]): boolean => {
    if (
      line.phrases.length > 1 !== previous.phrases.length > 1 &&
      !startsInLowerCase(line.phrases[0]!.text) &&
      !isMarked(previous)
    )
      return true;
    if (middleOf(line) - middleOf(previous) > line.size * leading * PARAGRAPH_GAP || overlapAcross(line, previous) < 0)
      return true;
    if (Math.abs(line.size - previous.size) > 0.5 || isBold(line) !== isBold(previous) || isItem(line)) return true;
    return run.length > 1 && line.left > previous.left + line.size / 2 && /[.!?:]$/.test(textOfLine(previous));
  };
  return runsOf(lines, startsBlock).flatMap((run) => withPairs(run, measure, usualSize));
}

/** The distance between the lines of a paragraph, in type sizes. */
function leadingOf(lines: readonly Line[], measure: Box): number {
  const distances = lines.flatMap((line, index) => {
    const previous = lines[index - 1];
    const readsOn = previous && widthOf(previous) > widthOf(measure) / 2 && startsInLowerCase(line.phrases[0]!.text);
    return readsOn ? (middleOf(line) - middleOf(previous)) / line.size : [];
  });
  return Math.min(median(distances) || USUAL_LEADING, LOOSEST_LEADING);
}

const isBold = (line: Line): boolean => line.phrases.every((phrase) => phrase.bold);
const isItem = (line: Line): boolean => BULLET.test(line.phrases[0]!.words[0]!.text);
const isMarked = (line: Line): boolean => line.phrases[0]!.text.length <= 4 || isCaption(textOfLine(line));

function withPairs(run: readonly Line[], measure: Box, usualSize: number): (TextBlock | Pair)[] {
  const blocks: (TextBlock | Pair)[] = [];
  let plain: Line[] = [];
  const flush = (): void => {
    if (plain.length > 0) blocks.push(textBlock(plain, usualSize));
    plain = [];
  };
  run.forEach((line, index) => {
    const previous = run[index - 1];
    const readsOn =
      previous &&
      (startsInLowerCase(line.phrases[0]!.text) || widthOf(previous) > widthOf(measure) * 0.85) &&
      line.phrases.length === 1;
    const pairs = (readsOn && plain.length > 0) || isItem(line) || isCaption(textOfLine(line)) ? [] : pairsIn(line);
    const last = plain.length === 0 ? blocks.at(-1) : undefined;
    if (pairs.length > 0) {
      flush();
      blocks.push(...pairs);
    } else if (last?.kind === 'pair' && (readsOn || Math.abs(line.left - last.value[0]!.left) < 1)) {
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
  const afterBullet = isItem(first) ? wordsOf(first).slice(1) : [];
  if (afterBullet.length > 0) return { kind: 'li', ...box, lines: [lineOf([phraseOf(afterBullet)]), ...others] };
  const bySize = HEADING_SIZES.find(([, ratio]) => first.size >= usualSize * ratio)?.[0];
  const isBoldTitle = isBold(first) && lines.length === 1 && textOfLine(first).length <= LONGEST_BOLD_HEADING;
  const rank = lines.length > MOST_LINES_IN_A_HEADING ? undefined : (bySize ?? (isBoldTitle ? 'h3' : undefined));
  return { kind: rank ?? 'p', ...box, lines };
}
