// Walks from the start pages along their links, one page after another. Its order follows from the pages alone, so a
// crawl that is given the same results again, as on resuming, takes exactly the same course.
import { HAS_NOTHING } from '../extract/checked.js';
import {
  addOutcomes,
  ROOT,
  type Extraction,
  type Follow,
  type Reject,
  type RuleOutcome,
} from '../extract/extractor.js';
import type { BrowserStep } from '../fetch/browser/steps.js';
import { endsRange, type Start } from '../fetch/inputs.js';
import { isWebAddress, needsRendering } from '../fetch/request.js';
import type { Referrer } from '../fetch/target.js';
import type { PageReport } from '../learn/health/examine.js';
import {
  areOfOneList,
  DetailGaps,
  endlessEmptiness,
  ListGaps,
  MOST_EMPTY_PAGES_IN_A_ROW,
  type Gap,
  type Repeat,
} from './empty-pages.js';
import { Frontier } from './frontier.js';
import { Lookahead, type Arrival, type LookaheadOptions } from './lookahead.js';
import { isPastEnd, Shortfalls } from './shortfall.js';
import { SiteCrawl, type SiteSettings } from './site-crawl.js';
import { SpillCache } from './spill-cache.js';
import {
  notSaved,
  pageNameOf,
  retryOf,
  routeWithoutBrowser,
  startStep,
  stepsFrom,
  type CrawlStep,
  type Trail,
} from './step.js';
import { DEFAULT_MAX_PAGES, type Stats } from './stats.js';
import type { Journal } from './journal.js';
import type { Visit, Visiting } from './visitor.js';

export interface CrawlSettings extends LookaheadOptions {
  readonly maxPages?: number;
  /** Whether the extractor leads from one root to another. */
  readonly paginates: boolean;
  /** Whether a page with no records ends a range with no end, even if it is as large as the one before. */
  readonly endsAtEmptyPage: boolean;
  readonly filtersRecords: boolean;
  /** Set where the rows of `--params` are one visitor to the site, so that one must end before the next begins. */
  readonly takesRowsInTurn: boolean;
  /** Set where the roots are all the pages of a site. */
  readonly site?: SiteSettings;
  readonly pageChecks?: boolean;
  readonly isDepthAssumed?: boolean;
  readonly stepsInBrowser?: readonly BrowserStep[];
  readonly journal?: Journal;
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

const STARTS_READ_AHEAD = 1000;

export class Crawl {
  /** How each rule fared over all pages. */
  outcomes: readonly RuleOutcome[] = [];
  /** The pages that were spot-checked. */
  readonly reports: PageReport[] = [];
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
  private readonly waitingStarts: CrawlStep[] = [];
  private readonly waitingKeys = new Set<string>();
  private readonly roots = new Frontier();
  private readonly nested = new Frontier();
  private readonly rootsSeen = new Set<string>();
  private readonly passedOver = new Set<string>();
  private readonly nestedResults = new SpillCache();
  /** For the current root: where each result came from, and the recursive links taken. */
  private readonly origins = new WeakMap<Extraction, Arrival>();
  private readonly recursed = new Set<string>();
  private readonly listGaps = new ListGaps();
  private readonly detailGaps = new DetailGaps();
  private readonly shortfalls: Shortfalls;
  private readonly sites?: SiteCrawl<Root>;
  private readonly rejected = new Set<string>();
  private isFollowing = false;
  private root?: CrawlStep;
  private lastTrail?: Trail;
  private pagesLeft: number;
  private emptyInARow = 0;
  private queued = 0;

  constructor(
    visit: Visiting,
    private readonly stats: Stats,
    private readonly options: CrawlSettings,
  ) {
    this.pagesLeft = options.maxPages ?? DEFAULT_MAX_PAGES;
    this.shortfalls = new Shortfalls(stats, options.stepsInBrowser);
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
        this.isOfThisRow(this.waitingStarts[0]) ||
        (first.trail.start.series?.hasEnded === false && first.trail.start.series.isOpen);
      if (!this.options.takesRowsInTurn || this.isCut || rowGoesOn) continue;
      if (this.stats.failed === failedBeforeRow) this.options.journal?.endRow(first.target.params);
      failedBeforeRow = this.stats.failed;
    }
    this.reject(...this.listGaps.end(), ...this.detailGaps.end());
    if (!this.isCut) this.shortfalls.end();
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

  /** Fails pages that were read, because of what they turned out to give. A resumed crawl then fetches them again. */
  reject(...gaps: readonly Gap[]): void {
    for (const { step, problem } of this.options.pageChecks === false ? [] : gaps) {
      if (this.rejected.has(step.key)) continue;
      this.rejected.add(step.key);
      this.options.journal?.forget(step);
      this.stats.pages--;
      this.stats.fail(problem, retryOf(step));
    }
  }

  readonly rejectLinked: Reject = (link, from, problem) => {
    const step = this.origins.get(from)?.steps.get(link);
    const visit = step && !step.barred ? this.nestedResults.get(step.key) : undefined;
    if (!step || !visit || this.options.pageChecks === false) return;
    // A page that failed is counted already, and one that a hook dropped is not missed.
    if (visit.problem ? visit.problem.code !== 'off-site' : visit.extractions.length === 0) return;
    this.holesLeft++;
    if (visit.problem) this.stats.fail(problem, retryOf(step));
    else this.reject({ step, problem });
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
      return void this.passRepeat(step, arrival);
    }
    if (!kept) this.count(step, arrival);
    if (!kept) this.reject(...(step.isCompared ? this.listGaps : this.detailGaps).add(step, arrival.visit));
    if (arrival.visit.isEmpty && !step.isCompared) this.blanks++;
    const hasFailed = problem ? problem.code !== 'off-site' : this.rejected.has(step.key);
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
      this.roots.append(listed.filter((each) => !this.isDone(each) && !this.waitingKeys.has(each.key)));
    }
    if (sites) yield* sites.end(first, (page) => !this.rootsSeen.has(page) && this.isFirstPassOver({ page }));
  }

  private async nextStart(starts: AsyncIterator<Start>): Promise<CrawlStep | undefined> {
    const waiting = this.waitingStarts;
    // Whether a range with no end goes on is known only when its last page has been read.
    while (waiting.length < STARTS_READ_AHEAD && !waiting.at(-1)?.trail.start.series?.isOpen) {
      const next = await starts.next();
      if (next.done) break;
      const { series, continues } = next.value;
      const digests = series?.isOpen && continues ? this.lastTrail!.digests : new Set<string>();
      this.lastTrail = { start: next.value, digests, site: this.sites?.siteAt(next.value), isOver: false };
      waiting.push(startStep(this.lastTrail, this.options.paginates || Boolean(series?.isOpen)));
      this.waitingKeys.add(waiting.at(-1)!.key);
    }
    this.stats.queued = Math.max(this.queued, this.stats.queued - 1);
    if (waiting[0]) this.waitingKeys.delete(waiting[0].key);
    return waiting.shift();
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
    const hasNothing = isEmpty && (this.options.endsAtEmptyPage || this.listGaps.hasShrunk(arrival.visit));
    if (step.depth === 0 && start.series?.isOpen && (problem || isRepeated || (hasNothing && !leadsOn))) {
      start.series.hasEnded = true;
      const isEnd = !problem || endsRange(start, problem) || NOTHING_THERE.has(problem.code);
      if (start.continues && isEnd && !(isRepeated && this.faultOfRepeat(step, arrival))) return undefined;
    }
    if (isRepeated) return void this.passRepeat(step, arrival);
    this.count(step, arrival);
    this.reject(...this.listGaps.add(step, arrival.visit));
    const rootsBefore = this.roots.size;
    this.expectLinks(arrival);
    const hasItems = !isEmpty || extractions.some(({ extent }) => extent?.count);
    this.emptyInARow = !hasItems && rootsBefore === 0 ? this.emptyInARow + 1 : 0;
    if (this.emptyInARow >= MOST_EMPTY_PAGES_IN_A_ROW && this.roots.size === 1) this.giveUpAt(step, arrival.visit);
    const endHere = (): void => {
      if (start.series) start.series.hasEnded = true;
      this.shortfalls.explain();
      this.roots.clear();
    };
    return problem ? undefined : { extractions, step, referrer, endHere };
  }

  private faultOfRepeat(step: CrawlStep, { visit }: Arrival): Repeat | undefined {
    return this.options.pageChecks === false ? undefined : this.listGaps.faultOfRepeat(step, visit);
  }

  private passRepeat(step: CrawlStep, arrival: Arrival): void {
    const fault = this.faultOfRepeat(step, arrival);
    if (fault?.isSure) {
      this.count(step, arrival);
      return this.reject(fault);
    }
    if (fault) this.stats.warn(fault.problem);
    this.stats.skip('repeated');
  }

  /** Ends a long row of pages with no records. Where a filter may have emptied them, later ones may well have some. */
  private giveUpAt(step: CrawlStep, { saysEmpty }: Visit): void {
    const mayBeFiltered = this.options.filtersRecords && !saysEmpty;
    if (mayBeFiltered && this.options.maxPages !== undefined) return;
    this.stats[mayBeFiltered ? 'reject' : 'warn'](endlessEmptiness(step, mayBeFiltered));
    this.roots.clear();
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

  private count(step: CrawlStep, { visit: { extractions, problem, saysEmpty, reports = [] }, steps }: Arrival): void {
    if (problem?.code === 'off-site' && !this.isFirstPassOver(step)) return;
    // An archive holds all that a crawler met, so nobody expects each of its pages to give something.
    if (problem && step.target.archived && !step.linkedFrom && HAS_NOTHING.has(problem.code))
      return this.stats.skip('nothing-there');
    if (problem) return this.stats.fail(problem, retryOf(this.root!));
    if (extractions.length === 0 && !saysEmpty) {
      this.shortfalls.explain();
      return this.stats.skip('hook');
    }
    this.stats.pages++;
    const { maxDepth = Infinity, isDepthAssumed, pageChecks } = this.options;
    const isBarred = [...steps.values()].some(({ pattern, barred }) => barred && pattern === step.pattern);
    const isLimited = this.pagesLeft <= 0 || (!isDepthAssumed && (isBarred || step.depth >= maxDepth));
    if (pageChecks !== false) this.shortfalls.add(step, extractions, isLimited);
    this.reports.push(...reports);
    for (const { problems, outcomes } of extractions) {
      for (const each of problems) {
        // The other pages of a PDF still give their records.
        if (each.code === 'damaged-pdf' && pageChecks !== false) this.stats.reject(each);
        else this.stats.warn(each);
      }
      this.outcomes = addOutcomes(this.outcomes, outcomes);
    }
  }

  private expectLinks(arrival: Arrival): void {
    for (const extraction of arrival.visit.extractions) this.origins.set(extraction, arrival);
    // A page that the user named keeps its own place in the order.
    const steps = [...arrival.steps.values()].filter((step) => !this.isDone(step) && !this.waitingKeys.has(step.key));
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
    for (const step of this.waitingStarts) {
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
