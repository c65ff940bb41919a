// Lines of fixed-width text, as words at character positions.

/** From `start` up to but excluding `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export interface Word extends Stretch {
  readonly text: string;
}

export interface TextLine {
  /** Counted from 0. */
  readonly number: number;
  readonly words: readonly Word[];
  /** A line of dashes or the like, which has no words. */
  readonly isRule: boolean;
  /** Where vertical bars stand. */
  readonly bars: readonly number[];
}

const TAB_WIDTH = 8;
/** Colours and links, as in the saved output of a command. */
// eslint-disable-next-line no-control-regex -- they start with an escape character
const TERMINAL_CODE = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]/g;
const RULE = /^[\s\-=_~*+|:\u2500-\u257f]*$/;
const STROKE = /[-=_~*\u2500-\u257f]{3}/;
const BARS = '|│┃║';
const PIECE = new RegExp(`[^\\s${BARS}]+|[^]`, 'g');
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u30fc\uff01-\uff60]/gu;

export function readLines(text: string): TextLine[] {
  return linedUp(text.replace(TERMINAL_CODE, '').split(/\r\n|[\n\r]/)).map((line, number) => {
    if (RULE.test(line)) return { number, words: [], isRule: STROKE.test(line), bars: [] };
    const words: Word[] = [];
    const bars: number[] = [];
    let position = 0;
    // Data files often mark their header as a comment.
    for (const piece of line.replace(/^#(?=\s*\p{L})/u, ' ').match(PIECE) ?? []) {
      const end = piece === '\t' ? position + TAB_WIDTH - (position % TAB_WIDTH) : position + widthOf(piece);
      if (BARS.includes(piece)) bars.push(position);
      else if (piece.trim()) words.push({ text: piece, start: position, end });
      position = end;
    }
    return { number, words, isRule: false, bars };
  });
}

/** Lines up the cells of neighbouring lines that have equally many tabs or bars, as pasted and Markdown tables do. */
function linedUp(lines: readonly string[]): string[] {
  const rows = lines.map((line) => (RULE.test(line) ? [line] : line.split(line.includes('\t') ? '\t' : /(?<!\\)\|/)));
  const result = [...lines];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    while (end < lines.length && lines[end]!.trim()) end++;
    const block = rows.slice(start, end).filter((cells) => cells.length > 1);
    const widths = (block[0] ?? []).map((_, x) =>
      block.reduce((widest, cells) => Math.max(widest, widthOf(cells[x] ?? '')), 0),
    );
    if (block.every((cells) => cells.length === widths.length)) {
      for (let y = start; y < end; y++) if (rows[y]!.length > 1) result[y] = padded(rows[y]!, widths);
    }
    end++;
  }
  return result;
}

function padded(cells: readonly string[], widths: readonly number[]): string {
  return cells.map((cell, x) => cell + ' '.repeat(widths[x]! - widthOf(cell))).join('|');
}

function widthOf(text: string): number {
  if (/^[ -\u02ff]*$/.test(text)) return text.length;
  return [...text.replace(/\p{Mn}/gu, '')].length + (text.match(WIDE)?.length ?? 0);
}

/** Joins the words that only a single space parts. */
export function phrasesOf(words: readonly Word[]): Word[] {
  const phrases: Word[] = [];
  for (const word of words) {
    const last = phrases.at(-1);
    if (last?.end !== word.start - 1) phrases.push(word);
    else phrases[phrases.length - 1] = { text: `${last.text} ${word.text}`, start: last.start, end: word.end };
  }
  return phrases;
}

export const overlapOf = (a: Stretch, b: Stretch): number => Math.min(a.end, b.end) - Math.max(a.start, b.start);

/** For each position, how many lines have a character there. */
export function inkOf(lines: readonly TextLine[]): Int32Array {
  const ink = new Int32Array(lines.reduce((widest, { words }) => Math.max(widest, words.at(-1)?.end ?? 0), 0));
  for (const { words } of lines) {
    for (const { start, end } of words) for (let x = start; x < end; x++) ink[x] = (ink[x] ?? 0) + 1;
  }
  return ink;
}

/** The stretches where more than `tolerated` lines have a character. */
export function inkedStretches(ink: Int32Array, tolerated: number): Stretch[] {
  const stretches: Stretch[] = [];
  for (let start = 0; start < ink.length; start++) {
    let end = start;
    while ((ink[end] ?? 0) > tolerated) end++;
    if (end > start) stretches.push({ start, end });
    start = end;
  }
  return stretches;
}
