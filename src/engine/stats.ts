import { writeFileAtomically } from '../formats/atomic-file.js';
import type { DataRecord, Verdict } from '../records/record.js';
import { counted } from '../syntax/counted.js';
import type { Problem, Reporter } from '../syntax/problem.js';

/** Why a page was left out. */
export type SkipReason =
  | 'off-site'
  | 'not-a-page'
  | 'not-saved'
  | 'repeated'
  | 'too-deep'
  | 'hook'
  | 'action'
  | 'redirected'
  | 'not-found'
  | 'robots'
  | 'binary-page'
  | 'nothing-there'
  | 'archived-error';

export interface Progress {
  /** Pages read, whether fetched now or in the run that this one resumes. */
  readonly pages: number;
  readonly failed: number;
  /** Pages known of and not yet read. */
  readonly queued: number;
  readonly records: number;
  /** Records left out because an earlier run gave them. */
  readonly known: number;
  /** Pages left out, by the reason, such as `off-site` or `repeated`. */
  readonly skipped: Readonly<Partial<Record<SkipReason, number>>>;
  /** Why the run ended before its pages did. */
  readonly cutShort?: 'page-limit' | 'stopped' | 'session-expired';
}

/** Shown a run as it starts, with figures that stay up to date and a way to stop it. Gives what to call at its end. */
export type Monitor = (progress: Progress, stop: () => void) => () => void;

export interface StatsOptions {
  /** A file in which to list the pages that failed, in a form that `@FILE` reads. */
  readonly failed?: string;
  /** The most pages to read. */
  readonly maxPages?: number;
  /** Any warning makes the run incomplete. */
  readonly strict?: boolean;
  /** @internal */
  readonly monitor?: Monitor;
  /** Ends the run early and cleanly: what was done is still given. */
  readonly signal?: AbortSignal;
}

export const DEFAULT_MAX_PAGES = 100_000;

/** Links that were never meant to be followed. They are no failure of the run. */
const isPassedOver = (code: string): code is 'off-site' | 'not-a-page' => code === 'off-site' || code === 'not-a-page';
const OUTAGES = new Set([
  ...['connection', 'timeout', 'refused', 'unknown-host', 'site-busy'],
  ...['bot-check', 'login-needed', 'consent-needed', 'error-page', 'cut-off'],
]);
const MOST_FAILURES_KEPT = 1000;

/** Counts what a run does and what it drops, reports the latter, and gives the verdict. */
export class Stats implements Progress, Verdict {
  pages = 0;
  failed = 0;
  queued = 0;
  records = 0;
  known = 0;
  readonly skipped: Partial<Record<SkipReason, number>> = {};
  cutShort?: Progress['cutShort'];
  /** Whether a page failed in a way that may have passed by the next run. */
  hadOutage = false;
  /** Set once the last page has had its turn. */
  hasEnded = false;
  isOnlyCopy = false;
  readonly failures: Problem[] = [];
  readonly recordsWithGaps = new WeakSet<DataRecord>();
  /** Aborted when the run is stopped or over. */
  readonly signal: AbortSignal;
  private readonly stopper = new AbortController();
  private readonly retries = new Map<string, string>();
  private warnings = 0;
  private readonly endMonitor?: () => void;
  // Programs log a run's progress, and its options may hold passwords.
  readonly #options: StatsOptions;
  readonly #reporter: Reporter;

  constructor(options: StatsOptions, reporter: Reporter) {
    this.#options = options;
    this.#reporter = reporter;
    this.signal = this.stopper.signal;
    if (options.signal?.aborted) this.stop();
    options.signal?.addEventListener('abort', this.stop);
    this.endMonitor = options.monitor?.(this, this.stop);
  }

  readonly stop = (): void => {
    this.cutShort ??= 'stopped';
    this.stopper.abort();
  };

  get isComplete(): boolean {
    return this.hasEnded && this.failures.length === 0 && !this.wasInterrupted;
  }

  /** A limit that the user chose is an end, and no interruption. */
  get wasInterrupted(): boolean {
    return this.cutShort === 'page-limit' ? this.#options.maxPages === undefined : this.cutShort !== undefined;
  }

  hasGaps(record: DataRecord): boolean {
    return this.recordsWithGaps.has(record);
  }

  warn(problem: Problem): void {
    this.warnings++;
    this.#reporter.warn(problem);
  }

  skip(reason: SkipReason, count = 1): void {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + count;
  }

  /** `retry` is the PAGE with which to try again: for a detail page, the list that it belongs to. */
  fail(problem: Problem, retry = problem.at?.file): void {
    if (isPassedOver(problem.code)) {
      this.skip(problem.code);
      return this.warn(problem);
    }
    this.failed++;
    this.hadOutage ||= OUTAGES.has(problem.code);
    this.reject(problem);
    if (retry !== undefined && this.#options.failed !== undefined)
      this.retries.set(retry, problem.at?.file === retry ? problem.cause : `${problem.at?.file}: ${problem.cause}`);
    // Every further page would only show the login form.
    if (problem.code !== 'session-expired') return;
    this.cutShort = problem.code;
    this.stop();
  }

  /** Makes the run incomplete, for a cause that lies with no one page. */
  reject(problem: Problem): void {
    if (this.failures.length < MOST_FAILURES_KEPT) this.failures.push(problem);
    this.#reporter.fail(problem);
  }

  end(): void {
    this.hasEnded = true;
    if (!this.#options.strict || this.warnings === 0 || !this.isComplete) return;
    const cause = `the run is incomplete, because --strict allows no warning and it had ${this.warnings}`;
    this.reject({ code: 'strict', cause });
  }

  reachPageLimit(): void {
    if (this.cutShort) return;
    this.cutShort = 'page-limit';
    const limit = this.#options.maxPages ?? DEFAULT_MAX_PAGES;
    this[this.wasInterrupted ? 'reject' : 'warn']({
      code: 'page-limit',
      cause: `the limit of ${counted(limit, 'page')} was reached, and more remain`,
      remedy: 'Raise it with --max-pages',
    });
  }

  async close(): Promise<void> {
    this.#options.signal?.removeEventListener('abort', this.stop);
    this.stopper.abort();
    this.endMonitor?.();
    if (this.#options.failed === undefined) return;
    const oneLine = (text: string): string => text.replace(/[\r\n]/g, ' ');
    const lines = [...this.retries].map(([page, cause]) => `# ${oneLine(cause)}\n${oneLine(page)}\n`);
    await writeFileAtomically(this.#options.failed, lines.join(''));
  }
}

/** The verdict alone, as a program may copy it or send it as JSON. It stays up to date. */
export function verdictOf(stats: Stats): Verdict {
  const verdict = {
    get isComplete(): boolean {
      return stats.isComplete;
    },
    failures: stats.failures,
    hasGaps: (record: DataRecord): boolean => stats.hasGaps(record),
  };
  return Object.defineProperty(verdict, 'isOnlyCopy', { get: () => stats.isOnlyCopy });
}
