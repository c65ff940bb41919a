// Gathers glyphs into words, in the order that the page draws them.
import { type Box, touches, turned } from '../geometry.js';

export interface Word extends Box {
  readonly text: string;
  /** The height of its type. */
  readonly size: number;
  readonly bold: boolean;
  /** The direction of writing, in quarter turns clockwise from rightwards. */
  readonly turn: number;
  /** Its place in the order of drawing. */
  readonly order: number;
  /** How many space characters were drawn since the word before. */
  readonly spacesBefore: number;
}

/** What the glyphs of one text operator share. Positions are as if the page were turned to make them upright. */
export interface Pen {
  readonly baseline: number;
  readonly size: number;
  readonly bold: boolean;
  readonly turn: number;
  readonly clip: Box;
}

// Lengths in this file are shares of the type size.
const ASCENT = 0.8;
const DESCENT = 0.2;
const NARROWEST_SPACE = 0.15;
const DEEPEST_OVERLAP = 0.6;
const FARTHEST_SHIFT = 0.6;
const SUPERSCRIPT_RISE = 0.2;
const OVERPRINT_OFFSET = 0.08;
const SUPERSCRIPT_DIGITS = '⁰¹²³⁴⁵⁶⁷⁸⁹';
const NEEDS_CARE = /[^ -~]/;
const PRESENTATION_FORMS = /[\ufb00-\ufdff\ufe70-\ufefc]/g;
const RIGHT_TO_LEFT = /[\u0590-\u065f\u066e-\u06d3]/;

export class WordCollector {
  private readonly words: Word[] = [];
  private glyphs: string[] = [];
  private pen: Pen | undefined;
  private start = 0;
  private lastStart = 0;
  private end = 0;
  private spaces = 0;

  add(glyph: string, start: number, end: number, pen: Pen): void {
    if (glyph === ' ' || glyph.trim() === '') {
      // A space that the next glyph is drawn over, or that has no width, parts nothing.
      if (end - start > pen.size * OVERPRINT_OFFSET) this.close();
      if (!this.pen) this.spaces++;
      return;
    }
    if (this.pen && !this.continues(this.pen, start, pen)) this.close();
    if (!this.pen) {
      this.pen = pen;
      this.start = this.end = start;
    } else if (Math.abs(start - this.lastStart) < pen.size * OVERPRINT_OFFSET && glyph === this.glyphs.at(-1)) {
      return; // Drawn twice, to look bold.
    } else if (pen.size > this.pen.size) {
      if (isRaised(this.pen, pen)) this.glyphs = this.glyphs.map(superscript);
      this.pen = pen;
    }
    this.glyphs.push(pen !== this.pen && isRaised(pen, this.pen) ? superscript(glyph) : glyph);
    this.lastStart = start;
    if (end > this.end) this.end = end;
  }

  finish(): Word[] {
    this.close();
    return this.words;
  }

  private continues(current: Pen, start: number, pen: Pen): boolean {
    const size = Math.max(current.size, pen.size);
    const gap = start - this.end;
    if (
      gap > size * NARROWEST_SPACE ||
      (gap < -size * DEEPEST_OVERLAP && start < this.lastStart - size * OVERPRINT_OFFSET)
    )
      return false;
    return pen.turn === current.turn && Math.abs(pen.baseline - current.baseline) < size * FARTHEST_SHIFT;
  }

  private close(): void {
    if (!this.pen) return;
    const { baseline, size, bold, turn, clip } = this.pen;
    const upright = {
      left: this.start,
      top: baseline - size * ASCENT,
      right: this.end,
      bottom: baseline + size * DESCENT,
    };
    const { left, top, right, bottom } = turn === 0 ? upright : turned(upright, -turn);
    const text = spell(this.glyphs);
    const word = {
      left,
      top,
      right,
      bottom,
      text,
      size,
      bold,
      turn,
      order: this.words.length,
      spacesBefore: this.spaces,
    };
    if (text && touches(word, clip)) this.words.push(word);
    this.glyphs = [];
    this.pen = undefined;
    this.spaces = 0;
  }
}

function isRaised(small: Pen, base: Pen): boolean {
  return small.size < base.size && base.baseline - small.baseline > base.size * SUPERSCRIPT_RISE;
}

/** A note's number must not run into the figure before it: 5.3¹ is not 5.31. */
function superscript(glyph: string): string {
  return /^\d$/.test(glyph) ? SUPERSCRIPT_DIGITS.charAt(Number(glyph)) : glyph;
}

function spell(glyphs: readonly string[]): string {
  const drawn = glyphs.join('');
  if (!NEEDS_CARE.test(drawn)) return drawn;
  const letters = glyphs.map((glyph) => glyph.replace(PRESENTATION_FORMS, (form) => form.normalize('NFKC')));
  // Hebrew and Arabic are drawn from left to right like everything else.
  if (isRightToLeft(letters.join('')) && !/\d/.test(drawn)) letters.reverse();
  return letters
    .join('')
    .replaceAll('\u00ad', '-')
    .replace(/\p{Cc}/gu, '')
    .normalize();
}

export function isRightToLeft(text: string): boolean {
  return RIGHT_TO_LEFT.test(text);
}
