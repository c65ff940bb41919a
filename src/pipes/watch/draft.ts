// Looks at a page, and decides whether to watch its records or its lines of text.
import { compileElog } from '../../extract/elog/compile.js';
import type { PageOptions } from '../../engine/options.js';
import { canFollow } from '../../learn/save.js';
import { planOfList } from '../../learn/auto/auto.js';
import { findLists } from '../../learn/auto/lists.js';
import { printPlan } from '../../learn/plan/print.js';
import type { Page } from '../../page/page.js';
import { isEmpty, type Column } from '../../records/record.js';
import { countsOf } from '../../values/statistics.js';
import { fieldAt, showValue } from '../changes/dataset.js';

/** What lies outside the records goes unwatched, so they must hold this share of the words. */
const LEAST_COVERED = { ofPage: 0.5, ofSelection: 0.8 };
/** And this share of their own words must lie in the part that is to be watched. */
const LEAST_INSIDE = 0.8;
const LISTS_TRIED = 3;

const wordsOf = (texts: readonly string[]): string[] => texts.join(' ').match(/[\p{L}\p{N}]+/gu) ?? [];

/** Elog for the list that makes up most of `lines`, if there is one. */
export function wrapperCovering(
  page: Page,
  lines: readonly string[],
  isSelection: boolean,
): { elog: string; columns: readonly Column[] } | undefined {
  const watched = wordsOf(lines);
  for (const list of findLists(page).slice(0, LISTS_TRIED)) {
    const plan = planOfList(list, { canFollow });
    if (plan.fields.length === 0) continue;
    const elog = printPlan(plan);
    const extractor = compileElog({ file: 'watch.elog', text: elog });
    const records = extractor.ownRecords(extractor.evaluate(page, { raw: true }), () => undefined);
    const visible = extractor.columns.filter(({ type }) => type !== 'url');
    const read = wordsOf(records.flatMap((record) => visible.map(({ name }) => showValue(record[name] ?? null))));
    const shared = countShared(watched, read);
    const needed = isSelection ? LEAST_COVERED.ofSelection : LEAST_COVERED.ofPage;
    if (shared >= needed * watched.length && shared >= LEAST_INSIDE * read.length) {
      return { elog, columns: extractor.columns };
    }
  }
  return undefined;
}

/** The first ready domain in which `harvest` finds these fields on the page, as on the page of one product. */
export async function domainWith(
  fields: readonly string[],
  page: string,
  options: PageOptions,
): Promise<string | undefined> {
  const { DOMAINS, openHarvest } = await import('../../commands/harvest.js');
  for (const domain of DOMAINS) {
    const { run } = await openHarvest(page, { ...options, domain, resume: false, reporter: { warn() {} } });
    if (!fields.every((field) => run.columns.some(({ name }) => name === field))) continue;
    const found = await run.collect();
    if (found.some((record) => fields.some((field) => !isEmpty(fieldAt(record, field))))) return domain;
  }
  return undefined;
}

function countShared(some: readonly string[], others: readonly string[]): number {
  const left = countsOf(some);
  return others.filter((word) => {
    const count = left.get(word) ?? 0;
    left.set(word, count - 1);
    return count > 0;
  }).length;
}
