// The inline content of one Markdown block. Whatever the page's text is, a CommonMark parser reads it back as text.
import { collapse } from '../text.js';

export const enum Emphasis {
  Bold = 1,
  Italic = 2,
  Struck = 4,
}

export interface Style {
  /** Bits of `Emphasis`. */
  readonly emphasis: number;
  readonly isCode: boolean;
  readonly link: string | undefined;
}

export const PLAIN: Style = { emphasis: 0, isCode: false, link: undefined };

interface Piece extends Style {
  text: string;
  /** Whether the text is Markdown already, as an image or a formula is. */
  readonly isWritten: boolean;
  /** What comes before it: nothing, a space or a hard line break. */
  gap: string;
}

const BREAK = '\\\n';
const LINK = 8;
const MARKS = [LINK, Emphasis.Struck, Emphasis.Bold, Emphasis.Italic];
const DELIMITERS: Readonly<Record<number, string>> = {
  [Emphasis.Bold]: '**',
  [Emphasis.Italic]: '*',
  [Emphasis.Struck]: '~~',
};
const MAY_BE_MARKUP = /[\\`*[\]<~_&]/;
const MARKUP = /[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w*(?:;|$))/gu;
const LINE_START = /^(?:[#>=|:+-]|\d+[.)])/;
const STARTS_BLOCK = /^(?:#+(?: |\\?$)|>|[-+](?: |\\?$)|[-=|: ]+\\?$)/;
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;
const PUNCTUATION = /[!-/:-@[-`{-~\p{P}]/u;

export const escapeText = (text: string): string => (MAY_BE_MARKUP.test(text) ? text.replace(MARKUP, '\\$&') : text);

export function destinationOf(address: string): string {
  return address.replace(/[^!-~\u{A1}-\u{10FFFF}]|[()<>\\`|]|&(?=#?\w+;)/gu, (sign) =>
    sign === '&' ? '\\&' : `%${sign.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** Backticks, at least `least` and more than stand in a row in the text. */
export function fenceFor(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
}

function escapeLineStart(line: string): string {
  if (!LINE_START.test(line)) return line;
  return STARTS_BLOCK.test(line) ? `\\${line}` : line.replace(/^(\d+)([.)](?: |\\?$))/, '$1\\$2');
}

/** Moves white space out of the pieces into their gaps, joins code that touches, and escapes the text. */
function tidy(pieces: readonly Piece[]): Piece[] {
  const tidied: Piece[] = [];
  let gap = '';
  for (const piece of pieces) {
    const text = collapse(piece.text);
    if (piece.gap === BREAK) gap = BREAK;
    else if (piece.text[0] !== text[0]) gap ||= ' ';
    if (text === '') continue;
    const last = tidied.at(-1);
    const touches = gap === '' && last?.isCode && piece.isCode && last.link === piece.link;
    piece.gap = last ? gap : '';
    gap = piece.text[piece.text.length - 1] === text[text.length - 1] ? '' : ' ';
    piece.text = text;
    if (touches) last.text += text;
    else tidied.push(piece);
  }
  for (const [index, piece] of tidied.entries()) {
    if (piece.isWritten) continue;
    piece.text = piece.isCode ? codeSpan(piece.text) : escapeText(piece.text);
    // Beside the brackets of a link or a note's mark, these would start an image, a link or a definition.
    const [before, after] = [tidied[index - 1], tidied[index + 1]];
    if (after?.gap === '' && (after.isWritten || after.link !== piece.link) && piece.text.endsWith('!'))
      piece.text = `${piece.text.slice(0, -1)}\\!`;
    if (before?.isWritten && before.text.endsWith(']') && piece.gap === '')
      piece.text = piece.text.replace(/^[(:]/, '\\$&');
  }
  return tidied;
}

/** Whether a delimiter between these characters can only be an opening one, or in mirror image a closing one. */
function isOneSided(outside: string, inside: string): boolean {
  return outside === ' ' || (PUNCTUATION.test(outside) && WORD_CHARACTER.test(inside));
}

const isFlanking = (outside: string, inside: string): boolean =>
  outside === ' ' || PUNCTUATION.test(outside) || WORD_CHARACTER.test(inside);

/** Writes the pieces from `from` up to `to`, but for the first's gap. They stand inside the marks `open` already. */
function write(pieces: readonly Piece[], from: number, to: number, open: number): string {
  let markdown = '';
  for (let start = from, end; start < to; start = end) {
    const first = pieces[start]!;
    let mark = 0;
    end = start + 1;
    for (const candidate of MARKS) {
      const has = ({ link, emphasis }: Piece): boolean =>
        candidate === LINK ? link !== undefined && link === first.link : (emphasis & candidate) !== 0;
      if (open & candidate || !has(first)) continue;
      let reach = start + 1;
      while (reach < to && has(pieces[reach]!)) reach++;
      if (mark === 0 || reach > end) [mark, end] = [candidate, reach];
    }
    if (start > from) markdown += first.gap;
    const inside = mark === 0 ? first.text : write(pieces, start, end, open | mark);
    if (mark === LINK) markdown += `[${inside.replace(/^\^/, '\\^')}](${destinationOf(first.link!)})`;
    else if (mark !== 0 && canEmphasise(pieces, start, end, mark, open))
      markdown += DELIMITERS[mark]! + inside + DELIMITERS[mark]!;
    else markdown += inside;
  }
  return markdown;
}

/** CommonMark takes delimiters for text in some places, and pairs them wrongly in others. There the emphasis is dropped. */
function canEmphasise(pieces: readonly Piece[], from: number, to: number, mark: number, open: number): boolean {
  const [first, last] = [pieces[from]!, pieces[to - 1]!];
  const before = first.gap === '' ? pieces[from - 1] : undefined;
  const after = pieces[to]?.gap === '' ? pieces[to] : undefined;
  const outsideOf = (own: Piece, other: Piece | undefined, at: number): string => {
    if (!other || (open & LINK && other.link !== own.link)) return ' ';
    return other.link === undefined || other.link === own.link ? other.text.at(at)! : '[';
  };
  const insideOf = ({ link, text }: Piece, at: number): string =>
    link === undefined || open & LINK ? text.at(at)! : '[';
  const isAlone =
    pieces.slice(from, to).every(({ emphasis }) => emphasis === mark) && !before?.emphasis && !after?.emphasis;
  const fits = isAlone ? isFlanking : isOneSided;
  return fits(outsideOf(first, before, -1), insideOf(first, 0)) && fits(outsideOf(last, after, 0), insideOf(last, -1));
}

export class Inline {
  private pieces: Piece[] = [];
  private isBlank = true;
  private isBroken = false;

  /** Whether nothing but white space has come since the last line break. */
  get endsInBreak(): boolean {
    return this.isBroken;
  }

  addText(text: string, style: Style): void {
    const last = this.pieces[this.pieces.length - 1];
    if ((this.isBlank || this.isBroken) && text.trim() === '') return;
    const continues =
      last &&
      !last.isWritten &&
      last.emphasis === style.emphasis &&
      last.isCode === style.isCode &&
      last.link === style.link;
    if (continues && !this.isBroken) last.text += text;
    else this.add(text, style, false);
  }

  addMarkdown(markdown: string, style: Style): void {
    this.add(markdown, style, true);
  }

  addBreak(): void {
    this.isBroken = !this.isBlank;
  }

  private add(text: string, { emphasis, isCode, link }: Style, isWritten: boolean): void {
    this.pieces.push({
      text,
      emphasis,
      isCode: isCode && !isWritten,
      link,
      isWritten,
      gap: this.isBroken ? BREAK : '',
    });
    this.isBlank = this.isBroken = false;
  }

  /** Gives what was added as Markdown, and starts anew. In a heading or a cell, the start of a line means nothing. */
  take(startsLine = true): string {
    if (this.isBlank) return '';
    const pieces = tidy(this.pieces);
    [this.pieces, this.isBlank, this.isBroken] = [[], true, false];
    const markdown = write(pieces, 0, pieces.length, 0);
    if (!startsLine) return markdown;
    return markdown.includes('\n') ? markdown.split('\n').map(escapeLineStart).join('\n') : escapeLineStart(markdown);
  }
}
