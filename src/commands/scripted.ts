// What `learn` and `auto` do for sites that scripts build: they find out how a list goes on, and whether the site's API
// gives it without a browser. Each guess is tried on the site.
import { readSteps } from '../engine/load.js';
import type { EngineOptions, PageOptions } from '../engine/options.js';
import { Run } from '../engine/run.js';
import { firstPage } from '../engine/samples.js';
import { compileElog, type ElogExtractor } from '../extract/elog/compile.js';
import type { Exchange } from '../fetch/browser/exchanges.js';
import type { Pages } from '../fetch/held.js';
import { HostGate } from '../fetch/politeness.js';
import { isWebAddress } from '../fetch/request.js';
import { webTarget } from '../fetch/target.js';
import { siteOf } from '../fetch/web/scope.js';
import { dataListsOf, type DataList } from '../learn/api/lists.js';
import { rowSelectorOf, stepForMore } from '../learn/api/more.js';
import { answerOf, pagingsGuessed, pagingsSeen } from '../learn/api/paging.js';
import { censored, secretsOf, templateOf } from '../learn/api/requests.js';
import { fieldInData, holdsWhatIsShown, pairsAmong, pairsIn, type Pairs } from '../learn/api/shown.js';
import { planOfData } from '../learn/api/state.js';
import { callsBehind, startsOf, type ApiCall } from '../learn/api/traffic.js';
import { applyStages, textIn } from '../learn/plan/apply.js';
import type { PagingPlan, Plan } from '../learn/plan/plan.js';
import { printPlan } from '../learn/plan/print.js';
import { recordsOn } from '../learn/records/learn-list.js';
import { canFollow } from '../learn/save.js';
import { regionAt, viewOf, type PageRegion } from '../learn/view.js';
import type { Page } from '../page/page.js';
import { valuesOf, type DataRecord } from '../records/record.js';
import { WrapsmithError, type Reporter } from '../syntax/problem.js';
import { reporterOf } from '../syntax/reporter.js';
import { shareOf } from '../values/statistics.js';

/** A plan, and the page that it is to have the fingerprint of. */
export interface Draft {
  readonly plan: Plan;
  readonly page: Page;
}

export interface ScriptedOptions extends PageOptions {
  readonly locale?: string;
  /** Whether the wrapper is for this one page, and so may ask an API in its place. */
  readonly isForOnePage: boolean;
  /** Whether the user chose the fields. Otherwise an API gives all that it has. */
  readonly keepsFields: boolean;
}

/** What a browser showed of a list: at first, and after it had asked for more. */
interface Sighting {
  readonly first: readonly PageRegion[];
  readonly added: readonly PageRegion[];
  readonly exchanges: readonly Exchange[];
}

/** Two further calls show how they differ, even where the page came with its first records. */
const ROUNDS_WATCHED = 2;
const MOST_GUESSES = 10;
const MOST_STARTS = 4;
const NO_BROWSER = { browser: false, cdp: undefined };

const compiledOf = (plan: Plan): { source: { file: string; text: string }; extractor: ElogExtractor } => {
  const source = { file: 'trial.elog', text: printPlan(plan) };
  return { source, extractor: compileElog(source) };
};

/** A guess that the site refuses is only a wrong guess. */
async function attempt<T>(work: Promise<T>, { signal }: PageOptions): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof WrapsmithError) return undefined;
    throw error;
  }
}

/** Trials leave nothing behind and say nothing, and they share one pace. */
function trialOptionsOf(options: PageOptions): PageOptions & { resume: false } {
  const silent = { warn() {}, fail() {}, inform() {} };
  const own = { reporter: silent, monitor: undefined, failed: undefined, strict: false, maxPages: undefined };
  const crawling = { resume: false, newOnly: false, maxDepth: undefined, xml: false } as const;
  return { politeness: new HostGate(), robotsCache: new Map(), ...options, ...own, ...crawling };
}

/** The first way of paging that leads to other records. A link needs no trial. */
async function provenPaging(
  { plan, page }: Draft,
  ways: readonly PagingPlan[],
  options: PageOptions,
): Promise<PagingPlan | undefined> {
  for (const paging of ways.slice(0, MOST_GUESSES)) {
    const { extractor } = compiledOf({ ...plan, paging });
    const recordsOf = (page: Page): string[] =>
      extractor
        .ownRecords(extractor.evaluate(page, { raw: true }), () => {})
        .map((record) => JSON.stringify(valuesOf(record)));
    const [link] = extractor.evaluate(page, {}).links;
    if (!link) continue;
    if (!paging.request || 'rel' in paging.request) return canFollow(link.request.url, page) ? paging : undefined;
    const next = await attempt(firstPage(webTarget(link.request), options), options);
    const known = new Set(recordsOf(page));
    const areNew = (next ? recordsOf(next.page) : []).map((record) => !known.has(record));
    // The same page again may open with a record that has just been added.
    if (areNew[0] && shareOf(areNew, Boolean) > 0.5) return paging;
  }
  return undefined;
}

async function sight(
  { plan, page }: Draft,
  options: PageOptions,
): Promise<(Sighting & { steps?: Plan['browser'] }) | undefined> {
  const first = recordsOn(viewOf(page), plan.records);
  if (first.length === 0) return undefined;
  const [consent, more] = [{ consent: 'decline' }, stepForMore(plan, first)];
  const exchanges: Exchange[] = [];
  const steps = [consent, ...(plan.nextPage ? [] : [{ ...more, times: ROUNDS_WATCHED }])];
  const watching = {
    ...options,
    steps,
    cache: undefined,
    onExchanges: (heard: readonly Exchange[]) => exchanges.push(...heard),
  };
  const again = await attempt(firstPage(page.source, watching), options);
  if (!again) return undefined;
  const [known, after] = [new Set(first.map(textIn)), recordsOn(viewOf(again.page), plan.records)];
  const added = after.filter((record) => !known.has(textIn(record)));
  if (added.length === 0 || plan.nextPage) return { first, added: [], exchanges };
  const rows = rowSelectorOf(plan);
  const dropsRows = after.length < first.length + added.length && rows !== undefined;
  return {
    first,
    added,
    exchanges,
    steps: [consent, ...(dropsRows ? [{ keep: rows }] : []), { ...more, times: 'all' }],
  };
}

/** Whether the pairs are the first `count` records of the page and of the data. */
const isOpening = (pairs: Pairs, count: number): boolean =>
  pairs.length === count && pairs.every(([, index]) => index < count);

function planForApi(
  shown: Plan,
  list: DataList,
  { first, added }: Sighting,
  options: ScriptedOptions,
): Plan | undefined {
  const pairs = pairsIn(first, list);
  // Records that the page never shows were filtered out by its scripts.
  const hasHidden = list.records.length > first.length && added.length === 0 && !shown.nextPage;
  if (hasHidden || !isOpening(pairs, Math.min(first.length, list.records.length))) return undefined;
  const fields = shown.fields.flatMap((field) => fieldInData(field, list, pairs) ?? []);
  if (!options.keepsFields) {
    const all = planOfData(list, options.locale);
    // Links that the page's scripts make of an id are in no member.
    const links = fields.filter(
      ({ name, type, around }) => around && !type && !all.fields.some((field) => field.name === name),
    );
    return holdsWhatIsShown(shown.fields, list, pairs) ? { ...all, fields: [...all.fields, ...links] } : undefined;
  }
  return fields.length === shown.fields.length ? { title: shown.title, records: [list.route], fields } : undefined;
}

/** Runs the wrapper with no browser, and looks for every record that the browser showed. */
async function isProven(
  plan: Plan,
  { first, added }: Sighting,
  maxPages: number,
  options: PageOptions,
): Promise<boolean> {
  const run = await Run.open(compiledOf(plan), [], { ...options, maxPages, raw: true, pageChecks: false });
  const records = await attempt(run.collect(), options);
  if (!records?.verdict.isComplete) return false;
  const textOf = (record: DataRecord, name: string): string => (typeof record[name] === 'string' ? record[name] : '');
  const columns = run.columns.map(({ name }) => records.map((record) => textOf(record, name)));
  return pairsAmong([...first, ...added], columns).length === first.length + added.length;
}

async function draftForApi(
  draft: Draft,
  sighting: Sighting,
  calls: readonly ApiCall[],
  options: ScriptedOptions,
): Promise<Draft | undefined> {
  const [call, nextCall] = calls as [ApiCall, ApiCall?];
  const secrets = secretsOf(sighting.exchanges);
  const trial = { ...options, ...NO_BROWSER };
  const seen = nextCall
    ? pagingsSeen(answerOf(call.list.view.page, call.list.records), call.request, nextCall.request)
    : [];
  for (const request of startsOf(calls, secrets).slice(0, MOST_STARTS)) {
    const page = (await attempt(firstPage(webTarget(request), trial), options))?.page;
    const list =
      page?.tree.kind === 'json' &&
      dataListsOf(viewOf(page)).find(({ route }) => route.basis === call.list.route.basis);
    const found = list && planForApi(draft.plan, list, sighting, options);
    if (!found) continue;
    const { url: start, ...rest } = templateOf(request);
    const title = `${found.title} It asks the API from which the page gets them.`;
    const direct = { ...found, title, start, request: Object.values(rest).some(Boolean) ? rest : undefined };
    const ways = [...seen, ...pagingsGuessed(answerOf(page, list.records))];
    const plan = { ...direct, paging: await provenPaging({ plan: direct, page }, ways, trial) };
    if (draft.plan.nextPage && !plan.paging) return undefined;
    const pages = Math.ceil((sighting.first.length + sighting.added.length) / list.records.length);
    return (await isProven(plan, sighting, Math.max(pages, calls.length) + 1, trial))
      ? { plan, page: censored(page, secrets) }
      : undefined;
  }
  return undefined;
}

/** Steps of the user's own are taken as they are. */
function mayWatch({ source }: Page, { browser, cdp, steps, offline }: PageOptions): boolean {
  return Boolean(browser || cdp) && isWebAddress(source) && steps === undefined && !offline;
}

/** Whether a wrapper that asks the API does what was meant, and gives the user's headers to no other site. */
function mayAsk(
  { plan, page }: Draft,
  [call]: readonly ApiCall[],
  { isForOnePage, params, paramSets, headers = {} }: ScriptedOptions,
): boolean {
  if (params || paramSets) return false;
  if (!call || !isForOnePage || plan.detail || plan.shared?.length || page.source.includes('${')) return false;
  return Object.keys(headers).length === 0 || siteOf(new URL(call.request.url)) === siteOf(new URL(page.source));
}

async function withBrowser(draft: Draft, options: ScriptedOptions, { inform }: Reporter): Promise<Draft> {
  const sighting = await sight(draft, options);
  if (!sighting) return draft;
  const calls = callsBehind([...sighting.first, ...sighting.added], sighting.exchanges);
  const direct = mayAsk(draft, calls, options) ? await draftForApi(draft, sighting, calls, options) : undefined;
  if (direct) {
    inform(`The page gets its records from ${direct.plan.start}. The wrapper asks there, and needs no browser.`);
    return direct;
  }
  if (calls.length > 0 && options.isForOnePage)
    inform("The wrapper keeps the browser, since the page's API did not give the same records without it.");
  return { ...draft, plan: { ...draft.plan, browser: sighting.steps ?? draft.plan.browser } };
}

/**
 * Gives a list's plan its paging in JSON, its steps for "load more", or the API in place of the browser. The plan has
 * its `start` and `browser` already. With the API, the draft's page is the API's first answer.
 */
export async function withScripts(draft: Draft, given: ScriptedOptions): Promise<Draft> {
  const { plan, page } = draft;
  if (plan.records.length === 0) return draft;
  const options = { ...given, ...trialOptionsOf(given) };
  const records = applyStages(regionAt(viewOf(page), 0), plan.records[0]!.stages);
  const data = records[0]?.view.page;
  if (data?.tree.kind === 'json' && !plan.nextPage) {
    const own = records.flatMap(({ view, first }) => (view.page === data ? first : []));
    // A link in a page's state leads to an API, whose answers are no such pages.
    const ways = pagingsGuessed(answerOf(data, own)).filter(({ request }) => data === page || request);
    return { plan: { ...plan, paging: await provenPaging(draft, ways, options) }, page };
  }
  return mayWatch(page, given) ? withBrowser(draft, options, reporterOf(given)) : draft;
}

/** The `@browser` of a plan of several levels, whose list stands on one of these pages. */
export async function browserFor(plan: Plan, pages: readonly Page[], options: PageOptions): Promise<Plan['browser']> {
  if (options.steps !== undefined) return readSteps(options.steps, options);
  const page = pages.find((each) => mayWatch(each, options) && recordsOn(viewOf(each), plan.records).length > 1);
  return (page && (await sight({ plan, page }, trialOptionsOf(options)))?.steps) ?? options.browser;
}

/**
 * The pages and options with which `auto` runs what `withScripts` made of a draft. It reads only the page that it was
 * given, but to the user an endless list or a paged answer is one page.
 */
export function runOf(
  shown: Draft,
  { plan, page }: Draft,
  pages: Pages,
  options: EngineOptions & Pick<ScriptedOptions, 'isForOnePage'> & { readonly follow?: boolean },
): [pages: Pages, options: EngineOptions] {
  if (page !== shown.page) return [[], { ...options, ...NO_BROWSER, supply: undefined }];
  const isData = plan.paging !== undefined || plan.records[0]?.stages.some(({ kind }) => kind === 'json');
  const isDepthAssumed = options.maxDepth === undefined && !options.follow && !(isData && options.isForOnePage);
  const supply = plan.browser === shown.plan.browser ? options.supply : undefined;
  return [pages, { ...options, supply, ...(isDepthAssumed && { maxDepth: 0, isDepthAssumed }) }];
}
