// The bounds of a site, and the pages that its sitemaps list.
import { isActionAddress } from '../analysis/action-links.js';
import type { SiteFilter } from '../extract/extractor.js';
import { sitemapTargets, type InputContext } from '../fetch/lists.js';
import { isWebAddress } from '../fetch/request.js';
import { webTarget, type Referrer, type Target } from '../fetch/target.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import { escapeRegex } from '../syntax/regex.js';

const NOT_A_PAGE =
  /\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|map|json|xml|rss|atom|txt|csv|ipynb|zip|t?gz|bz2|xz|7z|rar|tar|whl|jar|exe|msi|dmg|deb|rpm|apk|iso|mp[34]|m4[av]|webm|og[gv]|wav|mov|avi|woff2?|ttf|otf|epub|docx?|xlsx?|pptx?)$/i;
/** A file's name, where `v2.1` is a folder's. */
const FILE_NAME = /\/[^/]*\.[a-z]{2,5}$/i;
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
