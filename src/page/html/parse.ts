import type { Bytes } from '../../syntax/platform.js';
import { keepAlive } from '../memory.js';
import { TagSet } from '../tags.js';
import type { Tree } from '../tree.js';
import { closeFormatting } from './adoption.js';
import { Construction, Mode } from './construction.js';
import { BLOCK_NAMES, FORMATTING_NAMES, startTagInBody } from './modes/body-start-tags.js';
import { inBody } from './modes/body.js';
import { foreignEndTag, foreignStartTag, foreignText, insertCdata, isInForeignContent } from './modes/foreign.js';
import { completeSkeleton } from './modes/head.js';
import { RULES } from './modes/rules.js';
import { placeTableText, TABLE_PARTS } from './modes/table.js';
import { HtmlSource } from './source.js';
import { Token, Tokenizer } from './tokens/tokenizer.js';

/** The elements whose end tag, in the body, does nothing but close them if they are the current one. */
const SIMPLY_CLOSED = new TagSet(`${BLOCK_NAMES} dd dt h1 h2 h3 h4 h5 h6 label li p span`);

const FORMATTING = new TagSet(`${FORMATTING_NAMES} a`);

/** Reads up to the first token that matters, and keeps it if it is the doctype. Gives the token to go on with. */
function readPrologue(page: Construction): Token {
  const { tokenizer } = page;
  for (;;) {
    const token = tokenizer.next(false);
    const { start, end } = tokenizer;
    if (token === Token.Doctype) page.doctype = tokenizer.source.latin1.slice(start, end);
    const isSpace = token === Token.Text && page.isSpace(start, end);
    if (!isSpace && token !== Token.Comment && token !== Token.Nameless) return token;
  }
}

/**
 * Hands each token to the rules for foreign content or to those of the current mode. Nearly all tokens stand in the
 * body or in a cell, and go there by a short cut.
 */
function construct(page: Construction): void {
  const { tokenizer, open, tableText } = page;
  for (let token = readPrologue(page); token !== Token.EndOfPage; token = tokenizer.next(isInForeignContent(page))) {
    const isInBody = (page.mode === Mode.InBody || page.mode === Mode.InCell) && !open.isForeign;
    if (token === Token.Text) {
      if (isInBody) inBody.text(page, tokenizer.start, tokenizer.end);
      else if (isInForeignContent(page)) foreignText(page, tokenizer.start, tokenizer.end);
      else RULES[page.mode].text(page, tokenizer.start, tokenizer.end);
      continue;
    }
    if (tableText.length > 0 && token !== Token.Nameless) placeTableText(page);
    const { tag } = tokenizer;
    if (token === Token.StartTag) {
      if (isInBody && !TABLE_PARTS.has(tag)) startTagInBody(page, tag);
      else if (!open.isForeign || !foreignStartTag(page, tag)) RULES[page.mode].startTag(page, tag);
    } else if (token === Token.EndTag) {
      if (isInBody && tag === open.tag && SIMPLY_CLOSED.has(tag)) open.pop();
      else if (isInBody && FORMATTING.has(tag)) closeFormatting(page, tag);
      else if (!open.isForeign || !foreignEndTag(page, tag)) RULES[page.mode].endTag(page, tag);
    } else if (token === Token.Comment) {
      page.insertComment();
    } else if (token === Token.Cdata) {
      insertCdata(page);
    }
  }
}

/** Parses UTF-8 by the HTML standard, with scripting off. The tree reads from these bytes for as long as it lives. */
export function parseHtml(bytes: Bytes, maxNodes: number, Syntax = Tokenizer): Tree {
  const page = new Construction(new Syntax(new HtmlSource(bytes)), RULES, maxNodes);
  construct(page);
  placeTableText(page);
  completeSkeleton(page);
  page.open.close(1);
  const tree = page.draft.finish();
  keepAlive('html', [page, tree], bytes.length);
  return tree;
}
