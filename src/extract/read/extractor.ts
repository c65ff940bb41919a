// A page's content and metadata as an extractor, with the further pages of an article, and the links of a site.
import type { PageKind } from '../../analysis/kind.js';
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import type { Page } from '../../page/page.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import {
  ROOT,
  type EvaluateOptions,
  type Extraction,
  type Extractor,
  type Follow,
  type Link,
  type SiteFilter,
} from '../extractor.js';
import { hasSameTitle, joined } from './join.js';
import { lackOfContent, PAGE_COLUMNS, recordOf, type PageRecord } from './record.js';
import { siteLinksOf } from './site-links.js';

export interface ReadSettings extends SiteFilter {
  /** Reads the whole site below each start address, by its sitemap and its links. */
  readonly crawl?: boolean;
}

export interface ReadSource extends ReadSettings {
  readonly kind: 'read';
  readonly file: string;
}

type Reading = Extraction<PageRecord | null>;

const FURTHER_PAGE = 'further page';
/** The next page of these brings more items, not more of one text. */
const LISTS: readonly PageKind[] = ['listing', 'collection', 'forum', 'product'];
const MOST_JOINED_PAGES = 100;
const OPENING_LENGTH = 40;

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
  const record = recordOf(page, provenance);
  const lack = lackOfContent(page, record);
  const site = crawl && pattern === ROOT ? siteLinksOf(page, record.next) : undefined;
  // A site has pages that only lead to others. One that scripts must build hides its links too.
  if (lack && (!site || lack.code !== 'no-content')) throw new WrapsmithError(lack);

  const links: Link[] = site?.addresses.map((url) => ({ request: { url }, pattern: ROOT })) ?? [];
  const next = nextPagesOf(page)[0];
  const isFetched = page.fetchedAt !== undefined && /^https?:/.test(page.url ?? '');
  if (!lack && isFetched && next?.isSameDocument && (pattern === FURTHER_PAGE || !LISTS.includes(record.kind)))
    links.unshift({ request: { url: next.address }, pattern: FURTHER_PAGE });
  const identity = site?.canonical === undefined ? undefined : identityOf(site.canonical, record);
  return { ...nothing, links, identity, ...(lack ? { problems: [lack] } : { content: record }) };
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

  async function wholeOf(root: Reading, follow: Follow, warn: (problem: Problem) => void): Promise<PageRecord> {
    const first = root.content!;
    let whole = first;
    for (let [last, page] = [root, 2]; last.links[0]?.pattern === FURTHER_PAGE; page++) {
      if (page > MOST_JOINED_PAGES) return (warn(tooManyPages(whole)), whole);
      const later = (await follow(last.links[0], last)) as Reading | undefined;
      const longer =
        later?.content && hasSameTitle(first.title, later.content.title) && joined(whole, first, later.content, page);
      if (!longer) break;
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
    async *records(root, follow, warn) {
      if (root.content && !taken.has(root.source)) yield await wholeOf(root as Reading, follow, warn);
    },
    newPartOf: async (record, isNew) => ((await isNew([record._source, record.markdown])) ? record : undefined),
  };
}
