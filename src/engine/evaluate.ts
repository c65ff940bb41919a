// From a download to plain results. This is the work that threads share.
import type { Extraction, ExtractOptions, Extractor } from '../extract/extractor.js';
import { secondsFor } from '../extract/time-limit.js';
import { pagesOf, type ReadOptions } from '../fetch/loader.js';
import { digestOf, type Download } from '../fetch/target.js';
import { withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { Tag } from '../page/tags.js';
import { textOf } from '../page/text.js';
import type { Problem } from '../syntax/problem.js';

/** The pattern of the pages that a crawl starts from, and of their further pages. */
export const ROOT = 'document';

/** Room for a title and "Loading...". */
const MOST_TEXT_OF_A_SHELL = 100;

/** Plain data. */
export interface EvaluateSettings extends ReadOptions, Omit<ExtractOptions, 'params'> {
  readonly xml?: boolean;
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
  /** Equal for pages with the same records, however their banners, clocks and links to further pages differ. */
  readonly digest?: string;
  readonly isEmpty?: boolean;
}

export async function evaluateTask(extractor: Extractor, settings: EvaluateSettings, task: Task): Promise<Evaluation> {
  const { source, pattern, params } = task;
  const { raw, provenance, locale, xml, limits } = settings;
  const pages = await pagesOf(task.download, source, settings);
  return withTimeLimit(secondsFor(extractor, pages, limits), source, () => {
    const extractions = pages.map((page) => {
      const extraction = extractor.evaluate(page, { raw, provenance, locale, xml, pattern, params });
      return {
        ...extraction,
        problems: [...page.problems, ...extraction.problems, ...shellWarnings(page, extraction)],
      };
    });
    if (!task.isCompared) return { extractions };
    // Results made for XML hold no records, so those pages are read again for them.
    const plain = xml ? pages.map((page) => extractor.evaluate(page, { raw, locale, pattern, params })) : extractions;
    return { extractions, ...summaryOf(extractor, plain, pages) };
  });
}

/** Among pages that gave records, one that waits for its scripts would otherwise be lost without a word. */
function shellWarnings({ tree, source }: Page, { outcomes }: Extraction): Problem[] {
  if (tree.kind !== 'html' || outcomes.some(({ matches }) => matches > 0)) return [];
  if (!tree.tag.includes(Tag.Script) || textOf(tree, 0).length > MOST_TEXT_OF_A_SHELL) return [];
  return [
    {
      code: 'built-by-scripts',
      at: { file: source },
      cause: 'no rule matched on this page, which has scripts and hardly any text',
      remedy: 'If they fill it, use --browser, with a "wait" step if they are slow',
    },
  ];
}

function summaryOf(
  extractor: Extractor,
  extractions: readonly Extraction[],
  pages: readonly Page[],
): Pick<Evaluation, 'digest' | 'isEmpty'> {
  const content = extractions.flatMap((extraction) => [
    ...extractor.ownRecords(extraction, () => {}).map((record) => ({ ...record, _source: 0, _provenance: 0 })),
    ...extraction.links.filter(({ pattern }) => pattern !== ROOT),
  ]);
  if (content.length > 0) return { digest: digestOf(content) };
  // Pages that only lead on, such as lists of categories, are told apart by their text.
  return { digest: digestOf(pages.map(({ tree }) => textOf(tree, 0))), isEmpty: true };
}
