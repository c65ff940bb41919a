// Compares what was read of each list with what its pages say there is.
import { ROOT, type Extent, type Extraction } from '../extract/extractor.js';
import type { BrowserStep } from '../fetch/browser/steps.js';
import { isWebAddress } from '../fetch/request.js';
import type { Problem } from '../syntax/problem.js';
import { listAddressOf } from './repeats.js';
import type { Stats } from './stats.js';
import type { CrawlStep } from './step.js';

/** The pages of one list so far. */
interface Reading {
  readonly pages: Set<string>;
  /** The run's failures when it began. A later one explains what is missing. */
  readonly failedBefore: number;
  step: CrawlStep;
  last: Extent;
  count: number;
  parts: number;
  /** Set by a page without records, after which `count` may be too low, since a filter may have kept none. */
  isAfterGap?: boolean;
  isUncounted?: boolean;
  isExplained?: boolean;
}

export class Shortfalls {
  /** By the pattern of the list's pages. */
  private readonly readings = new Map<string, Reading>();

  /** How often each step of the browser asks for more of a list. */
  private readonly rounds: readonly number[];

  constructor(
    private readonly stats: Stats,
    steps: readonly BrowserStep[] = [],
  ) {
    this.rounds = steps.flatMap((step) =>
      step.kind === 'scroll' || (step.kind === 'click' && step.times > 1) ? step.times : [],
    );
  }

  /** Takes the pages in order. `isLimited` says that the user kept the crawl from a page that this one leads to. */
  add(step: CrawlStep, extractions: readonly Extraction[], isLimited: boolean): void {
    for (const { extent } of extractions) {
      let reading = this.readings.get(step.pattern);
      if (reading && !continues(reading, step, extent)) reading = void this.judge(step.pattern);
      if (!reading && !extent) continue;
      reading ??= { pages: new Set(), failedBefore: this.stats.failed, step, last: extent!, count: 0, parts: 0 };
      this.readings.set(step.pattern, reading);
      if (step.pattern !== ROOT) reading.pages.add(step.page);
      reading.isUncounted ||= reading.isAfterGap;
      reading.isAfterGap = !extent;
      reading.isExplained ||= isLimited || step.trail.start.series?.isOpen === false;
      reading.step = step;
      reading.last = extent ?? { count: 0, total: reading.last.total };
      reading.count += reading.last.count;
      reading.parts++;
    }
  }

  /** The lists that are being read end early because the user wants it so. */
  explain(): void {
    for (const reading of this.readings.values()) reading.isExplained = true;
  }

  end(): void {
    for (const pattern of this.readings.keys()) this.judge(pattern);
  }

  private judge(pattern: string): void {
    const { step, last, count, parts, isUncounted, isExplained, failedBefore } = this.readings.get(pattern)!;
    const { more, total, pages = Infinity, button } = last;
    this.readings.delete(pattern);
    if (isExplained || this.stats.failed > failedBefore || (total && count >= total.value) || parts >= pages) return;
    if (this.rounds.some(Number.isFinite)) return;
    const isOnWeb = isWebAddress(step.target.request.url);
    const isShort = total && !isUncounted;
    const cause = isShort
      ? `only ${count} of ${total.value} records were read, going by ${total.note}`
      : more
        ? `there are more records than the ${count} that were read, going by ${more}`
        : button &&
          isOnWeb &&
          this.rounds.length === 0 &&
          `only ${count} records were read, and the button "${button}" offers more`;
    if (!cause) return;
    const remedy = !isOnWeb
      ? 'Save the other pages too and follow them, as auto does with --follow'
      : more
        ? 'Let learn or auto write the paging, with --browser if a script does it. To read no further, set --max-pages'
        : 'Follow the next page, as auto does with --follow. If a script loads the rest, learn the wrapper with --browser';
    const problem: Problem = { code: 'more-records', at: { file: step.target.source }, cause, remedy };
    // Whoever names a saved page asks for no more than it holds.
    if (more && isOnWeb) this.stats.reject(problem);
    else this.stats.warn(problem);
  }
}

/** Whether a failure is only how an API answers a page number or an offset past its last record. */
export function isPastEnd({ target }: CrawlStep, { code, cause }: Problem): boolean {
  const isRefused = code === 'not-found' || (code === 'http-error' && /answered (?:400|416|422)\b/.test(cause));
  return isRefused && Boolean(target.request.mayBePastEnd);
}

function continues({ step: previous, pages, last }: Reading, step: CrawlStep, extent?: Extent): boolean {
  if (step.pattern !== ROOT) return pages.has(step.page) || pages.has(step.parent!.page);
  if (step.trail === previous.trail) return true;
  if (step.target.params !== previous.target.params) return false;
  // The user may name each page of a list.
  const [earlier, later] = [previous, step].map(({ target }) => listAddressOf(target.source).list);
  const hasSameTotal = last.total !== undefined && last.total.value === extent?.total?.value;
  return earlier === later || hasSameTotal || !isWebAddress(step.target.request.url);
}
