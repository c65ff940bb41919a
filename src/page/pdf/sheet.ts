// A page turned so that most of its text is upright, and cleared of text that is really drawing.
import { shareOf } from '../../values/statistics.js';
import type { Content } from './content/operators.js';
import type { Painted, Shapes } from './content/shapes.js';
import type { Word } from './content/words.js';
import { type Box, boxAround, middleOf, overlapDown, runsOf, turned } from './geometry.js';

export interface Sheet extends Shapes, Pick<Content, 'bounds' | 'words'> {
  /** Counted from 1. */
  readonly number: number;
  /** By how many quarters the page was turned. */
  readonly turn: number;
  /** Whether the page draws its spaces as characters, so that even a narrow gap without one parts two cells. */
  readonly drawsSpaces: boolean;
}

const DOTS = /^[.·…]+$/;
const TRAILING_DOTS = /(?<![.·…])[.·…]{4,}$/;
const TYPED_RULE = /^[-_=─━═—]{5,}$/;
const TYPED_BAR = /^[|│]$/;
const SHORTEST_LEADER = 4;
const SHARE_OF_DRAWN_SPACES = 0.9;

export function sheetOf(content: Content, number: number): Sheet {
  const letters = [0, 0, 0, 0];
  for (const { turn, text } of content.words) letters[turn] = (letters[turn] ?? 0) + text.length;
  const turn = letters.indexOf(Math.max(...letters));
  const upright = <T extends Box>(boxes: T[]): T[] =>
    turn === 0 ? boxes : boxes.map((box) => ({ ...box, ...turned(box, turn) }));

  const strokes = upright(content.strokes);
  const words: Word[] = [];
  for (const word of withoutLeaders(joinSideways(upright(content.words), turn))) {
    if (TYPED_RULE.test(word.text)) strokes.push(strokeThrough(word));
    else if (!TYPED_BAR.test(word.text)) words.push(word);
  }
  const [fills, artwork, bounds] = [upright(content.fills), upright(content.artwork), turned(content.bounds, turn)];
  return { number, turn, bounds, words, strokes, fills, artwork, drawsSpaces: drawsSpaces(words) };
}

function strokeThrough(word: Word): Painted {
  return { left: word.left, top: middleOf(word), right: word.right, bottom: middleOf(word), colour: '#000000' };
}

/** Text that runs another way, such as a turned column name, takes part in the layout as a single word. */
function joinSideways(words: Word[], pageTurn: number): Word[] {
  if (words.every((word) => word.turn === pageTurn)) return words;
  const follows = (word: Word, previous: Word): boolean => {
    if (word.turn === pageTurn || word.turn !== previous.turn) return false;
    const [a, b] = [turned(previous, word.turn - pageTurn), turned(word, word.turn - pageTurn)];
    return overlapDown(a, b) > 0 && Math.abs(b.left - a.right) < word.size;
  };
  return runsOf(words, (word, previous) => !follows(word, previous)).flatMap((run) =>
    run.slice(0, 1).map((first) => ({ ...first, ...boxAround(run), text: run.map(({ text }) => text).join(' ') })),
  );
}

/** Drops the rows of dots that lead the eye from a label to its figure. */
function withoutLeaders(words: Word[]): Word[] {
  if (!words.some(({ text }) => DOTS.test(text) || text.endsWith('....'))) return words;
  const leadsOn = (word: Word, previous: Word): boolean =>
    DOTS.test(word.text) && overlapDown(word, previous) > 0 && Math.abs(word.left - previous.right) < word.size;
  return runsOf(words, (word, previous) => !leadsOn(word, previous)).flatMap((run) => {
    const dots = run.filter(({ text }) => DOTS.test(text));
    const isLeader =
      (dots.length > 1 && dots.length < run.length) ||
      dots.reduce((sum, { text }) => sum + text.length, 0) >= SHORTEST_LEADER;
    return (isLeader ? run.filter((word) => !dots.includes(word)) : run).map((word) => {
      const text = word.text.replace(TRAILING_DOTS, '');
      // A dot is about a quarter as wide as the type is high.
      const right = Math.max(
        word.left + word.size / 2,
        word.right - ((word.text.length - text.length) * word.size) / 4,
      );
      return text === word.text ? word : { ...word, text, right };
    });
  });
}

function drawsSpaces(words: readonly Word[]): boolean {
  const inRunningText = words.filter((word, index) => {
    const previous = words[index - 1];
    const gap = previous && previous.top === word.top ? word.left - previous.right : Infinity;
    return gap > 0 && gap < word.size / 2 && /^\p{Ll}/u.test(word.text);
  });
  return shareOf(inRunningText, (word) => word.spacesBefore > 0) >= SHARE_OF_DRAWN_SPACES;
}
