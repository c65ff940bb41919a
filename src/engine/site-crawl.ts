// What a crawl of whole sites adds to the following of links. Unlike a list's pages, a site's have no order, so none of
// them ends the crawl or shows a gap before it.
import { ROOT, type Extraction, type SiteFilter } from '../extract/extractor.js';
import type { InputContext } from '../fetch/lists.js';
import { shownAddress } from '../fetch/request.js';
import type { Target } from '../fetch/target.js';
import type { Problem } from '../syntax/problem.js';
import type { Arrival } from './lookahead.js';
import { Site } from './site.js';
import type { SkipReason, Stats } from './stats.js';
import { linkStep, pageNameOf, type CrawlStep, type LinkRules } from './step.js';
import type { Visit } from './visitor.js';

export interface SiteSettings {
  readonly filter: SiteFilter;
  /** For reading sitemaps. */
  readonly context: InputContext;
}

/** When a page's records are to be given. */
type Turn = 'now' | 'later' | 'never';

const INDEX_FILE = /\/index\.\w+$/i;
/** A site has dead links and closed parts. A crawl that passes over them has still read all that there is. */
const NOT_THERE = ['not-found', 'robots', 'binary-page'] as const;

export class SiteCrawl<Page> {
  private readonly copies = new Copies<Page>();

  constructor(
    private readonly settings: SiteSettings,
    private readonly rules: LinkRules,
    private readonly stats: Stats,
  ) {}

  siteAt({ request }: Target): Site {
    return new Site(request.url, this.settings.filter);
  }

  /** The steps to the pages of the sitemaps, unless depth is limited, since a sitemap says nothing of that. */
  async listedFrom(first: CrawlStep): Promise<CrawlStep[]> {
    if (this.rules.maxDepth !== undefined) return [];
    const listed = await first.trail.site!.listed(this.settings.context);
    return listed.map((target) => linkStep({ ...target, params: first.target.params }, ROOT, first, this.rules));
  }

  /** Counts a page as left out, if its turn is never to come. */
  turnOf(page: Page, { trail, target, depth }: CrawlStep, visit: Visit): Turn | 'failed' {
    const { extractions, problem, digest = '', referrer } = visit;
    const [site, reached] = [trail.site!, referrer?.url ?? target.request.url];
    const leaveOut = (reason: SkipReason): Turn => (this.stats.skip(reason), 'never');
    if (depth > 0 && problem && isNotThere(problem.code)) {
      if (problem.code === 'not-found') this.stats.warn({ ...problem, remedy: undefined });
      return leaveOut(problem.code);
    }
    if (problem) return 'failed';
    if (depth > 0 && !site.admits(reached)) return leaveOut('redirected');
    if (trail.digests.has(digest)) return leaveOut('repeated');
    const turn = site.isWanted(reached) ? this.copies.turnOf(page, reached, extractions[0]?.identity, site) : 'later';
    if (turn === 'now') trail.digests.add(digest);
    return turn === 'never' ? leaveOut('repeated') : turn;
  }

  noteLinks({ trail }: CrawlStep, { visit, steps }: Arrival): void {
    const site = trail.site!;
    for (const { pattern, request } of steps.keys()) if (pattern === ROOT) site.known.add(request.url);
    for (const url of visit.extractions.flatMap(({ actions = [] }) => actions))
      if (site.admits(url)) site.actions.add(url);
  }

  /** Gives the pages that still wait, and reports the links that were left alone. */
  *end({ trail, target: { params } }: CrawlStep, isUnread: (page: string) => boolean): Generator<Page> {
    yield* this.copies.leftOver();
    const { actions, known } = trail.site!;
    // Another link may have shown an address to be a page after all.
    const left = [...actions].filter((url) => !known.has(url) && isUnread(pageNameOf({ request: { url }, params })));
    if (left.length > 0) this.stats.skip('action', left.length);
    for (const problem of actionWarnings(left)) this.stats.warn(problem);
  }
}

const isNotThere = (code: string): code is (typeof NOT_THERE)[number] => NOT_THERE.some((each) => each === code);

/** One warning for each kind of address, as a shop has a link to its basket for every product. */
function actionWarnings(addresses: readonly string[]): Problem[] {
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
class Copies<Page> {
  private readonly read = new Set<string>();
  private readonly given = new Set<string>();
  private readonly waiting = new Map<string, Page>();

  turnOf(page: Page, reached: string, identity: Extraction['identity'], site: Site): Turn {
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
