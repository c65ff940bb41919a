// A unit of work is a page to get and the pattern to evaluate it as. Both it and its result are plain JSON.
import { ROOT, type Extraction } from '../extract/extractor.js';
import type { Compiled } from '../extract/registry.js';
import { Loader } from '../fetch/loader.js';
import type { FetchOptions } from '../fetch/options.js';
import { concealedLink, sendsPassword } from '../fetch/secrets.js';
import type { Download, Referrer, SetCookie, Target } from '../fetch/target.js';
import type { PageReport } from '../learn/health/examine.js';
import type { Page } from '../page/page.js';
import type { Value } from '../records/record.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import { evaluatePages, type EvaluateSettings, type Evaluation } from './evaluate.js';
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

/** Gives a page that the caller has parsed already, nothing to have it fetched, or null to leave it out. */
export type Supply = (unit: Unit) => Promise<{ readonly page: Page; readonly referrer?: Referrer } | undefined | null>;

export interface VisitOptions extends FetchOptions, EvaluateSettings {
  readonly jobs?: number;
  readonly resume?: boolean;
  /** In place of a wrapper's `@browser`. */
  readonly browserSteps?: Value;
  readonly supply?: Supply;
  /** Hears of each page that was fetched and found sound. */
  readonly onDownload?: (download: Download, source: string) => Promise<void>;
}

/** This process's way to have the units of one crawl done, here or elsewhere. */
export interface SharedVisitor {
  readonly visit: Visiting;
  /** How many it can take on at once. */
  readonly concurrency: number;
  close(): Promise<void>;
}

/** The processes that share their work through one PostgreSQL database. */
export interface Workers {
  /** @internal Gives nothing for a crawl that cannot be shared. */
  open(compiled: Compiled, options: VisitOptions): Promise<SharedVisitor | undefined>;
}

/** The options that decide what a page gives. */
export function settingsOf(options: EvaluateSettings): EvaluateSettings {
  const { raw, provenance, locale, xml, encoding, baseUrl, limits, password, pdfPages, pageChecks } = options;
  return { raw, provenance, locale, xml, encoding, baseUrl, limits, password, pdfPages, pageChecks };
}

/** Does units of work in this process. */
export class Visitor {
  readonly loader: Loader;
  readonly threads: Threads;
  private readonly spotChecks: SpotChecks;

  constructor(
    private readonly compiled: Compiled,
    private readonly options: VisitOptions,
  ) {
    const { request, browser } = compiled.extractor;
    // The type of the first request's body says nothing about later requests.
    const common = Object.entries(request?.headers ?? {}).filter(([name]) => name.toLowerCase() !== 'content-type');
    const headers = common.length > 0 ? { ...Object.fromEntries(common), ...options.headers } : options.headers;
    this.loader = new Loader({ ...options, headers }, options.browserSteps ?? browser);
    this.threads = new Threads(compiled, settingsOf(options), options.jobs);
    this.spotChecks = new SpotChecks(compiled.extractor, settingsOf(options));
  }

  readonly visit: Visiting = async (unit) => {
    const { target } = unit;
    try {
      const visit = await this.read(unit);
      return { ...visit, extractions: visit.extractions.map((extraction) => this.withoutSecrets(extraction, target)) };
    } catch (error) {
      if (error instanceof UsageError) throw error;
      return { extractions: [], problem: problemOf(error, target.source) };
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

  private async read(unit: Unit): Promise<Visit> {
    const { options, loader } = this;
    const { target, pattern, isCompared } = unit;
    const asked = { source: target.source, params: target.params, pattern, isCompared };
    const supplied = options.supply && (await options.supply(unit));
    if (supplied === null) return { extractions: [] };
    if (supplied) {
      const evaluation = await evaluatePages(this.compiled.extractor, options, asked, [supplied.page]);
      return { ...evaluation, referrer: supplied.referrer };
    }
    const { cookies, ...download } = await loader.load(target);
    const task = { ...asked, download };
    const evaluation = await this.threads.evaluate(task);
    const problem = options.pageChecks === false ? undefined : detourOf(unit, download, evaluation);
    if (problem) return { extractions: [], problem };
    await loader.keep(download);
    await options.onDownload?.(download, target.source);
    const reports = await this.spotChecks.reportsOn(task, evaluation);
    // A file of cookies may be renewed between two runs, and must then outrank what the first was sent.
    const keepsCookies = options.resume !== false && !options.session && !options.cookies && cookies?.length;
    return { ...evaluation, reports, referrer: download.referrer, ...(keepsCookies && { cookies }) };
  }
}

const LAST_NUMBER = /\d+(?=\D*$)/;

/** Why a sound page is not the one that was wanted, if it is not. */
function detourOf(
  { target, pattern, isCompared }: Unit,
  { referrer }: Download,
  evaluation: Evaluation,
): Problem | undefined {
  const { request, source } = target;
  const { isEmpty, saysEmpty, size, extractions } = evaluation;
  const at = { file: source };
  if (sendsPassword(request) && isCompared && isEmpty && !saysEmpty && size && !extractions[0]?.links.length) {
    const cause = 'nothing was found on the page that came after the login';
    return { code: 'login-failed', at, cause, remedy: 'Check the user name and the password' };
  }
  // A renamed item keeps its number. With another number, its values would join the wrong record.
  const [asked, reached] = [request.url, referrer?.url ?? request.url];
  const isOther = Number(LAST_NUMBER.exec(asked)) !== Number(LAST_NUMBER.exec(reached));
  if (pattern === ROOT || !isOther || asked.replace(LAST_NUMBER, '') !== reached.replace(LAST_NUMBER, ''))
    return undefined;
  const cause = `the site shows another item in place of this one, at ${reached}`;
  return { code: 'not-found', at, cause, remedy: 'If the site is right, add --no-page-checks' };
}
