import type { Bytes } from '../../../syntax/platform.js';
import { TagNames, type Tag } from '../../tags.js';
import { NONE, type Attribute } from '../../tree.js';
import type { ByteText } from '../byte-text.js';
import { Rows } from '../rows.js';
import type { HtmlSource } from '../source.js';
import { AttributeCell, findAttributeRow, listAttributes, nameBit, valueAt } from './attributes.js';
import { Byte, endsTagName, isLetter, isSpace } from './bytes.js';
import { cdataEnd, commentEnd, rawTextEnd } from './endings.js';
import { SYMBOLS, TRANSITIONS, Trie } from './tag-trie.js';

export enum Token {
  /** A whole run of characters, or a run of nothing but null characters. */
  Text,
  StartTag,
  EndTag,
  Comment,
  Doctype,
  Cdata,
  /** `</>`, which means nothing. */
  Nameless,
  EndOfPage,
}

const LINE_BREAK = /^(?:\r\n?|\n|&(?:#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;))/;
const ENDS_ATTRIBUTE_NAME = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte === Byte.Equals || endsTagName(byte)),
);

/**
 * Splits a page into the tokens of the HTML standard (13.2.5). It notes where things stand and decodes nothing.
 * Its fields describe the latest token.
 */
export class Tokenizer {
  readonly source: HtmlSource;
  readonly names = new TagNames();
  readonly attributeRows = new Rows();
  token = Token.Comment;
  start = 0;
  end = 0;
  tag = 0;
  isSelfClosing = false;
  /** The tag's attributes are the rows from this one to the last. */
  firstAttribute = 0;
  /** The `nameBit` of each of them. */
  nameBits = 0;
  private readonly bytes: Bytes;
  private readonly latin1: ByteText;
  /** A typed array's own length is a 64-bit number, which is slower to compare. */
  private readonly length: number;
  private nextNull: number;

  constructor(source: HtmlSource) {
    this.source = source;
    this.bytes = source.bytes;
    this.latin1 = source.latin1;
    this.length = source.bytes.length;
    this.nextNull = source.latin1.find('\0', 0);
  }

  /** Only SVG and MathML have CDATA sections; elsewhere one is a comment. */
  next(allowsCdata: boolean): Token {
    const { bytes, length, end: start } = this;
    this.start = start;
    if (start >= length) return (this.token = Token.EndOfPage);
    if (bytes[start] !== Byte.Less) return (this.token = this.readText(start));
    if (start + 2 >= length) return (this.token = this.readOther(start, allowsCdata));
    const isEnd = bytes[start + 1] === Byte.Slash;
    const nameStart = start + 1 + +isEnd;
    if (!isLetter(bytes[nameStart]!)) return (this.token = this.readOther(start, allowsCdata));
    let state: number = Trie.Root;
    let at = nameStart;
    for (; at < length; at++) {
      const symbol = SYMBOLS[bytes[at]!]!;
      if (symbol === Trie.EndOfName) break;
      state = TRANSITIONS[state + symbol]!;
    }
    this.tag = TRANSITIONS[state + Trie.EndOfName]! || this.names.add(this.source.name(nameStart, at));
    this.firstAttribute = this.attributeRows.length;
    this.nameBits = 0;
    this.isSelfClosing = false;
    const last = at < length && bytes[at] === Byte.Greater ? at : this.readAttributes(at);
    if (last >= length) return (this.token = this.dropCutOffTag());
    this.end = last + 1;
    return (this.token = isEnd ? Token.EndTag : Token.StartTag);
  }

  attribute(name: string): string | undefined {
    const { cells, length } = this.attributeRows;
    const row = findAttributeRow(this.source, cells, this.firstAttribute, length, name);
    return row === NONE ? undefined : valueAt(this.source, cells, row);
  }

  attributes(): Attribute[] {
    const { cells, length } = this.attributeRows;
    return listAttributes(this.source, cells, this.firstAttribute, length);
  }

  /** Reads the text of an element that can hold no tags. The next token is its end tag. */
  readRawText(tag: Tag): void {
    this.start = this.end;
    this.end = rawTextEnd(this.source, this.start, tag);
  }

  readRest(): void {
    this.start = this.end;
    this.end = this.length;
  }

  skipLineBreak(): void {
    const { latin1, end } = this;
    this.end += LINE_BREAK.exec(latin1.slice(end, latin1.find('<', end)))?.[0].length ?? 0;
  }

  skipNameless(): void {
    while (this.latin1.hasAt(this.end, '</>')) this.end += '</>'.length;
  }

  /** Reads what starts with `<` and is no whole tag. */
  private readOther(start: number, allowsCdata: boolean): Token {
    if (!this.startsMarkup(start)) return this.readText(start);
    return isLetter(this.bytes[start + 1]!) ? this.dropCutOffTag() : this.readDeclaration(start, allowsCdata);
  }

  private dropCutOffTag(): Token {
    this.start = this.end = this.length;
    return Token.EndOfPage;
  }

  /** Whether the `<` at this place is more than text. */
  private startsMarkup(at: number): boolean {
    const { bytes, length } = this;
    if (at + 1 >= length) return false;
    const second = bytes[at + 1]!;
    if (second === Byte.Slash) return at + 2 < length;
    return isLetter(second) || second === Byte.Bang || second === Byte.Question;
  }

  private readText(start: number): Token {
    if (this.nextNull < this.length) return this.readTextAmidNulls(start);
    let end = this.latin1.find('<', start + 1);
    while (end < this.length && !this.startsMarkup(end)) end = this.latin1.find('<', end + 1);
    this.end = end;
    return Token.Text;
  }

  private readTextAmidNulls(start: number): Token {
    const { bytes, length } = this;
    if (this.nextNull < start) this.nextNull = this.latin1.find('\0', start);
    const isNull = bytes[start] === Byte.Null;
    let end = start + 1;
    while (end < length && (bytes[end] === Byte.Null) === isNull) {
      if (bytes[end] === Byte.Less && this.startsMarkup(end)) break;
      end++;
    }
    this.end = end;
    return Token.Text;
  }

  /** Adds a row for each attribute, and gives the place of the tag's `>`. */
  private readAttributes(start: number): number {
    const { bytes, length } = this;
    let at = start;
    for (let slashEnd = 0; at < length;) {
      const byte = bytes[at]!;
      if (byte === Byte.Greater) {
        this.isSelfClosing = slashEnd === at;
        break;
      }
      if (SYMBOLS[byte] === Trie.EndOfName) {
        at++;
        if (byte === Byte.Slash) slashEnd = at;
        continue;
      }
      let nameEnd = at + 1;
      while (nameEnd < length && ENDS_ATTRIBUTE_NAME[bytes[nameEnd]!] === 0) nameEnd++;
      this.nameBits |= nameBit(byte, bytes[nameEnd - 1]!);
      if (nameEnd + 1 < length && bytes[nameEnd] === Byte.Equals && bytes[nameEnd + 1] === Byte.Quote) {
        const valueEnd = this.latin1.find('"', nameEnd + 2);
        this.addAttribute(at, nameEnd, nameEnd + 2, valueEnd);
        at = valueEnd + 1;
      } else at = this.readRareValue(at, nameEnd);
    }
    return at;
  }

  /** Reads what follows an attribute's name, if that is not `="`. */
  private readRareValue(nameStart: number, nameEnd: number): number {
    const { bytes, length } = this;
    let end = this.skipSpaces(nameEnd);
    let valueStart = end;
    let valueEnd = end;
    if (end < length && bytes[end] === Byte.Equals) {
      valueStart = this.skipSpaces(end + 1);
      const quote = valueStart < length ? bytes[valueStart]! : Byte.Null;
      if (quote === Byte.Quote || quote === Byte.Apostrophe) {
        valueEnd = this.latin1.find(quote === Byte.Quote ? '"' : "'", ++valueStart);
        end = valueEnd + 1;
      } else {
        end = valueEnd = this.unquotedValueEnd(valueStart);
      }
    }
    this.addAttribute(nameStart, nameEnd, valueStart, valueEnd);
    return end;
  }

  private addAttribute(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    const row = this.attributeRows.add(AttributeCell.Width);
    const { cells } = this.attributeRows;
    cells[row + AttributeCell.NameStart] = nameStart;
    cells[row + AttributeCell.NameEnd] = nameEnd;
    cells[row + AttributeCell.ValueStart] = valueStart;
    cells[row + AttributeCell.ValueEnd] = valueEnd;
  }

  private skipSpaces(start: number): number {
    const { bytes, length } = this;
    let at = start;
    while (at < length && isSpace(bytes[at]!)) at++;
    return at;
  }

  private unquotedValueEnd(start: number): number {
    const { bytes, length } = this;
    let at = start;
    while (at < length && bytes[at] !== Byte.Greater && !isSpace(bytes[at]!)) at++;
    return at;
  }

  /** Reads markup that is not a tag. */
  private readDeclaration(start: number, allowsCdata: boolean): Token {
    const { source, latin1, length } = this;
    if (allowsCdata && latin1.hasAt(start, '<![CDATA[')) {
      this.end = Math.min(cdataEnd(source, start + '<![CDATA['.length) + 1, length);
      return Token.Cdata;
    }
    const isComment = latin1.hasAt(start, '<!--');
    const last = isComment ? commentEnd(source, start + '<!--'.length) : latin1.find('>', start);
    this.end = Math.min(last + 1, length);
    if (isComment) return Token.Comment;
    if (latin1.hasAt(start, '</>')) return Token.Nameless;
    return /^<!doctype/i.test(latin1.slice(start, this.end)) ? Token.Doctype : Token.Comment;
  }
}
