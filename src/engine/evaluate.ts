// From a download to plain results, or to the cause for which the page has failed. This is the work that threads share.
import { isFirstOfSeveral } from '../analysis/list-notes.js';
import { saysNoResults } from '../analysis/obstacle.js';
import { checkedExtraction, foundNothing } from '../extract/checked.js';
import { isWrapper, ROOT, type Extraction, type ExtractOptions, type Extractor } from '../extract/extractor.js';
import { secondsFor } from '../extract/time-limit.js';
import { pagesOf, type ReadOptions } from '../fetch/loader.js';
import type { Download } from '../fetch/target.js';
import { withTimeLimit } from '../page/limits.js';
import type { Page } from '../page/page.js';
import { valuesOf } from '../records/record.js';
import { contentDigest, listAddressOf } from './repeats.js';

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
  /** Whether a page that has the address of a list's second one shows itself as the first of several. */
  readonly looksFirst?: boolean;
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
  const { raw, provenance, locale, xml, limits, pageChecks } = settings;
  const seconds = secondsFor(extractor, pages, limits);
  const evaluate = async (page: Page, xml?: boolean): Promise<Extraction> =>
    withTimeLimit(seconds, source, () => extractor.evaluate(page, { raw, provenance, locale, xml, pattern, params }));
  const extractions: Extraction[] = [];
  for (const page of pages) {
    const extraction = await checkedExtraction(page, extractor, () => evaluate(page, xml), pageChecks);
    if (!extraction) return { extractions: [], isEmpty: true, saysEmpty: true };
    extractions.push(extraction);
  }

  const size = pages[0]?.tree.kind === 'html' ? pages[0].tree.size : undefined;
  if (!isCompared && pattern !== ROOT && isWrapper(extractor) && extractions.every(foundNothing))
    return { extractions, size, isEmpty: true, digest: contentDigest([], pages) };
  const { number } = listAddressOf(source);
  if (!isCompared && (pattern !== ROOT || number === undefined)) return { extractions, size };
  // Results made for XML hold no records, so those pages are read again for them.
  const plain = xml ? await Promise.all(pages.map((page) => evaluate(page))) : extractions;
  const content = plain.flatMap((extraction) => [
    ...extractor.ownRecords(extraction, () => {}).map(valuesOf),
    ...extraction.links.filter((link) => link.pattern !== ROOT && link.pattern !== pattern),
  ]);
  // Pages that only lead on are told apart by their text. So are those of which a query takes only the heading.
  const needsText = content.length === 0 || !isWrapper(extractor);
  const digest = isCompared ? contentDigest(content, needsText ? pages : []) : undefined;
  const [count, isEmpty] = [content.length, content.length === 0];
  // Pages and offsets are counted from 0 or from 1.
  const mayBeSecond = isCompared && size !== undefined && [1, 2, count, count + 1].includes(number!);
  const looksFirst = mayBeSecond && isFirstOfSeveral(pages[0]!.tree);
  return { extractions, size, count, isEmpty, saysEmpty: isEmpty && pages.some(saysNoResults), digest, looksFirst };
}
