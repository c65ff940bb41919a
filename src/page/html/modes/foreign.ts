// The rules inside SVG and MathML (13.2.6.5).
import { Tag, TagSet } from '../../tags.js';
import type { Construction } from '../construction.js';
import { Cell, Flag } from '../content.js';
import { svgTagName } from '../foreign-names.js';
import { FOREIGN, FOREIGN_BOUNDARY } from '../open-elements.js';

const BREAKS_OUT = new TagSet(`
  b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta nobr
  ol p pre ruby s small span strike strong sub sup table tt u ul var`);
const MATH_TEXT = new TagSet('mi mn mo ms mtext');
const HTML_ENCODING = /^(?:text\/html|application\/xhtml\+xml)$/i;

/** Whether the current element is SVG or MathML, and not one of their integration points. */
export function isInForeignContent({ open }: Construction): boolean {
  return open.isForeign && !(open.flags & Flag.HoldsHtml);
}

function holdsHtml({ tokenizer }: Construction, tag: number, namespace: Flag): boolean {
  if (namespace === Flag.Svg)
    return tag === Tag.Desc || tag === Tag.Title || tokenizer.names.nameOf(tag) === 'foreignObject';
  return MATH_TEXT.has(tag) || (tag === Tag.AnnotationXml && HTML_ENCODING.test(tokenizer.attribute('encoding') ?? ''));
}

function svgTag({ tokenizer: { names } }: Construction, tag: number): number {
  return tag < Tag.FirstCustom ? tag : names.add(svgTagName(names.nameOf(tag)));
}

export function insertForeign(page: Construction, spelt: number, namespace: Flag): void {
  const tag = namespace === Flag.Svg ? svgTag(page, spelt) : spelt;
  const isIntegrationPoint = holdsHtml(page, tag, namespace);
  const node = page.append(tag, isIntegrationPoint ? namespace | Flag.HoldsHtml : namespace);
  const isBoundary = isIntegrationPoint || (namespace === Flag.MathMl && tag === Tag.AnnotationXml);
  if (!page.tokenizer.isSelfClosing) page.open.push(node, isBoundary ? FOREIGN_BOUNDARY : FOREIGN);
}

function breakOut(page: Construction): void {
  while (isInForeignContent(page)) page.open.pop();
}

function isStyledFont({ tokenizer }: Construction, tag: number): boolean {
  return tag === Tag.Font && ['color', 'face', 'size'].some((name) => tokenizer.attribute(name) !== undefined);
}

/** Handles a start tag in a foreign element. Tells whether it did, or left the tag to the rules for HTML. */
export function foreignStartTag(page: Construction, tag: number): boolean {
  const { flags, node } = page.open;
  const mathTag = flags & Flag.MathMl ? page.draft.get(node, Cell.Tag) : Tag.Document;
  if (tag === Tag.Svg && mathTag === Tag.AnnotationXml) return false;
  const isGlyph = (tag === Tag.Mglyph || tag === Tag.Malignmark) && MATH_TEXT.has(mathTag);
  if (flags & Flag.HoldsHtml && !isGlyph) return false;
  if (BREAKS_OUT.has(tag) || isStyledFont(page, tag)) {
    breakOut(page);
    return false;
  }
  insertForeign(page, tag, flags & Flag.Foreign);
  return true;
}

/** The same for an end tag. */
export function foreignEndTag(page: Construction, tag: number): boolean {
  const { open, draft, tokenizer } = page;
  if (tag === Tag.P || tag === Tag.Br) {
    breakOut(page);
    return false;
  }
  const respelt = svgTag(page, tag);
  for (let depth = open.depth; open.tagAt(depth) <= FOREIGN_BOUNDARY; depth--) {
    page.budget.spend(1);
    const openTag = draft.get(open.nodeAt(depth), Cell.Tag);
    if (openTag !== tag && openTag !== respelt) continue;
    tokenizer.tag = openTag;
    open.close(depth);
    return true;
  }
  return false;
}

export function foreignText(page: Construction, start: number, end: number): void {
  // A run of null characters gives one replacement character.
  if (page.isNull(start)) return page.insertText(start, start + 1);
  page.insertText(start, end);
  page.allowsFrameset &&= page.isSpace(start, end);
}

/** Inserts the text of the current token, which is a CDATA section. */
export function insertCdata(page: Construction): void {
  const { source, start, end } = page.tokenizer;
  const text = source.latin1.slice(start + '<![CDATA['.length, end).replace(/\]\]>$/, '');
  const textStart = start + '<![CDATA['.length;
  page.insertText(textStart, textStart + text.length, Flag.Literal);
  page.allowsFrameset &&= !/[^\0\t\n\f\r ]/.test(text);
}
