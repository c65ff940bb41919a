// The modes in and after the body (13.2.6.4.7, 13.2.6.4.19 and 13.2.6.4.22).
import { Tag } from '../../tags.js';
import { NONE } from '../../tree.js';
import { closeFormatting, closeInline } from '../adoption.js';
import { Mode, type Rules } from '../construction.js';
import { BLOCK_NAMES, closeOptional, closeParagraph, FORMATTING_NAMES, startTagInBody } from './body-start-tags.js';
import { byTag } from './tag-rules.js';
import { closeTemplate } from './template.js';

const HEADING_TAGS = [Tag.H1, Tag.H2, Tag.H3, Tag.H4, Tag.H5, Tag.H6];
const LISTS = [Tag.Ol, Tag.Ul];

const endTagInBody = byTag(closeInline, {
  [`${BLOCK_NAMES} button dd dt listing pre`]: ({ open }, tag) => open.closeInScope(open.find(tag)),
  [`${FORMATTING_NAMES} a nobr`]: closeFormatting,
  'h1 h2 h3 h4 h5 h6': ({ open }) => open.closeInScope(open.findAny(HEADING_TAGS)),
  template: closeTemplate,
  'body html'(page) {
    if (page.open.isInScope(page.open.find(Tag.Body))) page.mode = Mode.AfterBody;
  },
  p(page, tag) {
    if (closeParagraph(page)) return;
    page.imply(tag);
    page.open.pop();
  },
  li({ open }, tag) {
    if (open.find(tag) > open.findAny(LISTS)) open.closeInScope(open.find(tag));
  },
  br(page, tag) {
    page.reopenFormatting();
    page.imply(tag);
    page.open.pop();
    page.allowsFrameset = false;
  },
  form(page, tag) {
    const { open, form } = page;
    if (page.isInTemplate) {
      open.closeInScope(open.find(tag));
      return;
    }
    page.form = NONE;
    if (form === NONE || !open.isInScope(open.find(tag))) return;
    closeOptional(page);
    open.remove(form);
  },
  'applet marquee object'({ open, formatting }, tag) {
    if (open.closeInScope(open.find(tag))) formatting.clearToMarker();
  },
});

export const inBody: Rules = {
  startTag: startTagInBody,
  endTag: endTagInBody,
  text(page, start, end) {
    if (page.isNull(start)) return;
    page.reopenFormatting();
    page.insertText(start, end);
    page.allowsFrameset &&= page.isSpace(start, end);
  },
};

/** What follows `</body>` still goes into the body, except for comments. */
export const afterBody: Rules = {
  startTag: (page, tag) => (tag === Tag.Html ? inBody : page.enter(Mode.InBody)).startTag(page, tag),
  endTag: (page, tag) => page.enter(Mode.InBody).endTag(page, tag),
  text: (page, start, end) => (page.isSpace(start, end) ? inBody : page.enter(Mode.InBody)).text(page, start, end),
};
