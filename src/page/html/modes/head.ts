// The modes up to the start of the body (13.2.6.4.2 to 13.2.6.4.6).
import { Tag, TagSet } from '../../tags.js';
import { Mode, type Construction, type Rules } from '../construction.js';
import { closeTemplate, openTemplate } from './template.js';

export const HEAD_CONTENT = new TagSet('base basefont bgsound link meta noframes script style template title');
const NOSCRIPT_CONTENT = new TagSet('basefont bgsound link meta noframes style');
const WITH_TEXT = new TagSet('noframes script style title');
/** The end tags that are not ignored before the body. */
const EARLY_END_TAGS = new TagSet('head body html br');

/** Inserts an element of `HEAD_CONTENT`, wherever it stands. */
export function insertHeadContent(page: Construction, tag: number): void {
  if (tag === Tag.Template) openTemplate(page);
  else if (WITH_TEXT.has(tag)) page.insertWithText(tag);
  else page.append(tag);
}

/** A further `<html>` only adds its attributes to the first. */
export function mergeHtml(page: Construction): void {
  if (!page.isInTemplate) page.draft.mergeAttributes(page.open.nodeAt(1));
}

type Advance = (page: Construction) => Rules;

/** The rule for text in a mode that takes only white space, and that `advance` ends. */
function textEnding(advance: Advance, space: 'kept' | 'dropped'): Rules['text'] {
  return (page, start, end) => {
    const wordsStart = page.tokenizer.source.skipSpace(start, end);
    if (space === 'kept') page.insertText(start, wordsStart);
    if (wordsStart < end) advance(page).text(page, wordsStart, end);
  };
}

const implyHtml: Advance = (page) => {
  page.imply(Tag.Html);
  return page.enter(Mode.BeforeHead);
};

const implyHead: Advance = (page) => {
  page.head = page.imply(Tag.Head);
  return page.enter(Mode.InHead);
};

const closeNoscript: Advance = (page) => {
  page.open.pop();
  return page.enter(Mode.InHead);
};

const closeHead: Advance = (page) => {
  page.open.pop();
  return page.enter(Mode.AfterHead);
};

const implyBody: Advance = (page) => {
  page.imply(Tag.Body);
  return page.enter(Mode.InBody);
};

/** Adds the `html`, `head` and `body` that a page has not come to by its end. */
export function completeSkeleton(page: Construction): void {
  while (page.isInTemplate) closeTemplate(page);
  if (page.mode === Mode.BeforeHtml) implyHtml(page);
  if (page.mode === Mode.BeforeHead) implyHead(page);
  if (page.mode === Mode.InHeadNoscript) closeNoscript(page);
  if (page.mode === Mode.InHead) closeHead(page);
  if (page.mode === Mode.AfterHead) implyBody(page);
}

export const beforeHtml: Rules = {
  startTag(page, tag) {
    if (tag !== Tag.Html) return implyHtml(page).startTag(page, tag);
    page.insert(tag);
    page.mode = Mode.BeforeHead;
  },
  endTag(page, tag) {
    if (EARLY_END_TAGS.has(tag)) implyHtml(page).endTag(page, tag);
  },
  text: textEnding(implyHtml, 'dropped'),
};

export const beforeHead: Rules = {
  startTag(page, tag) {
    if (tag === Tag.Html) return mergeHtml(page);
    if (tag !== Tag.Head) return implyHead(page).startTag(page, tag);
    page.head = page.insert(tag);
    page.mode = Mode.InHead;
  },
  endTag(page, tag) {
    if (EARLY_END_TAGS.has(tag)) implyHead(page).endTag(page, tag);
  },
  text: textEnding(implyHead, 'dropped'),
};

export const inHead: Rules = {
  startTag(page, tag) {
    if (HEAD_CONTENT.has(tag)) return insertHeadContent(page, tag);
    if (tag === Tag.Html) return mergeHtml(page);
    if (tag === Tag.Noscript) {
      page.insert(tag);
      page.mode = Mode.InHeadNoscript;
    } else if (tag !== Tag.Head) {
      closeHead(page).startTag(page, tag);
    }
  },
  endTag(page, tag) {
    if (tag === Tag.Head) closeHead(page);
    else if (EARLY_END_TAGS.has(tag)) closeHead(page).endTag(page, tag);
  },
  text: textEnding(closeHead, 'kept'),
};

export const inHeadNoscript: Rules = {
  startTag(page, tag) {
    if (NOSCRIPT_CONTENT.has(tag)) insertHeadContent(page, tag);
    else if (tag === Tag.Html) mergeHtml(page);
    else if (tag !== Tag.Head && tag !== Tag.Noscript) closeNoscript(page).startTag(page, tag);
  },
  endTag(page, tag) {
    if (tag === Tag.Noscript) closeNoscript(page);
    else if (tag === Tag.Br) closeNoscript(page).endTag(page, tag);
  },
  text: textEnding(closeNoscript, 'kept'),
};

function addToClosedHead(page: Construction, tag: number): void {
  const { open, draft, head } = page;
  const node = draft.size;
  open.push(head, Tag.Head);
  insertHeadContent(page, tag);
  open.remove(head);
  // White space may have come after the head, so this node is not next in document order.
  draft.move(node, 'into', head);
}

export const afterHead: Rules = {
  startTag(page, tag) {
    if (HEAD_CONTENT.has(tag)) return addToClosedHead(page, tag);
    if (tag === Tag.Html) return mergeHtml(page);
    if (tag === Tag.Body || tag === Tag.Frameset) {
      page.insert(tag);
      page.allowsFrameset = false;
      page.mode = tag === Tag.Body ? Mode.InBody : Mode.InFrameset;
    } else if (tag !== Tag.Head) {
      implyBody(page).startTag(page, tag);
    }
  },
  endTag(page, tag) {
    if (tag !== Tag.Head && EARLY_END_TAGS.has(tag)) implyBody(page).endTag(page, tag);
  },
  text: textEnding(implyBody, 'kept'),
};
