import type { Bytes } from '../../syntax/platform.js';

/** V8 takes fresh memory from the system for a string of over 128 kB, which is ten times as slow to fill. */
const PIECE_BITS = 16;
const PIECE_LENGTH = 1 << PIECE_BITS;
const IN_PIECE = PIECE_LENGTH - 1;

/** Bytes as one character each, since strings are searched and sliced much faster than buffers. */
export class ByteText {
  private readonly bytes: Bytes;
  private readonly length: number;
  private readonly pieces: string[] = [];

  constructor(bytes: Bytes) {
    this.bytes = bytes;
    this.length = bytes.length;
    for (let at = 0; at <= bytes.length; at += PIECE_LENGTH) {
      this.pieces.push(bytes.toString('latin1', at, at + PIECE_LENGTH));
    }
  }

  /** The next place of a single character, or the length if there is none. */
  find(character: string, from: number): number {
    const { pieces } = this;
    for (let piece = from >> PIECE_BITS, start = from & IN_PIECE; piece < pieces.length; piece++, start = 0) {
      const index = pieces[piece]!.indexOf(character, start);
      if (index >= 0) return (piece << PIECE_BITS) + index;
    }
    return this.length;
  }

  slice(start: number, end: number): string {
    const piece = start >> PIECE_BITS;
    if (piece !== end >> PIECE_BITS) return this.bytes.toString('latin1', start, end);
    return this.pieces[piece]!.slice(start & IN_PIECE, end & IN_PIECE);
  }

  hasAt(at: number, text: string): boolean {
    if (at + text.length > this.length) return false;
    for (let index = 0; index < text.length; index++)
      if (this.bytes[at + index] !== text.charCodeAt(index)) return false;
    return true;
  }
}
