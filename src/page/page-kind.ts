import type { TreeKind } from './tree.js';

/** How much of a page's start is looked at to tell its kind. */
export const SNIFFED_LENGTH = 1024;

const PDF_START = /^[^<{[]*%PDF-\d/;
const XML_PROLOG = /^(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->)*/s;
const HTML_START = /^<(?:!doctype\s+html|html|head|body)[\s>]/i;
const FEED_START = /^<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]/;
// eslint-disable-next-line no-control-regex -- control characters are what marks a binary file
const CONTROL_CHARACTER = /[\0-\x08\x0e-\x1a\x1c-\x1f]/g;
const MOST_CONTROL_SHARE = 0.02;

function mediaTypeOf(contentType: string | undefined): string {
  return contentType?.split(';')[0]!.trim().toLowerCase() ?? '';
}

function endingOf(source: string): string {
  return /\.(\w+)$/.exec(source.replace(/^(https?:[^?#]*).*/i, '$1'))?.[1]!.toLowerCase() ?? '';
}

/** Whether a browser would read this HTML with XML's syntax. That goes by its label alone. */
export function isXhtml(contentType: string | undefined, source: string): boolean {
  return contentType ? mediaTypeOf(contentType).endsWith('xml') : /^(?:xhtml|xht|xml)$/.test(endingOf(source));
}

function declaredKind(contentType: string | undefined, source: string): TreeKind | undefined {
  const mediaType = mediaTypeOf(contentType);
  if (mediaType.includes('html')) return 'html';
  if (/json|jsonl$/.test(mediaType)) return 'json';
  if (mediaType.endsWith('xml')) return 'xml';
  const ending = endingOf(source);
  if (/^(?:json|jsonld|geojson|jsonl|ndjson)$/.test(ending)) return 'json';
  if (/^(?:xml|rss|atom|rdf)$/.test(ending)) return 'xml';
  if (mediaType === 'text/plain' || /^(?:txt|text|log|md|csv|tsv)$/.test(ending)) return 'text';
  return /^(?:[sx]?html?|xht)$/.test(ending) ? 'html' : undefined;
}

/** Whether a page that starts so is an image, an archive or the like, and not markup with a stray control character. */
export function isBinary(start: string): boolean {
  const controls = start.match(CONTROL_CHARACTER)?.length ?? 0;
  return controls > start.length * MOST_CONTROL_SHARE && !/^\s*</.test(start);
}

/**
 * Tells a page's kind from its first characters where they leave no doubt, since servers and file names often
 * mislabel it, and else from its label. Gives nothing where neither says.
 */
export function kindOf(start: string, contentType: string | undefined, source: string): TreeKind | undefined {
  if (PDF_START.test(start)) return 'pdf';
  const markup = start.replace(XML_PROLOG, '');
  if (HTML_START.test(markup)) return 'html';
  if (FEED_START.test(markup)) return 'xml';
  const declared = declaredKind(contentType, source);
  return declared !== 'html' && /^\s*<\?xml\s/.test(start) ? 'xml' : declared;
}
