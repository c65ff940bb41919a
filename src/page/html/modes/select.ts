// The modes inside <select> (13.2.6.4.16 and 13.2.6.4.17), which holds little but options.
import { Tag, TagSet } from '../../tags.js';
import type { Construction, Rules } from '../construction.js';
import { insertHeadContent, mergeHtml } from './head.js';
import { byTag } from './tag-rules.js';
import { closeTemplate, leave } from './template.js';

const TABLE_TAGS = new TagSet('caption table tbody td tfoot th thead tr');

function closeCurrent({ open }: Construction, tag: Tag): void {
  if (open.tag === tag) open.pop();
}

export const inSelect: Rules = {
  startTag: byTag(() => {}, {
    html: mergeHtml,
    'script template': insertHeadContent,
    select: leave,
    'input keygen textarea': (page, tag) => leave(page, Tag.Select).startTag(page, tag),
    'option optgroup hr'(page, tag) {
      closeCurrent(page, Tag.Option);
      if (tag !== Tag.Option) closeCurrent(page, Tag.Optgroup);
      if (tag === Tag.Hr) page.append(tag);
      else page.insert(tag);
    },
  }),
  endTag: byTag(() => {}, {
    select: leave,
    template: closeTemplate,
    option: closeCurrent,
    optgroup(page, tag) {
      if (page.open.tagAt(page.open.depth - 1) === tag) closeCurrent(page, Tag.Option);
      closeCurrent(page, tag);
    },
  }),
  text(page, start, end) {
    if (!page.isNull(start)) page.insertText(start, end);
  },
};

export const inSelectInTable: Rules = {
  startTag: (page, tag) => (TABLE_TAGS.has(tag) ? leave(page, Tag.Select) : inSelect).startTag(page, tag),
  endTag(page, tag) {
    if (!TABLE_TAGS.has(tag)) inSelect.endTag(page, tag);
    else if (page.open.isInTableScope(page.open.find(tag))) leave(page, Tag.Select).endTag(page, tag);
  },
  text: inSelect.text,
};
