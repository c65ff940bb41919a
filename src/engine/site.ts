// What a crawl of a whole site adds to the following of links: its bounds, its sitemap, and each page only once.
import { isActionAddress } from '../analysis/action-links.js';
import type { Extraction, SiteFilter } from '../extract/extractor.js';
import type { InputContext } from '../fetch/inputs.js';
import { sitemapTargets } from '../fetch/lists.js';
import { isWebAddress, shownAddress, webTarget, type Referrer, type Target } from '../fetch/target.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import { escapeRegex } from '../syntax/regex.js';

const NOT_A_PAGE =
  /\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|map|json|xml|rss|atom|txt|csv|ipynb|zip|t?gz|bz2|xz|7z|rar|tar|whl|jar|exe|msi|dmg|deb|rpm|apk|iso|mp[34]|m4[av]|webm|og[gv]|wav|mov|avi|woff2?|ttf|otf|epub|docx?|xlsx?|pptx?)$/i;
/** A file's name, where `v2.1` is a folder's. */
const FILE_NAME = /\/[^/]*\.[a-z]{2,5}$/i;
const INDEX_FILE = /\/index\.\w+$/i;
/** A site has dead links and closed parts. A crawl that passes over them has still read all that there is. */
const NOT_THERE = ['not-found', 'robots', 'binary-page'] as const;
const OUTAGES = new Set(['connection', 'timeout', 'refused', 'site-busy']);

/** The folder that an address names or lies in, with its last slash. */
const folderOf = ({ pathname }: URL): string => `${pathname.replace(FILE_NAME, '').replace(/\/$/, '')}/`;

function matcherOf(patterns: readonly string[]): (address: string) => boolean {
  const sources = patterns.map((pattern) => pattern.split(/\*+/).map(escapeRegex).join('.*'));
  const expression = new RegExp(sources.join('|') || '(?!)');
  // People type the letters that addresses escape.
  return (address) =>
    expression.test(address) ||
    expression.test(
      address.replace(/(?:%[89a-f][\da-f])+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString()),
    );
}

/** The part of a site below one start address. */
export class Site {
  /** The addresses that the crawl has taken up. Each page of a manual links to hundreds of these again. */
  readonly known = new Set<string>();
  /** The addresses that were left alone, because they look as if they did something. */
  readonly actions = new Set<string>();
  private readonly bounds: { readonly host: string; readonly folder: string }[] = [];
  /** Of the start page, once it has been fetched. */
  private referrer?: Referrer;
  private readonly isIncluded: (address: string) => boolean;
  private readonly isExcluded: (address: string) => boolean;

  constructor(start: string, { include = [], exclude = [] }: SiteFilter) {
    this.isIncluded = matcherOf(include.length > 0 ? include : ['*']);
    this.isExcluded = matcherOf(exclude);
    const url = URL.parse(start);
    if (url) this.bounds.push({ host: url.host, folder: folderOf(url) });
  }

  /** Takes in where the start redirected to. One that is sent up, as to the home page, does not widen the crawl. */
  startAt(referrer: Referrer): void {
    const [asked] = this.bounds;
    const reached = new URL(referrer.url);
    const folder = folderOf(reached);
    if (!asked || this.referrer) return;
    this.referrer = referrer;
    this.bounds.push({ host: reached.host, folder: asked.folder });
    if (!asked.folder.startsWith(folder)) this.bounds.push({ host: reached.host, folder });
  }

  private isWithin(address: string): boolean {
    const url = URL.parse(address);
    if (!url || NOT_A_PAGE.test(url.pathname) || !/^(?:https?|file):$/.test(url.protocol)) return false;
    return this.bounds.some(({ host, folder }) => url.host === host && `${url.pathname}/`.startsWith(folder));
  }

  isWanted(address: string): boolean {
    return this.isIncluded(address) && !this.isExcluded(address);
  }

  admits(address: string): boolean {
    return this.isWithin(address) && this.isWanted(address);
  }

  /** The pages that the site's sitemaps list. Having none is no failure, but one that cannot be reached now is. */
  async listed({ fail, ...rest }: InputContext): Promise<Target[]> {
    const from = this.referrer;
    if (!from || !isWebAddress(from.url)) return [];
    const context = { ...rest, fail: (problem: Problem) => void (OUTAGES.has(problem.code) && fail(problem)) };
    const places = ['/robots.txt', `${this.bounds.at(-1)!.folder}sitemap.xml`, '/sitemap.xml'];
    const seen = new Set<string>();
    const listed: Target[] = [];
    for (const href of places.map((place) => new URL(from.url).origin + place)) {
      if (listed.length > 0 || seen.has(href)) continue;
      try {
        for await (const target of sitemapTargets({ ...webTarget({ url: href }), from }, context, seen)) {
          const { url } = target.request;
          if (!this.admits(url)) continue;
          if (isActionAddress(url)) this.actions.add(url);
          else listed.push({ ...target, from });
        }
      } catch (error) {
        if (error instanceof UsageError) throw error;
        context.fail(problemOf(error, href));
      }
    }
    return listed;
  }
}

export const isNotThere = (code: string): code is (typeof NOT_THERE)[number] => NOT_THERE.some((each) => each === code);

/** One warning for each kind of address, as a shop has a link to its basket for every product. */
export function actionWarnings(addresses: readonly string[]): Problem[] {
  const kinds = new Map<string, { first: string; others: number }>();
  for (const address of addresses) {
    // With `/oak-shelf/?add-to-cart=5`, the query acts and the path only names the page.
    const shape = address
      .replace(/^[^?]*(?=\?)/, (path) => (path.endsWith('/') ? '' : path))
      .replace(/=[^&]*|\d+/g, '');
    const kind = kinds.get(shape);
    if (kind) kind.others++;
    else kinds.set(shape, { first: address, others: 0 });
  }
  return [...kinds.values()].map(({ first, others }) => ({
    code: 'action-link',
    at: { file: shownAddress(first) },
    cause: `this link looks as if it did something, so it was left out${others > 0 ? `, with ${others} more like it` : ''}`,
    remedy: 'If it is only a page, give its address too',
  }));
}

const plainAddress = (address: string): string =>
  address
    .replace(/^\w+:|#.*/g, '')
    .replace(INDEX_FILE, '')
    .replace(/\/$/, '');

/** Lets one copy of each page through: that at its canonical address if the crawl gets there, and else the first. */
export class Copies<Page> {
  private readonly read = new Set<string>();
  private readonly given = new Set<string>();
  private readonly waiting = new Map<string, Page>();

  /** When a page is to be given. */
  turnOf(page: Page, reached: string, identity: Extraction['identity'], site: Site): 'now' | 'later' | 'never' {
    if (!identity) return 'now';
    const key = `${plainAddress(identity.address)} ${identity.look}`;
    if (this.given.has(key)) return 'never';
    if (
      plainAddress(identity.address) !== plainAddress(reached) &&
      !this.read.has(plainAddress(identity.address)) &&
      site.admits(identity.address)
    ) {
      if (this.waiting.has(key)) return 'never';
      this.waiting.set(key, page);
      return 'later';
    }
    this.read.add(plainAddress(reached));
    this.waiting.delete(key);
    this.given.add(key);
    return 'now';
  }

  /** The copies whose canonical page failed, or proved to be another page. */
  *leftOver(): Generator<Page> {
    for (const [key, page] of this.waiting) {
      this.given.add(key);
      yield page;
    }
    this.waiting.clear();
  }
}
