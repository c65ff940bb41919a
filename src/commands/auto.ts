import { kindOf, type PageKind } from '../analysis/kind.js';
import { listThresholdOf } from '../analysis/lists/lists.js';
import { inputsOf, nameOfInput } from '../engine/params.js';
import type { Pages } from '../fetch/held.js';
import { findLists, isLikely, type FoundList } from '../learn/auto/lists.js';
import { withDataLists, type PlannedList } from '../learn/api/state.js';
import { nestedPlanOfList } from '../learn/nested/auto.js';
import { BROWSER_REMEDY, isBuiltByScripts } from '../learn/not-found.js';
import { printPlan } from '../learn/plan/print.js';
import { viewOf } from '../learn/view.js';
import { ifValuesAreNew, ROOT } from '../extract/extractor.js';
import { closedColumns } from '../formats/open-columns.js';
import type { Page } from '../page/page.js';
import type { RecordTable, Verdict } from '../records/record.js';
import { quote, UsageError, WrapsmithError } from '../syntax/problem.js';
import { lostLinksOf } from '../learn/lost-links.js';
import { readSteps } from '../engine/load.js';
import type { CrawlOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { pageNameOf } from '../engine/step.js';
import type { Supply } from '../engine/visitor.js';
import { firstPage } from '../engine/samples.js';
import { reporterOf } from '../syntax/reporter.js';
import {
  canFollow,
  checkWrapperPath,
  saveWrapper,
  startAddressOf,
  withinLearningTime,
  writeWrapper,
} from '../learn/save.js';
import type { FinishedWrapper } from '../learn/finish.js';
import { planOfSite } from '../learn/site/follow.js';
import { findListing } from '../learn/site/listing.js';
import { finishSiteWrapper } from '../learn/site/trial.js';
import { Exploration } from './explore.js';
import { browserFor, runOf, withScripts } from './scripted.js';

export interface AutoOptions extends CrawlOptions {
  /** Which of the page's lists to take, from 1. By default the main one, if it has one. */
  readonly list?: number;
  /** The file to save the wrapper in. */
  readonly save?: string;
  /** Reads the list to its last page, in every department, and joins each record with its linked page. */
  readonly follow?: boolean;
}

export interface ListSummary {
  readonly count: number;
  /** The text of its first record. */
  readonly sample: string;
  /** That these are the records which the page is there to list. */
  readonly probability: number;
}

export interface AutoResult extends RecordTable {
  readonly verdict: Verdict;
  readonly elog: string;
  /** All the lists that were found, the likeliest first. */
  readonly lists: readonly ListSummary[];
}

type OpenAuto = Pick<AutoResult, 'elog' | 'lists'> & { readonly run: Run };

const KINDS_WITHOUT_LIST: Partial<Record<PageKind, string>> = {
  article: 'an article',
  documentation: 'documentation',
  product: 'the page of one product',
  service: 'the page of a service',
};

function noList(page: Page, likeliest?: FoundList): WrapsmithError {
  const guess = kindOf(page);
  const isShell = isBuiltByScripts(viewOf(page));
  const kind = !isShell && guess.probabilities[guess.kind] > 0.5 ? KINDS_WITHOUT_LIST[guess.kind] : undefined;
  const reasons = [
    kind && `the page looks like ${kind}`,
    likeliest &&
      `the likeliest list is below the threshold of ${listThresholdOf(page)}. It has ${describeList(likeliest)}`,
  ].filter(Boolean);
  const remedies = [
    isShell ? BROWSER_REMEDY : 'For a page with one record, give wrapsmith learn some of its values',
    ...(likeliest ? ['To take that list all the same, give --list 1'] : []),
  ];
  return new WrapsmithError({
    code: 'no-list',
    at: { file: page.source },
    cause: ['no list of records was found', reasons.join(', and ')].filter(Boolean).join(': '),
    remedy: remedies.join('. '),
  });
}

export function describeList({ count, sample, probability }: ListSummary): string {
  return `${count} records, such as ${quote(sample)} (probability ${probability.toFixed(2)})`;
}

/** A list that is asked for by its number is taken however unlikely it is. */
function pick(page: Page, lists: readonly PlannedList[], number: number | undefined): PlannedList {
  const list = lists[(number ?? 1) - 1];
  if (list && (number !== undefined || isLikely(list))) return list;
  if (list || lists.length === 0) throw noList(page, list);
  const remedy = lists.length === 1 ? 'It has only one' : `Choose one from 1 to ${lists.length}`;
  throw new UsageError({
    code: 'no-such-list',
    at: { file: page.source },
    cause: `there is no list ${number}`,
    remedy,
  });
}

/** Finds the main list of the first page, and gives a wrapper for it and its records on all the pages. */
export async function auto(pages: Pages, options: AutoOptions = {}): Promise<AutoResult> {
  const { run, elog, lists } = await openAuto(pages, options);
  const records = await run.collect();
  return { columns: closedColumns(run.columns, records), records, verdict: records.verdict, elog, lists };
}

export async function openAuto(pages: Pages, options: AutoOptions): Promise<OpenAuto> {
  checkWrapperPath(options.save);
  return options.follow ? openFollowing(pages, options) : openList(pages, options);
}

async function openList(pages: Pages, options: AutoOptions): Promise<OpenAuto> {
  const { save, locale, steps } = options;
  const reporter = reporterOf(options);
  // Its warnings are given when the wrapper runs on it.
  const first = await firstPage(pages, { ...options, reporter: { ...reporter, warn() {} } });
  const { page } = first;
  const lists = withinLearningTime([page], options, () => withDataLists(page, findLists(page), { locale, canFollow }));
  const list = pick(page, lists, options.list);
  const plan = withinLearningTime([page], options, () => list.plan ?? nestedPlanOfList(list, { locale, canFollow }));
  if (plan.fields.length === 0) throw noList(page);
  const browser = steps === undefined ? options.browser : await readSteps(steps, options);
  const isForOnePage = inputsOf(pages).map(nameOfInput).join() === first.step.target.source;
  const shown = { plan: { ...plan, start: startAddressOf(page, save), browser }, page };
  const draft = await withScripts(shown, { ...options, isForOnePage, keepsFields: false });
  const { text, extractor } = await saveWrapper(printPlan(draft.plan), [draft.page], save, reporter);
  const own = extractor.ownRecords(extractor.evaluate(draft.page, { locale }), () => undefined);
  lostLinksOf(draft.page, own).forEach(reporter.warn);
  const supply: Supply = async ({ target }) => (pageNameOf(target) === first.step.page ? first : undefined);
  return openRun({ text, extractor }, lists, ...runOf(shown, draft, pages, { ...options, isForOnePage, supply }));
}

async function openRun(
  { text, extractor }: FinishedWrapper,
  lists: readonly FoundList[],
  pages: Pages,
  options: AutoOptions & { readonly supply?: Supply },
): Promise<OpenAuto> {
  if (extractor.key.length === 0) Object.assign(extractor, { newPartOf: ifValuesAreNew });
  const run = await Run.open({ source: { file: options.save ?? 'auto', text }, extractor }, pages, options);
  return { run, elog: text, lists: lists.map(({ count, sample, probability }) => ({ count, sample, probability })) };
}

async function openFollowing(pages: Pages, options: AutoOptions): Promise<OpenAuto> {
  const { save, locale } = options;
  const site = await Exploration.open(pages, 1, { ...options, strict: false });
  try {
    const { page } = site.starts[0]!;
    const lists = site.timed([page], () => withDataLists(page, findLists(page), { locale, canFollow }));
    if (lists[(options.list ?? 1) - 1]?.plan) return await openList(pages, options);
    const listing =
      options.list === undefined
        ? await findListing(viewOf(page), lists[0], site)
        : { list: pick(page, lists, options.list) };
    const plan = listing && (await planOfSite(listing, site, locale));
    if (!plan || (plan.fields.length === 0 && !plan.detail)) throw noList(page);
    const browser = await browserFor(plan, [listing.list.model.view.page], options);
    const elog = printPlan({ ...plan, start: startAddressOf(page, save), browser });
    const wrapper = await finishSiteWrapper(elog, [page], site, save);
    if (save !== undefined) await writeWrapper(save, wrapper.text, reporterOf(options));
    // The pages of lists are asked for again, since a site may keep the visitor's place in a cookie.
    const supply: Supply = async ({ target, pattern }) =>
      pattern === ROOT || wrapper.extractor.shape.recordPages.has(pattern)
        ? undefined
        : site.sampleOf(pageNameOf(target));
    return await openRun(wrapper, listing.seed ? [] : lists, pages, { ...options, supply });
  } finally {
    await site.close();
  }
}
