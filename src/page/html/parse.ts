import { keepSpecimen } from '../memory.js';
import type { Tree } from '../tree.js';
import { Construction } from './construction.js';
import { foreignEndTag, foreignStartTag, foreignText, insertCdata, isInForeignContent } from './modes/foreign.js';
import { completeSkeleton } from './modes/head.js';
import { RULES } from './modes/rules.js';
import { placeTableText } from './modes/table.js';
import { HtmlSource } from './source.js';
import { Token, Tokenizer } from './tokens/tokenizer.js';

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

/** Hands each token to the rules for foreign content or to those of the current mode. */
function construct(page: Construction): void {
  const { tokenizer, open, tableText } = page;
  for (let token = readPrologue(page); token !== Token.EndOfPage; token = tokenizer.next(isInForeignContent(page))) {
    if (token === Token.Text) {
      if (isInForeignContent(page)) foreignText(page, tokenizer.start, tokenizer.end);
      else RULES[page.mode].text(page, tokenizer.start, tokenizer.end);
      continue;
    }
    if (tableText.length > 0 && token !== Token.Nameless) placeTableText(page);
    const { tag } = tokenizer;
    if (token === Token.StartTag) {
      if (!open.isForeign || !foreignStartTag(page, tag)) RULES[page.mode].startTag(page, tag);
    } else if (token === Token.EndTag) {
      if (!open.isForeign || !foreignEndTag(page, tag)) RULES[page.mode].endTag(page, tag);
    } else if (token === Token.Comment) {
      page.insertComment();
    } else if (token === Token.Cdata) {
      insertCdata(page);
    }
  }
}

/** Parses UTF-8 by the HTML standard, with scripting off. The tree reads from these bytes for as long as it lives. */
export function parseHtml(bytes: Buffer, maxNodes: number): Tree {
  const page = new Construction(new Tokenizer(new HtmlSource(bytes)), RULES, maxNodes);
  construct(page);
  placeTableText(page);
  completeSkeleton(page);
  page.open.close(1);
  const tree = page.draft.finish();
  keepSpecimen('html', [page, tree], bytes.length);
  return tree;
}
