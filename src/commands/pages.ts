import { isLoginAddress } from '../analysis/login-form.js';
import { endsRange, startsOf, type InputContext, type Start } from '../fetch/inputs.js';
import { Loader, pagesOf, type ReadOptions } from '../fetch/loader.js';
import { FETCH_DEFAULTS, type FetchOptions } from '../fetch/options.js';
import { mapAhead } from '../fetch/concurrency.js';
import { digestOf, isWebAddress, type Download, type Referrer } from '../fetch/target.js';
import { isLoginForm } from '../fetch/web/login-page.js';
import type { Page } from '../page/page.js';
import { textOf } from '../page/text.js';
import { DEFAULT_MAX_PAGES, Tally, type TallyOptions } from '../engine/tally.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf, type JobOptions } from './reporter.js';

export interface PageOptions extends JobOptions, FetchOptions, ReadOptions, TallyOptions {}

/**
 * Reads every form of PAGE, in order, fetching ahead. A page that fails goes to the reporter and the rest go on.
 * Each page's own `problems` are left to the caller.
 */
export async function* openPages(inputs: readonly string[], options: PageOptions = {}): AsyncGenerator<Page> {
  for await (const { page } of loadedPages(inputs, options)) yield page;
}

export interface LoadedPage {
  readonly page: Page;
  readonly start: Start;
  readonly referrer?: Referrer;
  readonly loader: Loader;
}

type Starts = (context: InputContext) => AsyncIterable<Start>;

/** As `openPages`, with what it takes to follow a page's links. The loader is open until the last page is done. */
export async function* loadedPages(inputs: readonly string[], options: PageOptions): AsyncGenerator<LoadedPage> {
  const tally = new Tally(options, reporterOf(options));
  const loader = new Loader({ ...options, signal: tally.signal });
  async function* starts(context: InputContext): AsyncGenerator<Start> {
    for (const input of inputs) yield* startsOf(input, context);
  }
  try {
    yield* pagesFrom(starts, loader, tally, options);
  } finally {
    await loader.close();
    await tally.close();
  }
}

/** For a caller with a loader of its own. */
export async function* pagesFrom(
  starts: Starts,
  loader: Loader,
  tally: Tally,
  options: PageOptions,
): AsyncGenerator<LoadedPage> {
  const context: InputContext = {
    loader,
    access: options.access,
    fail: (problem) => tally.fail(problem),
    expect: (count) => (tally.queued += count),
  };
  const width = ({ series }: Start): number =>
    series?.isOpen ? 1 : (options.concurrency ?? FETCH_DEFAULTS.concurrency);
  const loads = mapAhead(limited(starts(context), options, tally), width, async (start) => {
    const download = loader.load(start);
    await download.catch(() => undefined);
    return { start, download };
  });
  const textsSeen = new Set<string>();
  for await (const { start, download } of loads) {
    if (tally.signal.aborted) return;
    tally.queued = Math.max(0, tally.queued - 1);
    const pages = await read(start, download, options, tally);
    if (pages.length > 0) await loader.keep(await download);
    if (start.series?.isOpen) {
      const text = digestOf([pages.map(({ tree }) => textOf(tree, 0))]);
      if (!start.continues) textsSeen.clear();
      start.series.hasEnded = pages.length === 0 || textsSeen.has(text);
      textsSeen.add(text);
      if (start.series.hasEnded) continue;
    }
    tally.pages += pages.length;
    for (const page of pages) yield { page, start, referrer: (await download).referrer, loader };
  }
}

/** Reads one page, and throws if that fails. Of a folder or a list it gives the first. */
export async function loadPage(input: string, options: PageOptions = {}): Promise<Page> {
  const fail = (problem: WrapsmithError['problem']): never => {
    throw new WrapsmithError(problem);
  };
  const reporter = { ...reporterOf(options), fail };
  for await (const page of openPages([input], {
    ...options,
    concurrency: 1,
    failed: undefined,
    monitor: undefined,
    reporter,
  }))
    return page;
  options.signal?.throwIfAborted();
  return fail({ code: 'no-pages', at: { file: input }, cause: 'this gave no page' });
}

async function* limited(starts: AsyncIterable<Start>, { maxPages }: PageOptions, tally: Tally): AsyncGenerator<Start> {
  let left = maxPages ?? DEFAULT_MAX_PAGES;
  for await (const start of starts) {
    if ((maxPages !== undefined || isWebAddress(start.request.url)) && left-- === 0) return tally.reachPageLimit();
    yield start;
  }
}

async function read(start: Start, download: Promise<Download>, options: PageOptions, tally: Tally): Promise<Page[]> {
  try {
    const arrived = await download;
    const pages = await pagesOf(arrived, start.source, options);
    if (wasSentToLogin(start, arrived)) pages[0]?.problems.push(loginNeeded(start));
    return pages;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const problem = problemOf(error, start.source);
    if (!endsRange(start, problem)) tally.fail(problem);
    return [];
  }
}

function wasSentToLogin({ request }: Start, { contents: [content] }: Download): boolean {
  const [asked, reached] = [request.url, content?.url ?? ''].map((url) => URL.parse(url)?.pathname);
  if (!content || !isWebAddress(request.url) || reached === undefined || reached === asked) return false;
  return isLoginAddress(content.url!) && isLoginForm(content);
}

function loginNeeded({ source }: Start): Problem {
  return {
    code: 'login-needed',
    at: { file: source },
    cause: 'the site shows its login form in place of this page',
    remedy: 'Log in with wrapsmith login URL, and add --session session.json',
  };
}
