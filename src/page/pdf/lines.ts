// Words into phrases, which a wide gap parts, and phrases into lines.
import { isFigure } from '../../values/figure.js';
import { median, shareOf } from '../../values/statistics.js';
import { isRightToLeft, type Word } from './content/words.js';
import { type Box, boxAround, heightOf, middleOf, overlapDown, runsOf } from './geometry.js';

export interface Phrase extends Box {
  readonly words: readonly Word[];
  readonly text: string;
  readonly size: number;
  readonly bold: boolean;
}

export interface Line extends Box {
  readonly phrases: readonly Phrase[];
  readonly size: number;
}

// Gaps are shares of the type size.
const WIDEST_SPACE = 0.75;
const WIDEST_STRETCHED_SPACE = 1.6;
const WIDEST_SPACE_IN_A_FIGURE = 0.4;
const NARROWEST_UNDRAWN_GAP = 0.22;
const FARTHEST_CURRENCY_SIGN = 16;
const FARTHEST_BULLET = 4;
const WORDS_OF_A_JUSTIFIED_LINE = 4;

export const BULLET = /^[•◦▪▫■□●○‣⁃·►▶➢➤❖✓\ue000-\uf8ff]$/;

export function linesOf(words: readonly Word[], drawsSpaces: boolean): Line[] {
  const sorted = words.toSorted((a, b) => a.top + a.bottom - b.top - b.bottom);
  const startsLine = (word: Word, previous: Word, [first = previous]: readonly Word[]): boolean =>
    middleOf(word) - middleOf(first) > Math.min(word.size, first.size) * 0.45;
  return runsOf(sorted, startsLine).map((run) => {
    const inLine = run.sort((a, b) => a.left - b.left).filter((word, index) => !overprints(word, run[index - 1]));
    const space = justifiedSpace(inLine);
    return lineOf(runsOf(inLine, (word, previous) => startsPhrase(word, previous, space, drawsSpaces)).map(phraseOf));
  });
}

export function lineOf(phrases: readonly Phrase[]): Line {
  const { left, top, right, bottom } = boxAround(phrases);
  return { left, top, right, bottom, phrases, size: phrases.reduce((size, phrase) => Math.max(size, phrase.size), 0) };
}

export function phraseOf(words: readonly Word[]): Phrase {
  const { left, top, right, bottom } = boxAround(words);
  const longest = words.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  return {
    left,
    top,
    right,
    bottom,
    words,
    text: textOfWords(words),
    size: longest.size,
    bold: words.every((word) => word.bold),
  };
}

function textOfWords(words: readonly Word[]): string {
  const text = words.map((word) => word.text).join(' ');
  if (!isRightToLeft(text)) return text;
  const runs = runsOf(words, (word, previous) => isRightToLeft(word.text) || isRightToLeft(previous.text));
  return runs
    .reverse()
    .flat()
    .map((word) => word.text)
    .join(' ');
}

/** A phrase's place in the order of drawing. */
export const orderOf = (phrase: Phrase): number => phrase.words[0]!.order;
export const textOfLine = (line: Line): string => line.phrases.map((phrase) => phrase.text).join(' ');
export const startsInLowerCase = (text: string): boolean => /^\p{Ll}/u.test(text);

export function wordsOf(lines: readonly Line[]): Word[] {
  // Every word passes here several times, and `flatMap` is ten times slower.
  const words: Word[] = [];
  for (const { phrases } of lines) for (const phrase of phrases) for (const word of phrase.words) words.push(word);
  return words;
}

function overprints(word: Word, previous: Word | undefined): boolean {
  return (
    word.text === previous?.text &&
    word.left - previous.left < word.size / 6 &&
    overlapDown(word, previous) > heightOf(word) * 0.8
  );
}

function startsPhrase(word: Word, previous: Word, justified: number, drawsSpaces: boolean): boolean {
  const gap = (word.left - previous.right) / Math.max(word.size, previous.size);
  if (gap < NARROWEST_UNDRAWN_GAP) return false;
  if (previous.text.length === 1) {
    // Accounts set the currency sign at the far left of its cell.
    if (/\p{Sc}/u.test(previous.text) && previous.spacesBefore !== 1 && isFigure(word.text))
      return gap > FARTHEST_CURRENCY_SIGN;
    if (BULLET.test(previous.text) && /\p{L}/u.test(word.text)) return gap > FARTHEST_BULLET;
  }
  if (gap <= justified) return false;
  if (gap > WIDEST_SPACE) return true;
  if (word.spacesBefore === 0 && drawsSpaces) return true;
  return gap > WIDEST_SPACE_IN_A_FIGURE && word.spacesBefore !== 1 && isFigure(word.text) && isFigure(previous.text);
}

/** The widest gap that is still a space, if the line is prose that was stretched to fill its measure. */
function justifiedSpace(words: readonly Word[]): number {
  if (words.length < WORDS_OF_A_JUSTIFIED_LINE || shareOf(words, (word) => startsInLowerCase(word.text)) < 0.5)
    return 0;
  const usual = median(words.slice(1).map((word, index) => (word.left - (words[index]?.right ?? 0)) / word.size));
  // Twice the usual gap, for the two spaces that some writers put after a sentence.
  return usual > WIDEST_SPACE_IN_A_FIGURE && usual < WIDEST_STRETCHED_SPACE ? usual * 2.1 : 0;
}

/** Whether a text opens as the numbered title of a table or a figure does. */
export function isCaption(text: string): boolean {
  return /^(?:tab(?:le|leau|elle|ella|la|ela|el|\.)|cuadro|quadro|exhibit|fig(?:ure|ura|\.)|chart|abbildung)\s?[A-Z]{0,3}[-. ]?\d+(?:[-.]\d+)*[a-z]?(?:$|[.:]|\s\D)/iu.test(
    text,
  );
}
