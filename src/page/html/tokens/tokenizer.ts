import { TagNames, type Tag } from '../../tags.js';
import type { Attribute } from '../../tree.js';
import { Rows } from '../rows.js';
import type { HtmlSource } from '../source.js';
import { AttributeCell, findAttribute, listAttributes } from './attributes.js';
import { Byte, endsTagName, isLetter, isSpace } from './bytes.js';
import { commentEnd, indexOrEnd, rawTextEnd } from './endings.js';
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

const LINE_BREAK = /\r\n?|\n|&(?:#0*10(?!\d);?|#[xX]0*[aA](?![\da-fA-F]);?|NewLine;)/y;
/** Up to this many bytes, a loop finds a byte sooner than a call of `indexOf` does. */
const SHORT_RUN = 12;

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
  private readonly bytes: Buffer;
  /** A typed array's own length is a 64-bit number, which is slower to compare. */
  private readonly length: number;
  private nextNull: number;

  constructor(source: HtmlSource) {
    this.source = source;
    this.bytes = source.bytes;
    this.length = source.bytes.length;
    this.nextNull = indexOrEnd(source, '\0', 0);
  }

  /** Only SVG and MathML have CDATA sections; elsewhere one is a comment. */
  next(allowsCdata: boolean): Token {
    this.start = this.end;
    return (this.token = this.read(this.end, allowsCdata));
  }

  attribute(name: string): string | undefined {
    const { cells, length } = this.attributeRows;
    return findAttribute(this.source, cells, this.firstAttribute, length, name);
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
    LINE_BREAK.lastIndex = this.end;
    if (LINE_BREAK.test(this.source.latin1)) this.end = LINE_BREAK.lastIndex;
  }

  skipNameless(): void {
    while (this.source.latin1.startsWith('</>', this.end)) this.end += '</>'.length;
  }

  private read(start: number, allowsCdata: boolean): Token {
    const { bytes, length } = this;
    if (start >= length) return Token.EndOfPage;
    if (bytes[start] !== Byte.Less || !this.startsMarkup(start)) return this.readText(start);
    const second = bytes[start + 1]!;
    if (isLetter(second)) return this.readTag(start + 1, Token.StartTag);
    if (second === Byte.Slash && isLetter(bytes[start + 2]!)) return this.readTag(start + 2, Token.EndTag);
    return this.readDeclaration(start, allowsCdata);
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
    if (this.nextNull < start) this.nextNull = indexOrEnd(this.source, '\0', start);
    if (this.nextNull < this.length) return this.readTextAmidNulls(start);
    let end = this.find(Byte.Less, '<', start + 1);
    while (end < this.length && !this.startsMarkup(end)) end = this.find(Byte.Less, '<', end + 1);
    this.end = end;
    return Token.Text;
  }

  private readTextAmidNulls(start: number): Token {
    const { bytes, length } = this;
    const isNull = bytes[start] === Byte.Null;
    let end = start + 1;
    while (end < length && (bytes[end] === Byte.Null) === isNull) {
      if (bytes[end] === Byte.Less && this.startsMarkup(end)) break;
      end++;
    }
    this.end = end;
    return Token.Text;
  }

  private find(byte: Byte, character: string, from: number): number {
    const { bytes, length } = this;
    const near = Math.min(from + SHORT_RUN, length);
    for (let at = from; at < near; at++) if (bytes[at] === byte) return at;
    return indexOrEnd(this.source, character, near);
  }

  private readTag(nameStart: number, token: Token): Token {
    const { bytes, length } = this;
    let state: number = Trie.Root;
    let at = nameStart;
    for (; at < length; at++) {
      const symbol = SYMBOLS[bytes[at]!]!;
      if (symbol === Trie.EndOfName) break;
      state = TRANSITIONS[state + symbol]!;
    }
    this.tag = TRANSITIONS[state + Trie.EndOfName]! || this.names.add(this.source.name(nameStart, at));
    this.firstAttribute = this.attributeRows.length;
    this.isSelfClosing = false;
    while (at < length) {
      const byte = bytes[at]!;
      if (byte === Byte.Greater) {
        this.end = at + 1;
        return token;
      }
      this.isSelfClosing = byte === Byte.Slash;
      at = this.isSelfClosing || isSpace(byte) ? at + 1 : this.readAttribute(at);
    }
    // A tag that is cut off is dropped.
    this.start = this.end = length;
    return Token.EndOfPage;
  }

  /** Adds an attribute's row, and gives the place after it. */
  private readAttribute(nameStart: number): number {
    const { bytes, length } = this;
    let nameEnd = nameStart + 1;
    for (; nameEnd < length; nameEnd++) {
      const byte = bytes[nameEnd]!;
      if (byte <= Byte.Greater && (byte === Byte.Equals || endsTagName(byte))) break;
    }
    let end = this.skipSpaces(nameEnd);
    let valueStart = end;
    let valueEnd = end;
    if (end < length && bytes[end] === Byte.Equals) {
      valueStart = this.skipSpaces(end + 1);
      const quote = valueStart < length ? bytes[valueStart]! : Byte.Null;
      if (quote === Byte.Quote || quote === Byte.Apostrophe) {
        valueEnd = this.find(quote, quote === Byte.Quote ? '"' : "'", ++valueStart);
        end = valueEnd + 1;
      } else {
        end = valueEnd = this.unquotedValueEnd(valueStart);
      }
    }
    const row = this.attributeRows.add(AttributeCell.Width);
    const { cells } = this.attributeRows;
    cells[row + AttributeCell.NameStart] = nameStart;
    cells[row + AttributeCell.NameEnd] = nameEnd;
    cells[row + AttributeCell.ValueStart] = valueStart;
    cells[row + AttributeCell.ValueEnd] = valueEnd;
    return end;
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
    const { source } = this;
    const { latin1 } = source;
    if (allowsCdata && latin1.startsWith('<![CDATA[', start)) {
      this.end = Math.min(indexOrEnd(source, ']]>', start) + ']]>'.length, latin1.length);
      return Token.Cdata;
    }
    const isComment = latin1.startsWith('<!--', start);
    const last = isComment ? commentEnd(source, start + '<!--'.length) : indexOrEnd(source, '>', start);
    this.end = Math.min(last + 1, latin1.length);
    if (isComment) return Token.Comment;
    if (latin1.startsWith('</>', start)) return Token.Nameless;
    return /^<!doctype/i.test(latin1.slice(start, this.end)) ? Token.Doctype : Token.Comment;
  }
}
