// The engine's work where nothing is fetched: pages in hand are parsed, checked and evaluated in turn.
import { checkedExtraction, damageOn } from '../extract/checked.js';
import type { Extraction, ExtractOptions, Extractor } from '../extract/extractor.js';
import { HeldPage, isParsed, refuseAddress, type PageInput } from '../fetch/held.js';
import { DEFAULT_LIMITS } from '../page/limits.js';
import { parsePage, type Page, type ParseOptions } from '../page/page.js';
import type { DataRecord, Records, Verdict } from '../records/record.js';
import { problemOf, UsageError, WrapsmithError, type Problem } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';

export type Pages = PageInput | Response | readonly (PageInput | Response)[];

export interface PageOptions
  extends ReportOptions, Omit<ExtractOptions, 'params'>, Pick<ParseOptions, 'encoding' | 'limits'> {
  /** The address of pages that come with none, for their relative links. */
  readonly baseUrl?: string;
  /** With `false`, a page is read even if it looks like a bot check, an error or cut off. */
  readonly pageChecks?: boolean;
}

export function heldPagesOf(pages: Pages): HeldPage[] {
  const all = [pages].flat() as (PageInput | Response)[];
  for (const page of all) refuseAddress(page, 'Give await fetch(address), or use the main library');
  return all.map((page, index) => new HeldPage(page, index, all.length));
}

export async function parseHeld(held: HeldPage, { baseUrl, encoding, limits }: PageOptions): Promise<Page> {
  const maxBytes = limits?.maxPageBytes ?? DEFAULT_LIMITS.maxPageBytes;
  const { body, url = baseUrl, contentType } = await held.content(maxBytes);
  try {
    return isParsed(body) ? body : parsePage(body, { source: held.source, url, contentType, encoding, limits });
  } catch (error) {
    if (problemOf(error).code !== 'needs-loading') throw error;
    // A site may answer with these among its pages, which is no fault of the program.
    const cause = 'wrapsmith/core reads no XML or PDF';
    throw new WrapsmithError({ code: 'needs-loading', cause, remedy: 'Use the main library for this page' });
  }
}

/** One page that fails among many goes to the reporter. */
export async function recordsOn<Shape = DataRecord>(
  pages: readonly (HeldPage | Page)[],
  extractor: Extractor,
  options: PageOptions,
): Promise<Records<Shape>> {
  const { raw, provenance, locale, pageChecks } = options;
  const { warn, fail } = reporterOf(options);
  const [records, failures]: [DataRecord[], Problem[]] = [[], []];
  for (const given of pages) {
    try {
      const page = isParsed(given) ? given : await parseHeld(given, options);
      const evaluate = async (): Promise<Extraction> => extractor.evaluate(page, { raw, provenance, locale });
      const extraction = await checkedExtraction(page, extractor, evaluate, pageChecks);
      for (const problem of extraction?.problems ?? []) warn(problem);
      for (const record of extraction ? extractor.ownRecords(extraction, warn) : []) records.push(record);
    } catch (error) {
      if (error instanceof UsageError) throw error;
      failures.push(problemOf(error, given.source));
    }
  }
  if (failures[0] && records.length === 0 && !options.reporter?.fail) throw new WrapsmithError(failures[0]);
  for (const problem of failures) fail(problem);
  const verdict: Verdict = { isComplete: failures.length === 0, failures, hasGaps: () => false };
  return Object.defineProperty(records, 'verdict', { value: verdict }) as Records<Shape>;
}

/** A page to learn from. Throws if it is unsound. */
export async function samplePageOf(held: HeldPage, options: PageOptions): Promise<Page> {
  try {
    const page = await parseHeld(held, options);
    const damage = options.pageChecks === false ? undefined : damageOn(page);
    if (damage) throw new WrapsmithError(damage);
    return page;
  } catch (error) {
    throw error instanceof UsageError ? error : new WrapsmithError(problemOf(error, held.source));
  }
}
