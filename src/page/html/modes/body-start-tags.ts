// What each start tag does in the body (13.2.6.4.7).
import { HEADINGS, Tag, TagSet } from '../../tags.js';
import { NONE } from '../../tree.js';
import { closeFormatting } from '../adoption.js';
import { Mode, type Construction } from '../construction.js';
import { Cell, Flag } from '../content.js';
import { isQuirky } from '../doctype.js';
import { insertForeign } from './foreign.js';
import { insertHeadContent, mergeHtml } from './head.js';
import { byTag, type TagRule } from './tag-rules.js';

export const BLOCK_NAMES = `address article aside blockquote center details dialog dir div dl fieldset figcaption figure
  footer header hgroup main menu nav ol search section summary ul`;
export const FORMATTING_NAMES = 'b big code em font i s small strike strong tt u';

const OPTIONAL_END_TAGS = new TagSet('dd dt li optgroup option p rb rp rt rtc');
const TABLE_MODES = [Mode.InTable, Mode.InCaption, Mode.InTableBody, Mode.InRow, Mode.InCell];
const DEFINITION_PARTS = [Tag.Dd, Tag.Dt];
const BODY_DEPTH = 2;

/** Closes the elements that need no end tag, up to one with the tag `kept`. */
export function closeOptional({ open }: Construction, kept = NONE): void {
  while (OPTIONAL_END_TAGS.has(open.tag) && open.tag !== kept) open.pop();
}

function hasParagraph({ open }: Construction): boolean {
  const depth = open.find(Tag.P);
  return depth > open.find(Tag.Button) && open.isInScope(depth);
}

/** Tells whether there was one. */
export function closeParagraph(page: Construction): boolean {
  if (!hasParagraph(page)) return false;
  page.open.close(page.open.find(Tag.P));
  return true;
}

export function isHiddenInput({ tokenizer }: Construction): boolean {
  return tokenizer.attribute('type')?.toLowerCase() === 'hidden';
}

function hasBody({ open }: Construction): boolean {
  return open.depth >= BODY_DEPTH && open.tagAt(BODY_DEPTH) === Tag.Body;
}

const inline: TagRule = (page, tag) => {
  page.reopenFormatting();
  page.insert(tag);
};

const block: TagRule = (page, tag) => {
  closeParagraph(page);
  page.insert(tag);
};

const formatted: TagRule = (page, tag) => {
  page.reopenFormatting();
  page.formatting.add(page.insert(tag));
};

const empty: TagRule = (page, tag) => {
  page.reopenFormatting();
  page.append(tag);
  page.allowsFrameset &&= tag === Tag.Input && isHiddenInput(page);
};

const link: TagRule = (page, tag) => {
  const { formatting, open } = page;
  const index = formatting.findTag(tag);
  if (index !== NONE) {
    const { node } = formatting.entries[index]!;
    closeFormatting(page, tag);
    open.remove(node);
    if (formatting.findNode(node) !== NONE) formatting.removeAt(formatting.findNode(node));
  }
  formatted(page, tag);
};

const listItem: TagRule = (page, tag) => {
  const { open } = page;
  const depth = tag === Tag.Li ? open.find(tag) : open.findAny(DEFINITION_PARTS);
  if (!open.hasListBarrierAbove(depth)) open.close(depth);
  page.allowsFrameset = false;
  block(page, tag);
};

const table: TagRule = (page, tag) => {
  if (hasParagraph(page) && !isQuirky(page.doctype)) closeParagraph(page);
  const text = page.draft.get(page.open.node, Cell.LastText);
  const node = page.insert(tag);
  if (text !== NONE) page.textBefore.set(node, text);
  page.allowsFrameset = false;
  page.mode = Mode.InTable;
};

export const startTagInBody = byTag(inline, {
  [`${BLOCK_NAMES} p`]: block,
  [FORMATTING_NAMES]: formatted,
  a: link,
  'li dd dt': listItem,
  table,
  'area br embed img input keygen wbr': empty,
  image: (page) => empty(page, Tag.Img),
  'param source track': (page, tag) => page.append(tag),
  'base basefont bgsound link meta noframes script style template title': insertHeadContent,
  'caption col colgroup frame head tbody td tfoot th thead tr': () => {},
  html: mergeHtml,
  body(page) {
    if (!hasBody(page) || page.isInTemplate) return;
    page.allowsFrameset = false;
    page.draft.mergeAttributes(page.open.nodeAt(BODY_DEPTH));
  },
  frameset(page, tag) {
    if (!hasBody(page) || !page.allowsFrameset) return;
    page.draft.move(page.open.nodeAt(BODY_DEPTH), 'away', NONE);
    page.open.close(BODY_DEPTH);
    page.insert(tag);
    page.mode = Mode.InFrameset;
  },
  'h1 h2 h3 h4 h5 h6'(page, tag) {
    closeParagraph(page);
    if (HEADINGS.has(page.open.tag)) page.open.pop();
    page.insert(tag);
  },
  hr(page, tag) {
    closeParagraph(page);
    page.append(tag);
    page.allowsFrameset = false;
  },
  'pre listing'(page, tag) {
    block(page, tag);
    page.tokenizer.skipNameless();
    page.tokenizer.skipLineBreak();
    page.allowsFrameset = false;
  },
  plaintext(page, tag) {
    const { tokenizer } = page;
    block(page, tag);
    tokenizer.readRest();
    if (tokenizer.start < tokenizer.end) page.reopenFormatting();
    page.insertText(tokenizer.start, tokenizer.end, Flag.Literal);
  },
  'iframe noembed textarea xmp'(page, tag) {
    if (tag === Tag.Xmp) {
      closeParagraph(page);
      page.reopenFormatting();
    }
    page.allowsFrameset &&= tag === Tag.Noembed;
    page.insertWithText(tag);
  },
  form(page, tag) {
    if (page.form !== NONE && !page.isInTemplate) return;
    block(page, tag);
    if (!page.isInTemplate) page.form = page.open.node;
  },
  button(page, tag) {
    page.open.closeInScope(page.open.find(tag));
    inline(page, tag);
    page.allowsFrameset = false;
  },
  select(page, tag) {
    inline(page, tag);
    page.allowsFrameset = false;
    page.mode = TABLE_MODES.includes(page.mode) ? Mode.InSelectInTable : Mode.InSelect;
  },
  'option optgroup'(page, tag) {
    if (page.open.tag === Tag.Option) page.open.pop();
    inline(page, tag);
  },
  nobr(page, tag) {
    page.reopenFormatting();
    if (page.open.isInScope(page.open.find(tag))) closeFormatting(page, tag);
    formatted(page, tag);
  },
  'applet marquee object'(page, tag) {
    inline(page, tag);
    page.formatting.addMarker();
    page.allowsFrameset = false;
  },
  'rb rp rt rtc'(page, tag) {
    const kept = tag === Tag.Rp || tag === Tag.Rt ? Tag.Rtc : NONE;
    if (page.open.isInScope(page.open.find(Tag.Ruby))) closeOptional(page, kept);
    page.insert(tag);
  },
  'math svg'(page, tag) {
    page.reopenFormatting();
    insertForeign(page, tag, tag === Tag.Svg ? Flag.Svg : Flag.MathMl);
  },
});
