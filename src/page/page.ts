import { utf8Of, type Bytes } from '../syntax/platform.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { decode, outputEncodingOf } from './encoding.js';
import { parseHtml } from './html/parse.js';
import { XhtmlTokenizer } from './html/tokens/xhtml.js';
import { parseJson, startsLikeJson } from './json/parse.js';
import { DEFAULT_LIMITS, pageTooLarge, type Limits } from './limits.js';
import { lineFinder } from './lines.js';
import { isBinary, isXhtml, kindOf, SNIFFED_LENGTH } from './page-kind.js';
import { Tag } from './tags.js';
import { TreeBuilder } from './tree-builder.js';
import type { Tree, TreeKind } from './tree.js';

export interface Page {
  readonly tree: Tree;
  /** The page as the user named it. */
  readonly source: string;
  /** Its own address: a `file:` one for a file. */
  readonly url?: string;
  /** What its links are relative to: `url`, as changed by `<base>`. */
  readonly baseUrl?: string;
  /** The language that it declares, such as `de-AT`. */
  readonly language?: string;
  readonly fetchedAt?: string;
  /** The size of its source, in bytes or characters. */
  readonly length?: number;
  /** For HTML that is not in UTF-8, the encoding of its forms and of the queries of its links. */
  readonly outputEncoding?: string;
  /** For HTML, the UTF-8 that the tree was parsed from. */
  readonly markup?: Bytes;
  /** For a page from the web: how it was asked for, and the `Link` header that came with it. */
  readonly request?: { readonly url: string };
  readonly linkHeader?: string;
  /** The records of the whole list, where a header gives them. */
  readonly total?: number;
  /** Warnings from reading it. */
  readonly problems: Problem[];
}

export interface ParseOptions {
  readonly source?: string;
  readonly url?: string;
  /** The value of the Content-Type header. */
  readonly contentType?: string;
  /** Overrides the encoding that the page declares. */
  readonly encoding?: string;
  /** The encoding that the page had at its site, if a browser or a hook has since turned it into UTF-8. */
  readonly originalEncoding?: string;
  readonly fetchedAt?: string;
  readonly limits?: Partial<Limits>;
  /** For a PDF: its password, and the pages to read, such as `1,3-5`. */
  readonly password?: string;
  readonly pdfPages?: string;
}

/** A page's characters, and its kind if anything tells it. */
export class DecodedPage {
  readonly kind: TreeKind | undefined;
  /** Enough of the text to tell its kind. */
  readonly start: string;
  readonly length: number;
  readonly encoding: string | undefined;
  readonly problems: Problem[] = [];
  private content: Bytes | string;
  private encoded?: Bytes;

  constructor(content: Bytes | string, encoding: string | undefined, options: ParseOptions) {
    this.content = content;
    this.encoding = options.originalEncoding ?? encoding;
    this.length = content.length;
    this.start =
      typeof content === 'string' ? content.slice(0, SNIFFED_LENGTH) : content.toString('utf8', 0, SNIFFED_LENGTH);
    this.kind = kindOf(this.start, options.contentType, sourceOf(options));
  }

  get text(): string {
    return (this.content = this.content.toString());
  }

  get utf8(): Bytes {
    return (this.encoded ??= typeof this.content === 'string' ? utf8Of(this.content) : this.content);
  }
}

export function sourceOf(options: ParseOptions): string {
  return options.source ?? options.url ?? 'page';
}

/** Decodes a page and tells its kind. Refuses one that is oversized, empty or binary. */
export function decodePage(input: string | Uint8Array, options: ParseOptions): DecodedPage {
  const file = sourceOf(options);
  const maxPageBytes = options.limits?.maxPageBytes ?? DEFAULT_LIMITS.maxPageBytes;
  if (input.length > maxPageBytes) throw pageTooLarge(maxPageBytes, file);
  const { content, encoding } =
    typeof input === 'string'
      ? { content: input.replace(/^\uFEFF/, ''), encoding: undefined }
      : decode(input, options.contentType, options.encoding, file);
  const page = new DecodedPage(content, encoding, options);
  if (page.kind === 'pdf') return page;
  if (!/\S/.test(page.start) && !/\S/.test(page.text)) {
    throw new WrapsmithError({
      code: 'empty-page',
      at: { file },
      cause: 'the page is empty',
      remedy: 'Save or fetch it again',
    });
  }
  if (isBinary(page.start)) {
    throw new WrapsmithError({
      code: 'binary-page',
      at: { file },
      cause: 'this is a binary file, not HTML, XML, JSON, PDF or text',
      remedy: 'Unpack it if it is an archive, or name its encoding with --encoding if it is text, such as utf-16le',
    });
  }
  if (typeof input !== 'string' && typeof content === 'string') page.problems.push(...undecodableBytes(content, file));
  return page;
}

function undecodableBytes(text: string, file: string): Problem[] {
  const offset = text.indexOf('\uFFFD');
  if (offset < 0) return [];
  return [
    {
      code: 'undecodable-bytes',
      at: { file, line: lineFinder(text.slice(0, offset))(offset) },
      cause: 'some characters could not be decoded, and read as \uFFFD',
      remedy: "Name the page's encoding with --encoding, such as windows-1252",
    },
  ];
}

function plainTextTree(text: string): Tree {
  const builder = new TreeBuilder('text');
  builder.line = 1;
  for (const name of ['html', 'body', 'pre']) builder.open(name);
  builder.text(text.replace(/\r\n?/g, '\n'));
  return builder.finish();
}

function treeOf(page: DecodedPage, options: ParseOptions): Tree {
  const { kind, start } = page;
  if (kind === 'xml' || kind === 'pdf') {
    throw new UsageError({
      code: 'needs-loading',
      cause: `this page is ${kind.toUpperCase()}, which cannot be read synchronously`,
      remedy: 'Pass the result of await loadPage(...) instead, which the main library has',
    });
  }
  const maxNodes = options.limits?.maxNodes ?? DEFAULT_LIMITS.maxNodes;
  const mayBeHtml = kind === undefined || kind === 'html';
  if (kind === 'html' && isXhtml(options.contentType, sourceOf(options)))
    return parseHtml(page.utf8, maxNodes, XhtmlTokenizer);
  if (mayBeHtml && /^\s*(?:<\?[^>]*>\s*)?<[a-z!/]/i.test(start)) return parseHtml(page.utf8, maxNodes);
  const { text } = page;
  if (kind === 'json' || startsLikeJson(text)) return parseJson({ file: sourceOf(options), text }, options.limits);
  const isText = kind === 'text' || (kind === undefined && !/<[a-z!/]|&#?\w+;/i.test(text));
  return isText ? plainTextTree(text) : parseHtml(page.utf8, maxNodes);
}

function baseUrlOf(tree: Tree, url: string | undefined): string | undefined {
  if (tree.kind !== 'html') return url;
  for (const base of tree.allWithTag(Tag.Base)) {
    const href = tree.attribute(base, 'href');
    if (href !== undefined) return URL.parse(href, url)?.href ?? url;
  }
  return url;
}

function languageOf(tree: Tree): string | undefined {
  const root = 1;
  let language = tree.attribute(root, 'lang') || tree.attribute(root, 'xml:lang');
  for (let node = root; !language && node < tree.size && tree.tag[node] !== Tag.Body; node++) {
    if (tree.tag[node] === Tag.Meta && tree.attribute(node, 'http-equiv')?.toLowerCase() === 'content-language') {
      language = tree.attribute(node, 'content');
    }
  }
  return /^\s*([a-z]{2,3}(?:[-_][a-z\d]{2,8})*)\b/i.exec(language ?? '')?.[1]!.replaceAll('_', '-');
}

/** Makes a page of a finished tree. HTML comes with what it was `decoded` from. */
export function pageOf(
  tree: Tree,
  options: ParseOptions,
  problems: Problem[] = [],
  length?: number,
  decoded?: DecodedPage,
): Page {
  return {
    tree,
    source: sourceOf(options),
    url: options.url,
    baseUrl: baseUrlOf(tree, options.url),
    language: languageOf(tree),
    fetchedAt: options.fetchedAt,
    length,
    problems,
    markup: decoded?.utf8,
    outputEncoding: outputEncodingOf(decoded?.encoding),
  };
}

/** Makes a page of decoded text, by `build` if one is given. Errors name the page. */
export function buildPage(decoded: DecodedPage, options: ParseOptions, build = treeOf): Page {
  try {
    const tree = build(decoded, options);
    return pageOf(tree, options, decoded.problems, decoded.length, tree.kind === 'html' ? decoded : undefined);
  } catch (error) {
    if (!(error instanceof WrapsmithError) || error instanceof UsageError) throw error;
    throw new WrapsmithError(problemOf(error, sourceOf(options)));
  }
}

/** Reads HTML, JSON or plain text. */
export function parsePage(input: string | Uint8Array, options: ParseOptions = {}): Page {
  return buildPage(decodePage(input, options), options);
}
