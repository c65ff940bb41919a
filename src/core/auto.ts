// A page's main list with no examples. The command of this name builds on these steps.
import { kindOf, type PageKind } from '../analysis/kind.js';
import { listThresholdOf } from '../analysis/lists/lists.js';
import { closedColumns } from '../formats/open-columns.js';
import { withDataLists, type PlannedList } from '../learn/api/state.js';
import { findLists, isLikely, type FoundList } from '../learn/auto/lists.js';
import { finishWrapper, isOnTheWeb, webStartOf, withinLearningTime } from '../learn/finish.js';
import { nestedPlanOfList } from '../learn/nested/auto.js';
import { BROWSER_REMEDY, isBuiltByScripts } from '../learn/not-found.js';
import type { Plan } from '../learn/plan/plan.js';
import { printPlan } from '../learn/plan/print.js';
import { viewOf } from '../learn/view.js';
import type { Page } from '../page/page.js';
import { untyped, type RecordTable, type Verdict } from '../records/record.js';
import { quote, UsageError, WrapsmithError } from '../syntax/problem.js';
import { heldPagesOf, recordsOn, samplePageOf, type PageOptions, type Pages } from './pages.js';

export interface AutoOptions extends PageOptions {
  /** Which of the page's lists to take, from 1. By default the main one, if it has one. */
  readonly list?: number;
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

const KINDS_WITHOUT_LIST: Partial<Record<PageKind, string>> = {
  article: 'an article',
  documentation: 'documentation',
  product: 'the page of one product',
  service: 'the page of a service',
};

export function noList(page: Page, likeliest?: FoundList): WrapsmithError {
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
export function pickList(page: Page, lists: readonly PlannedList[], number: number | undefined): PlannedList {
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

export const summaryOf = ({ count, sample, probability }: FoundList): ListSummary => ({ count, sample, probability });

/** The page's lists, and the plan for the one that is wanted. */
export function planOfList(
  page: Page,
  options: AutoOptions,
  canFollow: (address: string, from: Page) => boolean,
): { lists: readonly PlannedList[]; plan: Plan } {
  const settings = { locale: options.locale, canFollow };
  const lists = withinLearningTime([page], options, () => withDataLists(page, findLists(page), settings));
  const list = pickList(page, lists, options.list);
  const plan = withinLearningTime([page], options, () => list.plan ?? nestedPlanOfList(list, settings));
  if (plan.fields.length === 0) throw noList(page);
  return { lists, plan };
}

/** Finds the main list of the first page, and gives a wrapper for it and its records on all the pages. */
export async function auto(pages: Pages, options: AutoOptions = {}): Promise<AutoResult> {
  const [first, ...others] = heldPagesOf(pages);
  if (!first) throw new UsageError({ code: 'no-pages', cause: 'no page is given' });
  const page = await samplePageOf(first, options);
  const { lists, plan } = planOfList(page, options, isOnTheWeb);
  const { text, extractor } = finishWrapper(printPlan({ ...plan, start: webStartOf(page) }), [page]);
  const records = await recordsOn([page, ...others], extractor, options);
  const columns = closedColumns(options.raw ? untyped(extractor.columns) : extractor.columns, records);
  return { columns, records, verdict: records.verdict, elog: text, lists: lists.map(summaryOf) };
}
