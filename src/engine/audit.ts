// Judges a crawl's pages as their turns come, alone and beside their neighbours, and books the outcome in the run's stats.
import { HAS_NOTHING } from '../extract/checked.js';
import { addOutcomes, type RuleOutcome } from '../extract/extractor.js';
import type { BrowserStep } from '../fetch/browser/steps.js';
import type { PageReport } from '../learn/health/examine.js';
import { DetailGaps, endlessEmptiness, ListGaps, type Gap, type Repeat } from './empty-pages.js';
import type { Journal } from './journal.js';
import type { Arrival } from './lookahead.js';
import { Shortfalls } from './shortfall.js';
import type { Stats } from './stats.js';
import { retryOf, type CrawlStep } from './step.js';
import type { Visit } from './visitor.js';

export interface AuditSettings {
  readonly pageChecks?: boolean;
  readonly maxPages?: number;
  readonly maxDepth?: number;
  readonly isDepthAssumed?: boolean;
  readonly filtersRecords: boolean;
  readonly stepsInBrowser?: readonly BrowserStep[];
  readonly journal?: Journal;
}

/** Where the crawl stands when a page has its turn. */
export interface Position {
  /** The root that the page belongs to, which is what a retry has to name. */
  readonly root: CrawlStep;
  readonly isAtPageLimit: boolean;
}

export class Audit {
  /** How each rule fared over all pages. */
  outcomes: readonly RuleOutcome[] = [];
  /** The pages that were spot-checked. */
  readonly reports: PageReport[] = [];
  private readonly listGaps = new ListGaps();
  private readonly detailGaps = new DetailGaps();
  private readonly shortfalls: Shortfalls;
  private readonly rejected = new Set<string>();
  private readonly checksPages: boolean;

  constructor(
    private readonly stats: Stats,
    private readonly options: AuditSettings,
  ) {
    this.shortfalls = new Shortfalls(stats, options.stepsInBrowser);
    this.checksPages = options.pageChecks !== false;
  }

  /** Books a page as read, failed or left out. */
  count(step: CrawlStep, { visit, steps }: Arrival, { root, isAtPageLimit }: Position): void {
    const { stats, checksPages } = this;
    const { extractions, problem, saysEmpty, reports = [] } = visit;
    // An archive holds all that a crawler met, so nobody expects each of its pages to give something.
    if (problem && step.target.archived && !step.linkedFrom && HAS_NOTHING.has(problem.code))
      return stats.skip('nothing-there');
    if (problem) return stats.fail(problem, retryOf(root));
    if (extractions.length === 0 && !saysEmpty) {
      this.excuseLists();
      return stats.skip('hook');
    }
    stats.pages++;
    const { maxDepth = Infinity, isDepthAssumed } = this.options;
    const isBarred = [...steps.values()].some(({ pattern, barred }) => barred && pattern === step.pattern);
    const isLimited = isAtPageLimit || (!isDepthAssumed && (isBarred || step.depth >= maxDepth));
    if (checksPages) this.shortfalls.add(step, extractions, isLimited);
    this.reports.push(...reports);
    for (const { problems, outcomes } of extractions) {
      for (const each of problems) {
        // The other pages of a PDF still give their records.
        if (each.code === 'damaged-pdf' && checksPages) stats.reject(each);
        else stats.warn(each);
      }
      this.outcomes = addOutcomes(this.outcomes, outcomes);
    }
  }

  /** Sets a page beside the others of its kind, which may fail it or earlier ones. */
  compare(step: CrawlStep, visit: Visit, kind: 'list' | 'detail'): void {
    this.reject(...(kind === 'list' ? this.listGaps : this.detailGaps).add(step, visit));
  }

  hasShrunk(visit: Visit): boolean {
    return this.listGaps.hasShrunk(visit);
  }

  faultOfRepeat(step: CrawlStep, visit: Visit): Repeat | undefined {
    return this.checksPages ? this.listGaps.faultOfRepeat(step, visit) : undefined;
  }

  /** Books a page that repeats an earlier one. */
  countRepeat(step: CrawlStep, arrival: Arrival, position: Position): void {
    const fault = this.faultOfRepeat(step, arrival.visit);
    if (fault?.isSure) {
      this.count(step, arrival, position);
      return this.reject(fault);
    }
    if (fault) this.stats.warn(fault.problem);
    this.stats.skip('repeated');
  }

  /** Whether to end a long row of pages with no records. Where a filter may have emptied them, later ones may have some. */
  givesUpAt(step: CrawlStep, { saysEmpty }: Visit): boolean {
    const mayBeFiltered = this.options.filtersRecords && !saysEmpty;
    if (mayBeFiltered && this.options.maxPages !== undefined) return false;
    this.stats[mayBeFiltered ? 'reject' : 'warn'](endlessEmptiness(step, mayBeFiltered));
    return true;
  }

  /** Fails pages that were read, because of what they turned out to give. A resumed crawl then fetches them again. */
  reject(...gaps: readonly Gap[]): void {
    for (const { step, problem } of this.checksPages ? gaps : []) {
      if (this.hasRejected(step)) continue;
      this.rejected.add(step.key);
      this.options.journal?.forget(step);
      this.stats.pages--;
      this.stats.fail(problem, retryOf(step));
    }
  }

  hasRejected({ key }: CrawlStep): boolean {
    return this.rejected.has(key);
  }

  /** The lists that are being read end early because the user wants it so. */
  excuseLists(): void {
    this.shortfalls.explain();
  }

  /** A crawl that `isCut` cannot be expected to have read its lists to their ends. */
  end(isCut: boolean): void {
    this.reject(...this.listGaps.end(), ...this.detailGaps.end());
    if (!isCut) this.shortfalls.end();
  }
}
