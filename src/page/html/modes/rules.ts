import { Tag } from '../../tags.js';
import { Mode, type Rules } from '../construction.js';
import { afterBody, inBody } from './body.js';
import { afterFrameset, inFrameset } from './frameset.js';
import { afterHead, beforeHead, beforeHtml, HEAD_CONTENT, inHead, inHeadNoscript, insertHeadContent } from './head.js';
import { inSelect, inSelectInTable } from './select.js';
import { inCaption, inCell, inColumnGroup, inRow, inTable, inTableBody } from './table.js';
import { closeTemplate } from './template.js';

/** A template is read as whatever its first tag belongs in (13.2.6.4.18). */
const MODE_AROUND = new Map([
  [Tag.Caption, Mode.InTable],
  [Tag.Colgroup, Mode.InTable],
  [Tag.Tbody, Mode.InTable],
  [Tag.Tfoot, Mode.InTable],
  [Tag.Thead, Mode.InTable],
  [Tag.Col, Mode.InColumnGroup],
  [Tag.Tr, Mode.InTableBody],
  [Tag.Td, Mode.InRow],
  [Tag.Th, Mode.InRow],
]);

const inTemplate: Rules = {
  startTag(page, tag) {
    if (HEAD_CONTENT.has(tag)) return insertHeadContent(page, tag);
    const mode = MODE_AROUND.get(tag) ?? Mode.InBody;
    page.templateModes[page.templateModes.length - 1] = mode;
    page.enter(mode).startTag(page, tag);
  },
  endTag(page, tag) {
    if (tag === Tag.Template) closeTemplate(page);
  },
  text: inBody.text,
};

export const RULES: Readonly<Record<Mode, Rules>> = {
  [Mode.BeforeHtml]: beforeHtml,
  [Mode.BeforeHead]: beforeHead,
  [Mode.InHead]: inHead,
  [Mode.InHeadNoscript]: inHeadNoscript,
  [Mode.AfterHead]: afterHead,
  [Mode.InBody]: inBody,
  [Mode.InTable]: inTable,
  [Mode.InCaption]: inCaption,
  [Mode.InColumnGroup]: inColumnGroup,
  [Mode.InTableBody]: inTableBody,
  [Mode.InRow]: inRow,
  [Mode.InCell]: inCell,
  [Mode.InSelect]: inSelect,
  [Mode.InSelectInTable]: inSelectInTable,
  [Mode.InTemplate]: inTemplate,
  [Mode.AfterBody]: afterBody,
  [Mode.InFrameset]: inFrameset,
  [Mode.AfterFrameset]: afterFrameset,
  [Mode.AfterAfterFrameset]: afterFrameset,
};
