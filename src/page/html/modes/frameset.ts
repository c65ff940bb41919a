// The modes of a page that has frames in place of a body (13.2.6.4.20, 13.2.6.4.21 and 13.2.6.4.23).
import { Tag } from '../../tags.js';
import { Mode, type Rules } from '../construction.js';
import { mergeHtml } from './head.js';

export const afterFrameset: Rules = {
  startTag(page, tag) {
    if (tag === Tag.Html) mergeHtml(page);
    else if (tag === Tag.Noframes) page.insertWithText(tag);
  },
  endTag(page, tag) {
    if (tag === Tag.Html) page.mode = Mode.AfterAfterFrameset;
  },
  text: (page, start, end) => page.insertSpaceOnly(start, end),
};

export const inFrameset: Rules = {
  startTag(page, tag) {
    if (tag === Tag.Frameset) page.insert(tag);
    else if (tag === Tag.Frame) page.append(tag);
    else afterFrameset.startTag(page, tag);
  },
  endTag(page, tag) {
    if (tag !== Tag.Frameset) return;
    page.open.pop();
    if (page.open.tag !== Tag.Frameset) page.mode = Mode.AfterFrameset;
  },
  text: afterFrameset.text,
};
