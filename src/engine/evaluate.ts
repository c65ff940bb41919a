// From a download to plain results, or to the cause for which the page has failed. This is the work that threads share.
import { cutOffAt } from '../analysis/cut-off.js';
import { errorAnswerOf, obstacleOn, saysNoResults } from '../analysis/obstacle.js';
import { isWrapper, ROOT, type Extraction, type ExtractOptions, type Extractor } from '../extract/extractor.js';
import { secondsFor } from '../extract/time-limit.js';
import { pagesOf, type ReadOptions } from '../fetch/loader.js';
import type { Download } from '../fetch/target.js';
import { withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { textOf } from '../page/text.js';
import { valuesOf } from '../records/record.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { contentDigest, listAddressOf } from './repeats.js';

/** Room for a title and "Loading...". */
const MOST_TEXT_OF_A_SHELL = 100;

/** What extractors throw that need each page to give something. A search with no results need not. */
export const HAS_NOTHING: ReadonlySet<string> = new Set(['no-tables', 'empty-selection']);

/** Plain data. */
export interface EvaluateSettings extends ReadOptions, Omit<ExtractOptions, 'params'> {
  readonly xml?: boolean;
  readonly pageChecks?: boolean;
}

export interface Task {
  readonly download: Download;
  readonly source: string;
  readonly pattern: string;
  readonly params?: ExtractOptions['params'];
  /** Whether to sum up the content, so that a repeated page can be told. */
  readonly isCompared?: boolean;
}

export interface Evaluation {
  /** One, except where a browser captured several responses or a hook dropped the page. */
  readonly extractions: readonly Extraction[];
  /** The nodes of an HTML page. */
  readonly size?: number;
  /** For a page of a list: its records and its links to nested pages. */
  readonly count?: number;
  readonly isEmpty?: boolean;
  /** Whether an empty page says itself that there are no results, or no more. */
  readonly saysEmpty?: boolean;
  /** Equal for pages with the same records, however their banners, clocks and links to further pages differ. */
  readonly digest?: string;
}

export async function evaluateTask(extractor: Extractor, settings: EvaluateSettings, task: Task): Promise<Evaluation> {
  return evaluatePages(extractor, settings, task, await pagesOf(task.download, task.source, settings));
}

export async function evaluatePages(
  extractor: Extractor,
  settings: EvaluateSettings,
  { source, pattern, params, isCompared }: Omit<Task, 'download'>,
  pages: readonly Page[],
): Promise<Evaluation> {
  const { raw, provenance, locale, xml, limits, pageChecks = true } = settings;
  const seconds = secondsFor(extractor, pages, limits);
  const evaluate = async (page: Page, xml?: boolean): Promise<Extraction> =>
    withTimeLimit(seconds, source, () => extractor.evaluate(page, { raw, provenance, locale, xml, pattern, params }));
  const extractions: Extraction[] = [];
  for (const page of pages) {
    const damage = pageChecks ? (obstacleOn(page) ?? cutOffAt(page)) : undefined;
    const extraction = await evaluate(page, xml).catch((error: unknown) => {
      if (damage && !(error instanceof UsageError)) throw new WrapsmithError(damage);
      if (!HAS_NOTHING.has(problemOf(error).code) || !saysNoResults(page)) throw error;
      return undefined;
    });
    if (!extraction) return { extractions: [], isEmpty: true, saysEmpty: true };
    const failure =
      damage && !getsPast(damage, extraction) ? damage : pageChecks && whyBlank(page, extraction, extractor);
    if (failure) throw new WrapsmithError(failure);
    extractions.push({ ...extraction, problems: [...page.problems, ...extraction.problems] });
  }

  const size = pages[0]?.tree.kind === 'html' ? pages[0].tree.size : undefined;
  if (!isCompared && pattern !== ROOT && isWrapper(extractor) && extractions.every(foundNothing))
    return { extractions, size, isEmpty: true, digest: contentDigest([], pages) };
  if (!isCompared && (pattern !== ROOT || listAddressOf(source).number === undefined)) return { extractions, size };
  // Results made for XML hold no records, so those pages are read again for them.
  const plain = xml ? await Promise.all(pages.map((page) => evaluate(page))) : extractions;
  const content = plain.flatMap((extraction) => [
    ...extractor.ownRecords(extraction, () => {}).map(valuesOf),
    ...extraction.links.filter((link) => link.pattern !== ROOT && link.pattern !== pattern),
  ]);
  // Pages that only lead on are told apart by their text. So are those of which a query takes only the heading.
  const needsText = content.length === 0 || !isWrapper(extractor);
  const digest = isCompared ? contentDigest(content, needsText ? pages : []) : undefined;
  const isEmpty = content.length === 0;
  return { extractions, size, count: content.length, isEmpty, saysEmpty: isEmpty && pages.some(saysNoResults), digest };
}

/** A wrapper may log in, or give its consent, by sending the page's form. */
function getsPast({ code }: Problem, { links }: Extraction): boolean {
  return (code === 'login-needed' || code === 'consent-needed') && links.some(({ request }) => request.body);
}

const foundNothing = ({ outcomes }: Extraction): boolean => outcomes.every(({ matches }) => matches === 0);

/** Among pages that gave records, one that is an API's error or waits for its scripts would be lost without a word. */
function whyBlank(page: Page, extraction: Extraction, extractor: Extractor): Problem | undefined {
  const { tree, source } = page;
  if (!foundNothing(extraction) || extraction.links.length > 0) return undefined;
  if (!isWrapper(extractor) && extractor.ownRecords(extraction, () => {}).length > 0) return undefined;
  if (tree.kind === 'json') return errorAnswerOf(page);
  if (tree.kind !== 'html' || !tree.tag.includes(Tag.Script)) return undefined;
  if (textOf(tree, 0).length > MOST_TEXT_OF_A_SHELL || saysNoResults(page)) return undefined;
  return {
    code: 'built-by-scripts',
    at: { file: source },
    cause: 'nothing was found on this page, which has scripts and hardly any text',
    remedy: 'If they fill it, use --browser, with a "wait" step if they are slow',
  };
}
