// Walks from the start pages along their links, one page after another. Its order follows from the pages alone, so a
// crawl that is given the same results again, as on resuming, takes exactly the same course.
import { HAS_NOTHING } from '../extract/checked.js';
import { ROOT, type Extraction, type Follow, type Reject } from '../extract/extractor.js';
import { endsRange, type Start } from '../fetch/inputs.js';
import { isWebAddress, needsRendering } from '../fetch/request.js';
import type { Referrer } from '../fetch/target.js';
import { Audit, type AuditSettings, type Position } from './audit.js';
import { areOfOneList, MOST_EMPTY_PAGES_IN_A_ROW } from './empty-pages.js';
import { Frontier } from './frontier.js';
import { Lookahead, type Arrival, type LookaheadOptions } from './lookahead.js';
import { isPastEnd } from './shortfall.js';
import { SiteCrawl, type SiteSettings } from './site-crawl.js';
import { SpillCache } from './spill-cache.js';
import { StartQueue } from './start-queue.js';
import { notSaved, pageNameOf, retryOf, routeWithoutBrowser, stepsFrom, type CrawlStep } from './step.js';
import { DEFAULT_MAX_PAGES, type Stats } from './stats.js';
import type { Visit, Visiting } from './visitor.js';

export interface CrawlSettings extends LookaheadOptions, AuditSettings {
  /** Whether the extractor leads from one root to another. */
  readonly paginates: boolean;
  /** Whether a page with no records ends a range with no end, even if it is as large as the one before. */
  readonly endsAtEmptyPage: boolean;
  /** Set where the rows of `--params` are one visitor to the site, so that one must end before the next begins. */
  readonly takesRowsInTurn: boolean;
  /** Set where the roots are all the pages of a site. */
  readonly site?: SiteSettings;
}

/** A page whose records are due. Its nested pages come from the crawl's `follow`. */
export interface Root {
  readonly extractions: readonly Extraction[];
  readonly step: CrawlStep;
  readonly referrer?: Referrer;
  /** Leaves out the pages that come after it, by links or in its range. */
  endHere(): void;
}

/** Past the end of a range, these say only that the page has nothing. */
const NOTHING_THERE = new Set([...HAS_NOTHING, 'built-by-scripts', 'no-content']);

export class Crawl {
  readonly audit: Audit;
  /** How often a nested page was asked for and had failed. */
  holesLeft = 0;
  /** How often a detail page gave nothing. Only later pages may show that it had failed. */
  blanks = 0;
  /** Whether a page that failed holds values for all further records of the current root. */
  lacksSharedPage = false;
  /** Set when a page was refused because the crawl is stopped or at its limit. */
  isCut = false;
  readsArchive = false;
  /** The least trusted of the current root's pages so far. It decides where the files of its records may lie. */
  referrer?: Referrer;
  private readonly lookahead: Lookahead;
  private readonly starts: StartQueue;
  private readonly roots = new Frontier();
  private readonly nested = new Frontier();
  private readonly rootsSeen = new Set<string>();
  private readonly passedOver = new Set<string>();
  private readonly nestedResults = new SpillCache();
  /** For the current root: where each result came from, and the recursive links taken. */
  private readonly origins = new WeakMap<Extraction, Arrival>();
  private readonly recursed = new Set<string>();
  private readonly sites?: SiteCrawl<Root>;
  private isFollowing = false;
  private root?: CrawlStep;
  private pagesLeft: number;
  private emptyInARow = 0;
  private queued = 0;

  constructor(
    visit: Visiting,
    private readonly stats: Stats,
    private readonly options: CrawlSettings,
  ) {
    this.pagesLeft = options.maxPages ?? DEFAULT_MAX_PAGES;
    this.audit = new Audit(stats, options);
    this.starts = new StartQueue(options.paginates, (start) => this.sites?.siteAt(start));
    this.sites = options.site && new SiteCrawl(options.site, options, stats);
    const forecast = {
      upcoming: () => this.upcoming(),
      isDone: (step: CrawlStep) => this.isDone(step),
      pagesLeft: () => this.pagesLeft,
    };
    this.lookahead = new Lookahead(visit, forecast, options);
  }

  async *walk(starts: AsyncIterator<Start>): AsyncGenerator<Root> {
    let failedBeforeRow = 0;
    for (let first; !this.isCut && (first = await this.nextStart(starts));) {
      this.emptyInARow = 0;
      this.readsArchive ||= first.target.archived !== undefined;
      for await (const root of this.rootsFrom(first)) {
        if (root) yield root;
        this.nested.clear();
        this.recursed.clear();
        this.isFollowing = this.lacksSharedPage = false;
      }
      first.trail.isOver = true;
      const rowGoesOn =
        this.isOfThisRow(this.starts.steps[0]) ||
        (first.trail.start.series?.hasEnded === false && first.trail.start.series.isOpen);
      if (!this.options.takesRowsInTurn || this.isCut || rowGoesOn) continue;
      if (this.stats.failed === failedBeforeRow) this.options.journal?.endRow(first.target.params);
      failedBeforeRow = this.stats.failed;
    }
    this.audit.end(this.isCut);
  }

  close(): void {
    this.lookahead.close();
    this.nestedResults.close();
  }

  /** Visits a page out of turn, for a caller that picks its own links. A failure is only a warning. */
  async visitAside(step: CrawlStep): Promise<Visit> {
    const { visit } = await this.lookahead.take(step);
    if (visit.problem) this.stats.warn(visit.problem);
    else this.stats.pages++;
    return visit;
  }

  readonly rejectLinked: Reject = (link, from, problem) => {
    const step = this.origins.get(from)?.steps.get(link);
    const visit = step && !step.barred ? this.nestedResults.get(step.key) : undefined;
    if (!step || !visit || this.options.pageChecks === false) return;
    // A page that failed is counted already, and one that a hook dropped is not missed.
    if (visit.problem ? visit.problem.code !== 'off-site' : visit.extractions.length === 0) return;
    this.holesLeft++;
    if (visit.problem) this.stats.fail(problem, retryOf(step));
    else this.audit.reject({ step, problem });
  };

  readonly follow: Follow = async (link, from, isShared = false) => {
    const step = this.origins.get(from)?.steps.get(link);
    if (step?.barred === 'loop' && needsRendering(link.request) && this.options.pageChecks !== false) {
      this.holesLeft++;
      return void this.stats.fail(routeWithoutBrowser(link.request.url), retryOf(this.root!));
    }
    if (!step || this.passesOver(step)) return undefined;
    // Pages that all link to one another would otherwise nest in every possible order.
    if (step.isRecursive && this.recursed.has(step.key)) return undefined;
    this.recursed.add(step.key);
    this.isFollowing = true;
    const kept = this.nestedResults.get(step.key);
    const arrival = kept ? { visit: kept, steps: stepsFrom(step, kept, this.options) } : await this.take(step);
    if (!arrival) return undefined;
    if (!kept) this.nestedResults.put(step.key, arrival.visit);
    const { problem, referrer, digest } = arrival.visit;
    if (digest !== undefined && digest === this.origins.get(from)!.visit.digest && areOfOneList(step.parent!, step)) {
      this.nested.delete(step);
      return void this.audit.countRepeat(step, arrival, this.position);
    }
    if (!kept) this.count(step, arrival);
    if (!kept) this.audit.compare(step, arrival.visit, step.isCompared ? 'list' : 'detail');
    if (arrival.visit.isEmpty && !step.isCompared) this.blanks++;
    const hasFailed = problem ? problem.code !== 'off-site' : this.audit.hasRejected(step);
    if (hasFailed) this.holesLeft++;
    this.lacksSharedPage ||= hasFailed && isShared;
    if (referrer && (!this.referrer || !referrer.isPrivate)) this.referrer = referrer;
    this.nested.delete(step);
    this.expectLinks(arrival);
    return arrival.visit.extractions[0];
  };

  /** The start page and all that it leads to. A step that gives no root gives nothing in its place. */
  private async *rootsFrom(first: CrawlStep): AsyncGenerator<Root | undefined> {
    const { sites } = this;
    for (let step: CrawlStep | undefined = first; step && !this.isCut; step = this.roots.first) {
      this.roots.delete(step);
      yield await this.enterRoot(step);
      if (step !== first || !sites || this.isCut) continue;
      const listed = await sites.listedFrom(first);
      this.roots.append(listed.filter((each) => !this.isDone(each) && !this.starts.has(each)));
    }
    if (sites) yield* sites.end(first, (page) => !this.rootsSeen.has(page) && this.isFirstPassOver({ page }));
  }

  private async nextStart(starts: AsyncIterator<Start>): Promise<CrawlStep | undefined> {
    const first = await this.starts.take(starts);
    this.stats.queued = Math.max(this.queued, this.stats.queued - 1);
    return first;
  }

  private async enterRoot(step: CrawlStep): Promise<Root | undefined> {
    if (this.isDone(step)) return undefined;
    this.root = step;
    const arrival = await this.take(step);
    if (!arrival) return undefined;
    const { extractions, problem, digest, isEmpty, referrer } = arrival.visit;
    this.referrer = referrer;
    const { start, digests } = step.trail;
    if (problem?.code !== 'off-site') this.markSeen(step, referrer?.url);
    if (this.sites) return this.enterSitePage(step, arrival, this.sites);
    if (problem && isPastEnd(step, problem)) return undefined;
    const isRepeated = digest !== undefined && digests.has(digest);
    if (digest) digests.add(digest);

    const leadsOn = extractions.some(({ links }) => links.length > 0) && !start.continues;
    const hasNothing = isEmpty && (this.options.endsAtEmptyPage || this.audit.hasShrunk(arrival.visit));
    if (step.depth === 0 && start.series?.isOpen && (problem || isRepeated || (hasNothing && !leadsOn))) {
      start.series.hasEnded = true;
      const isEnd = !problem || endsRange(start, problem) || NOTHING_THERE.has(problem.code);
      if (start.continues && isEnd && !(isRepeated && this.audit.faultOfRepeat(step, arrival.visit))) return undefined;
    }
    if (isRepeated) return void this.audit.countRepeat(step, arrival, this.position);
    this.count(step, arrival);
    this.audit.compare(step, arrival.visit, 'list');
    const rootsBefore = this.roots.size;
    this.expectLinks(arrival);
    const hasItems = !isEmpty || extractions.some(({ extent }) => extent?.count);
    this.emptyInARow = !hasItems && rootsBefore === 0 ? this.emptyInARow + 1 : 0;
    const seemsEndless = this.emptyInARow >= MOST_EMPTY_PAGES_IN_A_ROW && this.roots.size === 1;
    if (seemsEndless && this.audit.givesUpAt(step, arrival.visit)) this.roots.clear();
    const endHere = (): void => {
      if (start.series) start.series.hasEnded = true;
      this.audit.excuseLists();
      this.roots.clear();
    };
    return problem ? undefined : { extractions, step, referrer, endHere };
  }

  private enterSitePage(step: CrawlStep, arrival: Arrival, sites: SiteCrawl<Root>): Root | undefined {
    const { extractions, referrer } = arrival.visit;
    const root = { extractions, step, referrer, endHere: () => {} };
    const turn = sites.turnOf(root, step, arrival.visit);
    if (turn === 'never') return undefined;
    this.count(step, arrival);
    if (turn === 'failed') return undefined;
    this.expectLinks(arrival);
    sites.noteLinks(step, arrival);
    return turn === 'now' ? root : undefined;
  }

  /** Nothing, if the crawl may not go on. */
  private async take(step: CrawlStep): Promise<Arrival | undefined> {
    const isLimited = this.options.maxPages !== undefined || isWebAddress(step.target.request.url);
    if (isLimited && this.pagesLeft <= 0) this.stats.reachPageLimit();
    else if (!this.stats.signal.aborted) {
      (step.pattern === ROOT ? this.roots : this.nested).prepend([step]);
      const arrival = await this.lookahead.take(step);
      this.roots.delete(step);
      if (isLimited && arrival.visit.problem?.code !== 'off-site') this.pagesLeft--;
      if (arrival.visit.problem?.code === 'session-expired') this.count(step, arrival);
      if (!this.stats.signal.aborted) return arrival;
    }
    this.isCut = true;
    return undefined;
  }

  private get position(): Position {
    return { root: this.root!, isAtPageLimit: this.pagesLeft <= 0 };
  }

  private count(step: CrawlStep, arrival: Arrival): void {
    const isToldAlready = arrival.visit.problem?.code === 'off-site' && !this.isFirstPassOver(step);
    if (!isToldAlready) this.audit.count(step, arrival, this.position);
  }

  private expectLinks(arrival: Arrival): void {
    for (const extraction of arrival.visit.extractions) this.origins.set(extraction, arrival);
    // A page that the user named keeps its own place in the order.
    const steps = [...arrival.steps.values()].filter((step) => !this.isDone(step) && !this.starts.has(step));
    const roots = steps.filter((step) => step.pattern === ROOT && !this.passesOver(step));
    // Only a walk by levels reaches each page by its shortest way, which a limit on depth needs. On a site, it
    // also spends a limit on pages on those nearest to the start.
    if (this.options.maxDepth === undefined && !this.options.site) this.roots.prepend(roots);
    else this.roots.append(roots);
    this.nested.prepend(steps.filter((step) => step.pattern !== ROOT && !step.barred));
    const queued = this.roots.size + this.nested.size;
    this.stats.queued += queued - this.queued;
    this.queued = queued;
    if (steps.length > 0) this.lookahead.schedule();
  }

  private passesOver(step: CrawlStep): boolean {
    const { barred, target } = step;
    if (!barred || barred === 'loop' || this.roots.has(step) || !this.isFirstPassOver(step)) return Boolean(barred);
    if (barred === 'not-saved' && !this.stats.skipped[barred]) this.stats.warn(notSaved(target.source));
    this.stats.skip(barred);
    return true;
  }

  private isFirstPassOver({ page }: Pick<CrawlStep, 'page'>): boolean {
    return this.passedOver.size < this.passedOver.add(page).size;
  }

  private markSeen({ key, target }: CrawlStep, reachedUrl: string | undefined): void {
    const { request, params } = target;
    // A file that the user names twice is read twice, as other programs would.
    if (this.options.paginates || isWebAddress(request.url)) this.rootsSeen.add(key);
    if (this.options.paginates && reachedUrl && reachedUrl !== request.url && !request.body)
      this.rootsSeen.add(pageNameOf({ request: { url: reachedUrl }, params }));
  }

  private isDone({ pattern, key, trail, depth }: CrawlStep): boolean {
    if (pattern !== ROOT) return this.nestedResults.has(key);
    return this.rootsSeen.has(key) || (depth === 0 && Boolean(trail.start.series?.hasEnded));
  }

  private *upcoming(): Generator<CrawlStep> {
    if (!this.options.mayEndEarly) {
      yield* this.nested;
      yield* this.roots;
    } else if (this.isFollowing) yield* this.nested;
    for (const step of this.starts.steps) {
      // The pages of a list or a sitemap are all read, whatever each one holds.
      if (this.options.mayEndEarly && step.trail.start.series) return;
      if (this.options.takesRowsInTurn && !this.isOfThisRow(step)) return;
      yield step;
    }
  }

  private isOfThisRow(step: CrawlStep | undefined): boolean {
    return step !== undefined && step.target.params === this.root?.target.params;
  }
}
