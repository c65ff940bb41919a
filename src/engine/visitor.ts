// A unit of work is a page to get and the pattern to evaluate it as. Both it and its result are plain JSON.
import type { CompiledWrapper } from '../extract/compile.js';
import type { Extraction, ExtractOptions } from '../extract/extractor.js';
import { Loader, type ReadOptions } from '../fetch/loader.js';
import type { FetchOptions } from '../fetch/options.js';
import { concealedLink } from '../fetch/secrets.js';
import type { Referrer, SetCookie, Target } from '../fetch/target.js';
import type { PageReport } from '../learn/health/page-report.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import type { EvaluateSettings, Evaluation } from './evaluate.js';
import { SpotChecks } from './spot-checks.js';
import { Threads } from './threads.js';

export interface Unit {
  readonly target: Target;
  readonly pattern: string;
  readonly isCompared?: boolean;
}

export interface Visit extends Evaluation {
  /** Absent for a saved page. */
  readonly referrer?: Referrer;
  /** Only in a crawl that can be resumed, which then needs them again. */
  readonly cookies?: readonly SetCookie[];
  /** Present if the page was spot-checked. */
  readonly reports?: readonly PageReport[];
  /** Why the page gave nothing. */
  readonly problem?: Problem;
}

/** Does a unit of work. It throws only what should end the whole run. */
export type Visiting = (unit: Unit) => Promise<Visit>;

export interface VisitOptions extends FetchOptions, ReadOptions, Omit<ExtractOptions, 'params'> {
  /** The number of threads. By default a large job gets one for each core. */
  readonly jobs?: number;
  /** Evaluate for the wrapper's own XML, and not for records. */
  readonly xml?: boolean;
  readonly resume?: boolean;
}

/** The options that decide what a page gives. */
export function settingsOf(options: VisitOptions): EvaluateSettings {
  const { raw, provenance, locale, xml, encoding, baseUrl, limits, password, pdfPages } = options;
  return { raw, provenance, locale, xml, encoding, baseUrl, limits, password, pdfPages };
}

/** Does units of work in this process. */
export class Visitor {
  readonly loader: Loader;
  readonly threads: Threads;
  private readonly spotChecks: SpotChecks;

  constructor(
    wrapper: CompiledWrapper,
    private readonly options: VisitOptions,
  ) {
    const { request, browser } = wrapper.extractor;
    // The type of the first request's body says nothing about later requests.
    const common = Object.entries(request?.headers ?? {}).filter(([name]) => name.toLowerCase() !== 'content-type');
    const headers = common.length > 0 ? { ...Object.fromEntries(common), ...options.headers } : options.headers;
    this.loader = new Loader({ ...options, headers }, browser);
    this.threads = new Threads(wrapper, settingsOf(options), options.jobs);
    this.spotChecks = new SpotChecks(wrapper.extractor, settingsOf(options));
  }

  readonly visit: Visiting = async ({ target, pattern, isCompared }) => {
    const { source, params } = target;
    try {
      const { cookies, ...download } = await this.loader.load(target);
      const task = { download, source, pattern, params, isCompared };
      const evaluation = await this.threads.evaluate(task);
      await this.loader.keep(download);
      const reports = await this.spotChecks.reportsOn(task, evaluation);
      const extractions = evaluation.extractions.map((extraction) => this.withoutSecrets(extraction, target));
      const { resume, session, cookies: cookieFile } = this.options;
      // A file of cookies may be renewed between two runs, and must then outrank what the first was sent.
      const keepsCookies = resume && !session && !cookieFile && cookies?.length;
      return { ...evaluation, extractions, reports, referrer: download.referrer, ...(keepsCookies && { cookies }) };
    } catch (error) {
      if (error instanceof UsageError) throw error;
      return { extractions: [], problem: problemOf(error, source) };
    }
  };

  async close(): Promise<void> {
    await Promise.all([this.loader.close(), this.threads.close()]);
  }

  withoutSecrets(extraction: Extraction, { request: sent }: Target): Extraction {
    if (!sent.usesEnvironment) return extraction;
    const { access } = this.options;
    const links = extraction.links.map((link) => ({ ...link, request: concealedLink(link.request, sent, access) }));
    return { ...extraction, links };
  }
}
