import {
  noList,
  pickList,
  planOfList,
  summaryOf,
  type AutoOptions as ListOptions,
  type AutoResult,
} from '../core/auto.js';
import { readSteps } from '../engine/load.js';
import type { CrawlOptions } from '../engine/options.js';
import { inputsOf, nameOfInput } from '../engine/params.js';
import { Run } from '../engine/run.js';
import { firstPage } from '../engine/samples.js';
import { pageNameOf } from '../engine/step.js';
import type { Supply } from '../engine/visitor.js';
import { ifValuesAreNew, ROOT } from '../extract/extractor.js';
import type { Pages } from '../fetch/held.js';
import { closedColumns } from '../formats/open-columns.js';
import { withDataLists } from '../learn/api/state.js';
import { findLists, type FoundList } from '../learn/auto/lists.js';
import type { FinishedWrapper } from '../learn/finish.js';
import { lostLinksOf } from '../learn/lost-links.js';
import { printPlan } from '../learn/plan/print.js';
import { canFollow, checkWrapperPath, saveWrapper, startAddressOf, writeWrapper } from '../learn/save.js';
import { planOfSite } from '../learn/site/follow.js';
import { findListing } from '../learn/site/listing.js';
import { finishSiteWrapper } from '../learn/site/trial.js';
import { viewOf } from '../learn/view.js';
import type { DataRecord } from '../records/record.js';
import { reporterOf } from '../syntax/reporter.js';
import { Exploration } from './explore.js';
import { browserFor, runOf, withScripts } from './scripted.js';

export interface AutoOptions extends CrawlOptions, Pick<ListOptions, 'list'> {
  /** The file to save the wrapper in. */
  readonly save?: string;
  /** Reads the list to its last page, in every department, and joins each record with its linked page. */
  readonly follow?: boolean;
}

type OpenAuto = Pick<AutoResult, 'elog' | 'lists'> & { readonly run: Run };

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
  const { lists, plan } = planOfList(page, options, canFollow);
  const browser = steps === undefined ? options.browser : await readSteps(steps, options);
  const isForOnePage = inputsOf(pages).map(nameOfInput).join() === first.step.target.source;
  const shown = { plan: { ...plan, start: startAddressOf(page, save), encoding: options.encoding, browser }, page };
  const draft = await withScripts(shown, { ...options, isForOnePage, keepsFields: false });
  const { text, extractor } = await saveWrapper(printPlan(draft.plan), [draft.page], save, reporter);
  const own = (): DataRecord[] => extractor.ownRecords(extractor.evaluate(draft.page, { locale }), () => undefined);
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
  return { run, elog: text, lists: lists.map(summaryOf) };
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
        : { list: pickList(page, lists, options.list) };
    const plan = listing && (await planOfSite(listing, site, locale));
    if (!plan || (plan.fields.length === 0 && !plan.detail)) throw noList(page);
    const browser = await browserFor(plan, [listing.list.model.view.page], options);
    const elog = printPlan({ ...plan, start: startAddressOf(page, save), encoding: options.encoding, browser });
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
