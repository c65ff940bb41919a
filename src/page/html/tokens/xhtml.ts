import { VOID_TAGS, type Tag } from '../../tags.js';
import { Token, Tokenizer } from './tokenizer.js';

/**
 * Reads the two things in which XML's syntax differs where it matters: `<script/>` is a whole element, and a CDATA
 * section is text. The rest is read as HTML, so a page gives the same tree under either of its labels.
 */
export class XhtmlTokenizer extends Tokenizer {
  private owesEndTag = false;

  override next(): Token {
    if (this.owesEndTag) {
      this.owesEndTag = false;
      this.start = this.end;
      return (this.token = Token.EndTag);
    }
    const token = super.next(true);
    this.owesEndTag = token === Token.StartTag && this.isSelfClosing && !VOID_TAGS.has(this.tag);
    if (this.owesEndTag) this.isSelfClosing = false;
    return token;
  }

  override readRawText(tag: Tag): void {
    if (this.owesEndTag) this.start = this.end;
    else super.readRawText(tag);
  }

  override skipLineBreak(): void {
    if (!this.owesEndTag) super.skipLineBreak();
  }
}
