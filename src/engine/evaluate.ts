// From a download to plain results, or to the cause for which the page has failed. This is the work that threads share.
import { cutOffAt } from '../analysis/cut-off.js';
import { obstacleOn } from '../analysis/obstacle.js';
import { isWrapper, ROOT, type Extraction, type ExtractOptions, type Extractor } from '../extract/extractor.js';
import { secondsFor } from '../extract/time-limit.js';
import { pagesOf, type ReadOptions } from '../fetch/loader.js';
import type { Download } from '../fetch/target.js';
import { withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { textOf } from '../page/text.js';
import { valuesOf } from '../records/record.js';
import { UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { contentDigest, listAddressOf } from './repeats.js';

/** Room for a title and "Loading...". */
const MOST_TEXT_OF_A_SHELL = 100;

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
      throw damage && !(error instanceof UsageError) ? new WrapsmithError(damage) : error;
    });
    const failure =
      damage && !getsPast(damage, extraction) ? damage : pageChecks && shellOf(page, extraction, extractor);
    if (failure) throw new WrapsmithError(failure);
    extractions.push({ ...extraction, problems: [...page.problems, ...extraction.problems] });
  }

  const size = pages[0]?.tree.kind === 'html' ? pages[0].tree.size : undefined;
  if (!isCompared && (pattern !== ROOT || !listAddressOf(source).isNumbered)) return { extractions, size };
  // Results made for XML hold no records, so those pages are read again for them.
  const plain = xml ? await Promise.all(pages.map((page) => evaluate(page))) : extractions;
  const content = plain.flatMap((extraction) => [
    ...extractor.ownRecords(extraction, () => {}).map(valuesOf),
    ...extraction.links.filter((link) => link.pattern !== ROOT && link.pattern !== pattern),
  ]);
  // Pages that only lead on are told apart by their text. So are those of which a query takes only the heading.
  const needsText = content.length === 0 || !isWrapper(extractor);
  const digest = isCompared ? contentDigest(content, needsText ? pages : []) : undefined;
  return { extractions, size, count: content.length, isEmpty: content.length === 0, digest };
}

/** A wrapper may log in, or give its consent, by sending the page's form. */
function getsPast({ code }: Problem, { links }: Extraction): boolean {
  return (code === 'login-needed' || code === 'consent-needed') && links.some(({ request }) => request.body);
}

const foundNothing = ({ outcomes }: Extraction): boolean => outcomes.every(({ matches }) => matches === 0);

/** Among pages that gave records, one that waits for its scripts would otherwise be lost without a word. */
function shellOf({ tree, source }: Page, extraction: Extraction, extractor: Extractor): Problem | undefined {
  if (tree.kind !== 'html' || !foundNothing(extraction) || extraction.links.length > 0) return undefined;
  if (!isWrapper(extractor) && extractor.ownRecords(extraction, () => {}).length > 0) return undefined;
  if (!tree.tag.includes(Tag.Script) || textOf(tree, 0).length > MOST_TEXT_OF_A_SHELL) return undefined;
  return {
    code: 'built-by-scripts',
    at: { file: source },
    cause: 'nothing was found on this page, which has scripts and hardly any text',
    remedy: 'If they fill it, use --browser, with a "wait" step if they are slow',
  };
}
