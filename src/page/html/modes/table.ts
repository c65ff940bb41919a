// The modes inside a table (13.2.6.4.9 to 13.2.6.4.15).
import { Tag, TagSet } from '../../tags.js';
import { NONE } from '../../tree.js';
import { Mode, TABLE_FRAME, type Construction, type Rules } from '../construction.js';
import { isHiddenInput } from './body-start-tags.js';
import { inBody } from './body.js';
import { insertHeadContent, mergeHtml } from './head.js';
import { byTag, type TagRule } from './tag-rules.js';
import { closeTemplate, leave, openTemplate } from './template.js';

const PART_NAMES = 'caption col colgroup tbody td tfoot th thead tr';
export const TABLE_PARTS = new TagSet(PART_NAMES);
const IGNORED_END_TAGS = new TagSet(`${PART_NAMES} body html`);
const SECTIONS = [Tag.Tbody, Tag.Tfoot, Tag.Thead];
const CELLS = [Tag.Td, Tag.Th];
const TABLE_CONTEXT = [Tag.Table, Tag.Template, Tag.Html];
const SECTION_CONTEXT = [...SECTIONS, Tag.Template, Tag.Html];
const ROW_CONTEXT = [Tag.Tr, Tag.Template, Tag.Html];

const isCell = (tag: number): boolean => tag === Tag.Td || tag === Tag.Th;
const isSection = (tag: number): boolean => SECTIONS.includes(tag);
const has = ({ open }: Construction, tag: number): boolean => open.isInTableScope(open.find(tag));
const hasSection = ({ open }: Construction): boolean => open.isInTableScope(open.findAny(SECTIONS));

/** Closes everything inside the innermost of some elements. */
function clearTo({ open }: Construction, context: readonly Tag[]): void {
  open.close(open.findAny(context) + 1);
}

/** Closes a row or a section, or the template that stands for one. */
function closePart(page: Construction, context: readonly Tag[], next: Mode): Rules {
  clearTo(page, context);
  if (page.open.tag !== Tag.Html) page.open.pop();
  return page.enter(next);
}

/** Closes a cell or a caption. */
function closeContent(page: Construction, depth: number, next: Mode): Rules {
  page.open.close(depth);
  page.formatting.clearToMarker();
  return page.enter(next);
}

const closeSection = (page: Construction): Rules => closePart(page, SECTION_CONTEXT, Mode.InTable);
const closeRow = (page: Construction): Rules => closePart(page, ROW_CONTEXT, Mode.InTableBody);
const closeCell = (page: Construction): Rules => closeContent(page, page.open.findAny(CELLS), Mode.InRow);
const closeCaption = (page: Construction): Rules => closeContent(page, page.open.find(Tag.Caption), Mode.InTable);

/** Treats a tag as the body does, but puts what it makes before the table. */
function fostered(rule: TagRule): TagRule {
  return (page, tag) => {
    page.isFostering = true;
    rule(page, tag);
    page.isFostering = false;
  };
}

const misplacedStartTag = fostered(inBody.startTag);
const misplacedEndTag = fostered(inBody.endTag);

function misplacedText(page: Construction, start: number, end: number): void {
  page.isFostering = true;
  inBody.text(page, start, end);
  page.isFostering = false;
}

/** Text between the parts of a table stays there only if all of it is white space. */
export function placeTableText(page: Construction): void {
  const runs = page.tableText;
  let isSpace = true;
  for (let index = 0; index < runs.length; index += 2) isSpace &&= page.isSpace(runs[index]!, runs[index + 1]!);
  for (let index = 0; index < runs.length; index += 2) {
    if (isSpace) page.insertText(runs[index]!, runs[index + 1]!);
    else misplacedText(page, runs[index]!, runs[index + 1]!);
  }
  while (runs.length > 0) runs.pop();
}

function opening(mode: Mode): TagRule {
  return (page, tag) => {
    clearTo(page, TABLE_CONTEXT);
    if (tag === Tag.Caption) page.formatting.addMarker();
    page.insert(tag);
    page.mode = mode;
  };
}

function implying(parent: Tag, mode: Mode): TagRule {
  return (page, tag) => {
    clearTo(page, TABLE_CONTEXT);
    page.imply(parent);
    page.enter(mode).startTag(page, tag);
  };
}

export const inTable: Rules = {
  startTag: byTag(misplacedStartTag, {
    caption: opening(Mode.InCaption),
    colgroup: opening(Mode.InColumnGroup),
    'tbody tfoot thead': opening(Mode.InTableBody),
    col: implying(Tag.Colgroup, Mode.InColumnGroup),
    'td th tr': implying(Tag.Tbody, Mode.InTableBody),
    'script style template': insertHeadContent,
    input: (page, tag) => (isHiddenInput(page) ? page.append(tag) : misplacedStartTag(page, tag)),
    table(page, tag) {
      if (has(page, tag)) leave(page, tag).startTag(page, tag);
    },
    form(page, tag) {
      if (page.form === NONE && !page.isInTemplate) page.form = page.append(tag);
    },
  }),
  endTag(page, tag) {
    if (tag === Tag.Table) {
      if (has(page, tag)) leave(page, tag);
    } else if (!IGNORED_END_TAGS.has(tag)) {
      misplacedEndTag(page, tag);
    }
  },
  text(page, start, end) {
    if (!TABLE_FRAME.has(page.open.tag)) misplacedText(page, start, end);
    else if (!page.isNull(start)) page.tableText.push(start, end);
  },
};

export const inCaption: Rules = {
  startTag(page, tag) {
    if (!TABLE_PARTS.has(tag)) inBody.startTag(page, tag);
    else if (has(page, Tag.Caption)) closeCaption(page).startTag(page, tag);
  },
  endTag(page, tag) {
    if (tag === Tag.Caption || tag === Tag.Table) {
      if (has(page, Tag.Caption)) closeCaption(page).endTag(page, tag);
    } else if (!IGNORED_END_TAGS.has(tag)) {
      inBody.endTag(page, tag);
    }
  },
  text: inBody.text,
};

/** Gives the rules to go on with, or nothing in a template, which has no group to close. */
function closeColumnGroup(page: Construction): Rules | undefined {
  if (page.open.tag !== Tag.Colgroup) return undefined;
  page.open.pop();
  return page.enter(Mode.InTable);
}

export const inColumnGroup: Rules = {
  startTag(page, tag) {
    if (tag === Tag.Html) mergeHtml(page);
    else if (tag === Tag.Col) page.append(tag);
    else if (tag === Tag.Template) openTemplate(page);
    else closeColumnGroup(page)?.startTag(page, tag);
  },
  endTag(page, tag) {
    if (tag === Tag.Template) closeTemplate(page);
    else if (tag !== Tag.Col) closeColumnGroup(page)?.endTag(page, tag);
  },
  text(page, start, end) {
    if (page.open.tag !== Tag.Colgroup) return page.insertSpaceOnly(start, end);
    const wordsStart = page.tokenizer.source.skipSpace(start, end);
    page.insertText(start, wordsStart);
    if (wordsStart < end) closeColumnGroup(page)?.text(page, wordsStart, end);
  },
};

export const inTableBody: Rules = {
  startTag(page, tag) {
    if (tag === Tag.Tr) {
      clearTo(page, SECTION_CONTEXT);
      page.insert(tag);
      page.mode = Mode.InRow;
    } else if (isCell(tag)) {
      clearTo(page, SECTION_CONTEXT);
      page.imply(Tag.Tr);
      page.enter(Mode.InRow).startTag(page, tag);
    } else if (!TABLE_PARTS.has(tag)) {
      inTable.startTag(page, tag);
    } else if (hasSection(page)) {
      closeSection(page).startTag(page, tag);
    }
  },
  endTag(page, tag) {
    if (isSection(tag) && has(page, tag)) closeSection(page);
    else if (tag !== Tag.Table) inTable.endTag(page, tag);
    else if (hasSection(page)) closeSection(page).endTag(page, tag);
  },
  text: inTable.text,
};

export const inRow: Rules = {
  startTag(page, tag) {
    if (isCell(tag)) {
      clearTo(page, ROW_CONTEXT);
      page.insert(tag);
      page.formatting.addMarker();
      page.mode = Mode.InCell;
    } else if (!TABLE_PARTS.has(tag)) {
      inTable.startTag(page, tag);
    } else if (has(page, Tag.Tr)) {
      closeRow(page).startTag(page, tag);
    }
  },
  endTag(page, tag) {
    if (!TABLE_FRAME.has(tag)) inTable.endTag(page, tag);
    else if (has(page, Tag.Tr) || (isSection(tag) && has(page, tag))) closeRow(page).endTag(page, tag);
  },
  text: inTable.text,
};

export const inCell: Rules = {
  startTag(page, tag) {
    if (!TABLE_PARTS.has(tag)) inBody.startTag(page, tag);
    else if (page.open.isInTableScope(page.open.findAny(CELLS))) closeCell(page).startTag(page, tag);
  },
  endTag(page, tag) {
    if (isCell(tag)) {
      if (has(page, tag)) closeContent(page, page.open.find(tag), Mode.InRow);
    } else if (TABLE_FRAME.has(tag)) {
      if (has(page, tag)) closeCell(page).endTag(page, tag);
    } else if (!IGNORED_END_TAGS.has(tag)) {
      inBody.endTag(page, tag);
    }
  },
  text: inBody.text,
};
