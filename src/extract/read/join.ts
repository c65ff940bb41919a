// An article that a site spreads over several pages, as one record.
import { fold } from '../../values/fold.js';
import type { PageRecord } from './record.js';

type Lack = 'repeated' | 'empty';

const PARAGRAPH_BREAK = '\n\n';
/** The share of the shorter title's words that two pages of one article have in common. */
const LEAST_SHARED_TITLE = 0.7;

/** Whether a later page has the first one's title, give or take a page number, or has none. */
export function hasSameTitle(first: string | null, later: string | null): boolean {
  const [a, b] = [first, later].map((title) => new Set(fold(title ?? '').match(/[^\d ]+/g)));
  return [...a!].filter((word) => b!.has(word)).length >= LEAST_SHARED_TITLE * Math.min(a!.size, b!.size);
}

/** A later page's text, less the headline, standfirst and notes that it repeats from the ends of the first. */
function newPartOf(first: string, later: string, isHeadline: (paragraph: string) => boolean): string {
  const known = new Set(first.trim().split(PARAGRAPH_BREAK));
  const paragraphs = later.trim().split(PARAGRAPH_BREAK);
  // Code has blank lines inside, and must not lose one of its fences.
  const isNew = (paragraph: string): boolean => !known.has(paragraph) || /^(?:```|~~~)/m.test(paragraph);
  const from = paragraphs.findIndex((paragraph, place) => isNew(paragraph) && !(place === 0 && isHeadline(paragraph)));
  return from < 0 ? '' : paragraphs.slice(from, paragraphs.findLastIndex(isNew) + 1).join(PARAGRAPH_BREAK);
}

/** Each page numbers its footnotes from 1. Code may hold the same signs, and is passed over. */
function withOwnFootnotes(markdown: string, page: number): string {
  const defined = new Set(markdown.match(/^\[\^[^\]\s]+\](?=:)/gm));
  if (defined.size === 0) return markdown;
  return markdown.replace(/(`+)[^]*?\1|\\.|\[\^[^\]\s]+\]/g, (found) =>
    defined.has(found) ? `[^${page}-${found.slice(2)}` : found,
  );
}

const PICTURE_OR_TABLE = /(?<!\\)!\[|^\|/m;

/** Adds a later page to what was read from `first` on, or says why it adds nothing. `saysMore` tells whether it has a line of its own. */
export function joined(
  whole: PageRecord,
  first: PageRecord,
  later: PageRecord,
  page: number,
  saysMore: boolean,
): PageRecord | Lack {
  const text = newPartOf(first.text, later.text, (paragraph) => paragraph === later.title);
  const markdown = newPartOf(
    first.markdown,
    withOwnFootnotes(later.markdown, page),
    (paragraph) => /^#+ /.test(paragraph) && hasSameTitle(first.title, paragraph),
  );
  if (text === '' ? 2 * later.text.length > first.text.length : whole.text.endsWith(text)) return 'repeated';
  if (markdown === '' || !(saysMore || PICTURE_OR_TABLE.test(markdown))) return 'empty';
  const { next: origin, ...origins } = { ...whole._provenance, next: later._provenance?.next };
  return {
    ...whole,
    text: text === '' ? whole.text : whole.text + PARAGRAPH_BREAK + text,
    markdown: whole.markdown.trimEnd() + PARAGRAPH_BREAK + markdown + (whole.markdown.endsWith('\n') ? '\n' : ''),
    next: later.next,
    ...(whole._provenance && { _provenance: { ...origins, ...(origin && { next: origin }) } }),
  };
}
