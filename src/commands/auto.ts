import { findLists, type FoundList } from '../learn/auto/lists.js';
import { planOfList } from '../learn/auto/auto.js';
import { BROWSER_REMEDY, isBuiltByScripts } from '../learn/not-found.js';
import { printPlan } from '../learn/plan/print.js';
import { viewOf } from '../learn/view.js';
import type { ExtractOptions } from '../extract/extractor.js';
import type { Page } from '../page/page.js';
import { untyped, type Column, type DataRecord } from '../records/record.js';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import { lostLinksOf } from './lost-links.js';
import { loadPage, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';
import { canFollow, checkWrapperPath, saveWrapper, startAddressOf, withinLearningTime } from './save-wrapper.js';

export interface AutoOptions extends PageOptions, Omit<ExtractOptions, 'params'> {
  /** Which of the page's lists to take, from 1. By default the main one. */
  readonly list?: number;
  /** The file to save the wrapper in. */
  readonly save?: string;
}

export interface AutoResult {
  readonly columns: readonly Column[];
  readonly records: readonly DataRecord[];
  readonly elog: string;
  /** All the lists that were found, the main one first, each with the text of its first record. */
  readonly lists: readonly { readonly count: number; readonly sample: string }[];
}

function noList(page: Page): WrapsmithError {
  const remedy = isBuiltByScripts(viewOf(page))
    ? BROWSER_REMEDY
    : 'For a page with one record, give wrapsmith learn some of its values';
  return new WrapsmithError({
    code: 'no-list',
    at: { file: page.source },
    cause: 'no list of records was found',
    remedy,
  });
}

function pick(page: Page, lists: readonly FoundList[], number: number): FoundList {
  const list = lists[number - 1];
  if (list) return list;
  if (lists.length === 0) throw noList(page);
  const remedy = lists.length === 1 ? 'It has only one' : `Choose one from 1 to ${lists.length}`;
  throw new UsageError({
    code: 'no-such-list',
    at: { file: page.source },
    cause: `there is no list ${number}`,
    remedy,
  });
}

/** Finds the main list of a page, and gives its records and a wrapper for them. */
export async function auto(input: string, options: AutoOptions = {}): Promise<AutoResult> {
  const { save, raw, provenance, locale, browser } = options;
  const reporter = reporterOf(options);
  checkWrapperPath(save);
  const page = await loadPage(input, options);
  page.problems.forEach(reporter.warn);
  const lists = withinLearningTime([page], options, () => findLists(page));
  const list = pick(page, lists, options.list ?? 1);
  const plan = withinLearningTime([page], options, () => planOfList(list, { locale, canFollow }));
  if (plan.fields.length === 0) throw noList(page);
  const { text, extractor } = await saveWrapper(
    printPlan({ ...plan, start: startAddressOf(page, save), browser }),
    [page],
    save,
  );
  const records = extractor.ownRecords(extractor.evaluate(page, { raw, provenance, locale }), reporter.warn);
  lostLinksOf(page, records).forEach(reporter.warn);
  return {
    columns: raw ? untyped(extractor.columns) : extractor.columns,
    records,
    elog: text,
    lists: lists.map(({ count, sample }) => ({ count, sample })),
  };
}
