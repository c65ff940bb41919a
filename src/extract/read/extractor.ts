// A page's content and metadata as an extractor, with the further pages of an article, and the links of a site.
import type { PageKind } from '../../analysis/kind.js';
import { hasComments, lineStartsOf, paywallOn, type LineStarts } from '../../analysis/no-content.js';
import { isSameList, pagedOf } from '../../analysis/paging/addresses.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import { shownAddress } from '../../fetch/request.js';
import type { Page } from '../../page/page.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import {
  ROOT,
  type EvaluateOptions,
  type Extraction,
  type Extractor,
  type Follow,
  type Link,
  type Reject,
  type SiteFilter,
} from '../extractor.js';
import { hasSameTitle, joined } from './join.js';
import { lackOfContent, PAGE_COLUMNS, paywallProblem, recordOf, type PageRecord } from './record.js';
import { siteLinksOf } from './site-links.js';

export interface ReadSettings extends SiteFilter {
  /** Reads the whole site below each start address, by its sitemap and its links. */
  readonly crawl?: boolean;
}

export interface ReadSource extends ReadSettings {
  readonly kind: 'read';
  readonly file: string;
}

interface Reading extends Extraction<PageRecord | null> {
  /** For one of an article's pages: the words of a paywall below its text, and whether it has readers' comments. */
  readonly paywall?: string;
  readonly hasComments?: boolean;
  readonly lines?: LineStarts;
}

const FURTHER_PAGE = 'further page';
/** The next page of these brings more items, not more of one text. */
const LISTS: readonly PageKind[] = ['listing', 'collection', 'forum', 'product'];
const MOST_JOINED_PAGES = 100;
const OPENING_LENGTH = 40;
/** A page with another title and less than this share of the first one's text is a notice, and no other article. */
const NOTICE_SHARE = 0.25;

function evaluate(page: Page, { crawl }: ReadSource, { pattern = ROOT, provenance }: EvaluateOptions): Reading {
  const { source, tree } = page;
  const nothing = { source, content: null, links: [], problems: [], outcomes: [] };
  if (!tree.hasHtmlNames) {
    if (crawl) return nothing;
    const cause = `this is ${tree.kind.toUpperCase()} data, and read takes HTML, PDF or text`;
    throw new WrapsmithError({
      code: 'not-a-document',
      cause,
      remedy: 'Use auto for its records, or select for a part',
    });
  }
  const isFurther = pattern === FURTHER_PAGE;
  if (isFurther && page.url && numberOf(page.url) !== numberOf(source))
    throw new WrapsmithError(partialArticle(source, `redirects to ${shownAddress(page.url)}`));
  const found = recordOf(page, provenance);
  const record = isFurther && leadsBack(source, found.next) ? withoutNext(found) : found;
  const lack = lackOfContent(page, record);
  const site = crawl && pattern === ROOT ? siteLinksOf(page, record.next) : undefined;
  // A site has pages that only lead to others. One that scripts must build hides its links too.
  if (lack && (!site || lack.code !== 'no-content')) throw new WrapsmithError(lack);

  const links: Link[] = site?.addresses.map((url) => ({ request: { url }, pattern: ROOT })) ?? [];
  const next = nextPagesOf(page)[0];
  const isFetched = page.fetchedAt !== undefined && /^https?:/.test(page.url ?? '');
  const goesOn =
    !lack && isFetched && record.next && next?.isSameDocument && (isFurther || !LISTS.includes(record.kind));
  if (goesOn) links.unshift({ request: { url: next.address }, pattern: FURTHER_PAGE });
  const paywall = paywallOn(tree);
  const ofArticle = (goesOn || isFurther) && {
    paywall,
    hasComments: hasComments(tree),
    lines: lineStartsOf(tree),
  };
  const identity = site?.canonical === undefined ? undefined : identityOf(site.canonical, record);
  // A site may show its offer below a whole text, so a long one is given all the same.
  const problems = paywall && !isFurther ? [paywallProblem(source, paywall)] : [];
  const outcome = lack ? { problems: [lack] } : { content: record, problems };
  return { ...nothing, links, identity, actions: site?.actions, ...ofArticle, ...outcome };
}

const numberOf = (address: string): number | undefined =>
  URL.canParse(address) ? pagedOf(new URL(address)).number : undefined;

/** The last page of some articles offers the first as its next. */
function leadsBack(address: string, next: string | null): boolean {
  const [own, other] = [address, next ?? ''].map((each) => URL.parse(each)).map((url) => url && pagedOf(url));
  return Boolean(own && other && isSameList(own, other) && (other.number ?? 0) <= (own.number ?? 0));
}

function withoutNext({ _provenance, ...record }: PageRecord): PageRecord {
  const { next: _next, ...origins } = _provenance ?? {};
  return { ...record, next: null, ...(_provenance && { _provenance: origins }) };
}

function partialArticle(file: string, what: string): Problem {
  const remedy = 'Open the page to see why. If it needs a login, add --session';
  return { code: 'partial-article', at: { file }, cause: `this page of the article ${what}`, remedy };
}

/** The article with one more page, or why that page is missing from it. Nothing, if the article was whole already. */
function extended(whole: PageRecord, root: Reading, later: Reading, page: number): PageRecord | Problem | undefined {
  const [first, record] = [root.content!, later.content!];
  // Some sites show their offer below every page, and all the text too.
  if (later.paywall && !root.paywall) return paywallProblem(later.source, later.paywall);
  if (!hasSameTitle(first.title, record.title)) {
    const isNotice = record.text.length < NOTICE_SHARE * first.text.length;
    return isNotice ? partialArticle(later.source, `shows ${quote(record.title!)} in place of its text`) : undefined;
  }
  const known = new Set(root.lines!.all);
  const saysMore = later.lines!.telling.some((line) => !known.has(line));
  const longer = joined(whole, first, record, page, saysMore);
  if (typeof longer !== 'string') return longer;
  // The pages may be those of the comments, below one text.
  if (later.hasComments && record.next !== whole.next) return undefined;
  return partialArticle(later.source, longer === 'empty' ? 'has no text of its own' : 'repeats an earlier page');
}

/** Some sites declare one canonical address for all their pages, so a copy must also look like its original. */
function identityOf(address: string, { title, text }: PageRecord): Extraction['identity'] {
  return { address, look: `${title} ${text.slice(0, OPENING_LENGTH)}` };
}

function tooManyPages({ _source, next }: PageRecord): Problem {
  const cause = `only the first ${MOST_JOINED_PAGES} pages of this article were joined`;
  return { code: 'long-article', at: { file: _source }, cause, remedy: `Read on from ${next}` };
}

export function readExtractor(source: ReadSource): Extractor {
  const { crawl, include, exclude } = source;
  /** The pages that have become part of an earlier record. */
  const taken = new Set<string>();

  async function wholeOf(root: Reading, follow: Follow, reject?: Reject): Promise<PageRecord> {
    let whole = root.content!;
    for (let [last, page] = [root, 2]; last.links[0]?.pattern === FURTHER_PAGE; page++) {
      const link = last.links[0];
      const later = (await follow(link, last)) as Reading | undefined;
      const longer = !later?.content
        ? partialArticle(shownAddress(link.request.url), 'leads away from it')
        : page > MOST_JOINED_PAGES
          ? tooManyPages(whole)
          : extended(whole, root, later, page);
      if (longer && 'code' in longer) reject?.(link, last, longer);
      if (!later || !longer || 'code' in longer) break;
      taken.add(later.source);
      [whole, last] = [longer, later];
    }
    return whole;
  }

  return {
    columns: PAGE_COLUMNS,
    key: [],
    follows: { roots: Boolean(crawl), nested: true, site: crawl ? { include, exclude } : undefined },
    onlyWalks: true,
    evaluate: (page, options) => evaluate(page, source, options),
    ownRecords: ({ content }) => (content ? [content as PageRecord] : []),
    async *records(root, follow, _warn, reject) {
      if (root.content && !taken.has(root.source)) yield await wholeOf(root as Reading, follow, reject);
    },
    newPartOf: async (record, isNew) => ((await isNew([record._source, record.markdown])) ? record : undefined),
  };
}
