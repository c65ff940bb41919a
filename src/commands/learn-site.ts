// `learn`, where some values are not on the page that was named.
import type { PageOptions } from '../engine/options.js';
import type { Input } from '../engine/params.js';
import type { NestedExample } from '../learn/example.js';
import { printPlan } from '../learn/plan/print.js';
import { canFollow, startAddressOf, writeWrapper } from '../learn/save.js';
import { learnSite } from '../learn/site/examples.js';
import { linksOn } from '../learn/site/links.js';
import { findTrails, lacksValues, type Found } from '../learn/site/trails.js';
import { finishSiteWrapper, tryOut } from '../learn/site/trial.js';
import { misfitsAmong, twinsOf } from '../learn/verify.js';
import { viewOf, type View } from '../learn/view.js';
import type { RecordTable } from '../records/record.js';
import { counted } from '../syntax/counted.js';
import { reporterOf } from '../syntax/reporter.js';
import { Exploration } from './explore.js';
import { browserFor } from './scripted.js';

interface SiteOptions extends PageOptions {
  readonly output?: string;
  readonly locale?: string;
}

/** The most pages in which a value is sought, unless `maxPages` says otherwise. */
const SEARCH_BUDGET = 60;
const MOST_FAILURES_SHOWN = 3;

/** Whether a value is missing from its page, and that page has a link to look behind. */
export function liesBehindLinks(examples: readonly NestedExample[], { hosts }: PageOptions): boolean {
  const leadsOn = ({ page }: NestedExample): boolean =>
    linksOn(viewOf(page)).some(({ address }) => hosts?.length || canFollow(address, page));
  const lacking = examples.filter(lacksValues);
  return lacking.length > 0 && lacking.every(leadsOn);
}

const viewsOf = ({ links, end }: Found): View[] => [...links.map(({ view }) => view), end];

/** `names` are the examples' pages as the user gave them. They are read again, as the first of one visit to the site. */
export async function learnThroughLinks(
  names: readonly Input[],
  given: readonly NestedExample[],
  options: SiteOptions,
): Promise<RecordTable & { elog: string }> {
  const { output, locale, maxPages = SEARCH_BUDGET } = options;
  const reporter = reporterOf(options);
  const distinct = [...new Set(names)];
  reporter.inform(`Some values are not on the page. Looking behind its links, on up to ${counted(maxPages, 'page')}.`);
  const site = await Exploration.open(distinct, distinct.length, options);
  try {
    const starts = site.starts.map(({ page }) => page);
    const examples = given.map((one) => ({
      ...one,
      page: starts.find(({ source }) => source === one.page.source) ?? starts[0]!,
    }));
    const trails = await findTrails(examples, site, maxPages).catch((error: unknown) => {
      site.failures.slice(0, MOST_FAILURES_SHOWN).forEach(reporter.warn);
      throw error;
    });
    const longest = trails.reduce((a, b) => (b.links.length > a.links.length ? b : a));
    reporter.inform(
      `Found them by way of ${viewsOf(longest)
        .map(({ page }) => page.source)
        .join(' > ')}.`,
    );
    const plan = await learnSite(viewOf(starts[0]!), trails, site, locale);
    const start = starts.length === 1 ? startAddressOf(starts[0]!, output) : undefined;
    const browser = await browserFor(
      plan,
      viewsOf(longest).map(({ page }) => page),
      options,
    );
    const elog = printPlan({ ...plan, start, encoding: options.encoding, browser });
    const { text, extractor, records } = await finishSiteWrapper(elog, starts, site, output);
    const raw = await tryOut(extractor, starts, site, true);
    const misfits = trails.flatMap((trail) => misfitsAmong(raw.records, trail.record, viewsOf(trail).reverse()));
    [...misfits, ...twinsOf(plan), ...twinsOf({ ...plan, fields: plan.detail?.fields ?? [] })].forEach(reporter.warn);
    reporter.inform('The wrapper was tried on the pages that were read so far. A run reads them all.');
    if (output !== undefined) await writeWrapper(output, text, reporter);
    return { elog: text, columns: extractor.columns, records };
  } finally {
    await site.close();
  }
}
