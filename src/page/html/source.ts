import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { Bytes } from '../../syntax/platform.js';
import { lineFinder } from '../lines.js';
import { ByteText } from './byte-text.js';
import { Byte, isSpace } from './tokens/bytes.js';

/** How the character references in a stretch of the source are read. */
export enum References {
  InText,
  InAttribute,
  Literal,
}

const SPACE_REFERENCE = /^&(?:#0*(?:9|10|12|13|32)(?!\d);?|#[xX]0*(?:[9aAcCdD]|20)(?![\da-fA-F]);?|Tab;|NewLine;)/;
const CHECKPOINT_STEP = 256;

/** The work that a byte makes when it is decoded. */
enum Need {
  Nothing = 0,
  Utf8 = 1,
  References = 2,
  Return = 4,
  Null = 8,
}

const NEEDS = new Uint8Array(256).fill(Need.Utf8, Byte.FirstNonAscii);
NEEDS[Byte.Ampersand] = Need.References;
NEEDS[Byte.Return] = Need.Return;
NEEDS[Byte.Null] = Need.Null;

const EACH_BYTE = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

/** Whether any of four bytes needs work. Taking 1 from a byte of 0 sets its high bit. */
function needsAny(four: number): boolean {
  const ampersands = (four ^ (Byte.Ampersand * EACH_BYTE)) - EACH_BYTE;
  const returns = (four ^ (Byte.Return * EACH_BYTE)) - EACH_BYTE;
  return ((four | (four - EACH_BYTE) | ampersands | returns) & HIGH_BITS) !== 0;
}

/** A page as UTF-8. It is parsed as bytes, and only the stretches that a rule reads are decoded. */
export class HtmlSource {
  readonly bytes: Bytes;
  readonly latin1: ByteText;
  private readonly view: DataView;
  private findLine: ((offset: number) => number) | undefined = undefined;
  /** The offset in the decoded text of every `CHECKPOINT_STEP`th byte, as far as was asked for. */
  private readonly checkpoints = [0];

  constructor(bytes: Bytes) {
    this.bytes = bytes;
    this.latin1 = new ByteText(bytes);
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  lineAt(offset: number): number {
    return (this.findLine ??= lineFinder(this.bytes.toString('latin1')))(offset);
  }

  decode(start: number, end: number, references: References): string {
    const needs = this.needsOf(start, end);
    return needs === Need.Nothing ? this.latin1.slice(start, end) : this.decodeWith(needs, start, end, references);
  }

  /** The name of a tag or an attribute, in which only ASCII letters lose their case. */
  name(start: number, end: number): string {
    const name = this.decode(start, end, References.Literal);
    return /[A-Z]/.test(name) ? name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()) : name;
  }

  /** Where the white space at the start of a text ends. It may be spelt as character references. */
  skipSpace(start: number, end: number): number {
    const { bytes, latin1 } = this;
    for (let at = start; at < end; at++) {
      if (isSpace(bytes[at]!)) continue;
      if (bytes[at] !== Byte.Ampersand) return at;
      const reference = SPACE_REFERENCE.exec(latin1.slice(at, Math.min(end, latin1.find('&', at + 1))));
      if (!reference) return at;
      at += reference[0].length - 1;
    }
    return end;
  }

  /** Turns an offset in the bytes into one in the decoded text. */
  textOffset(offset: number): number {
    const { checkpoints } = this;
    const index = Math.floor(offset / CHECKPOINT_STEP);
    for (let last = checkpoints.length - 1; last < index; last++) {
      checkpoints.push(checkpoints[last]! + this.textLength(last * CHECKPOINT_STEP, (last + 1) * CHECKPOINT_STEP));
    }
    return checkpoints[index]! + this.textLength(index * CHECKPOINT_STEP, offset);
  }

  private needsOf(start: number, end: number): Need {
    const { view } = this;
    if (end - start < 4) return this.needsOfEach(start, end);
    let needs = Need.Nothing;
    for (let at = start; at < end - 4; at += 4)
      if (needsAny(view.getInt32(at, true))) needs |= this.needsOfEach(at, at + 4);
    return needsAny(view.getInt32(end - 4, true)) ? needs | this.needsOfEach(end - 4, end) : needs;
  }

  private needsOfEach(start: number, end: number): Need {
    let needs = Need.Nothing;
    for (let at = start; at < end; at++) needs |= NEEDS[this.bytes[at]!]!;
    return needs;
  }

  private decodeWith(needs: Need, start: number, end: number, references: References): string {
    let text = needs & Need.Utf8 ? this.bytes.toString('utf8', start, end) : this.latin1.slice(start, end);
    if (needs & Need.Return) text = text.replace(/\r\n?/g, '\n');
    if (needs & Need.Null) text = text.replaceAll('\0', '\uFFFD');
    if (!(needs & Need.References) || references === References.Literal) return text;
    return references === References.InText ? decodeHTML(text) : decodeHTMLAttribute(text);
  }

  private textLength(start: number, end: number): number {
    let length = 0;
    for (let at = start; at < end; at++) {
      const byte = this.bytes[at]!;
      // A continuation byte adds nothing, and a character of four bytes is a surrogate pair.
      if ((byte & 0xc0) !== 0x80) length += byte >= 0xf0 ? 2 : 1;
    }
    return length;
  }
}
