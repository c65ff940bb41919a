// Runs a new wrapper on the pages that were read while learning it: for its fingerprint, its check and its preview.
import { compileElog, type ElogExtractor } from '../../extract/elog/compile.js';
import { ROOT, type Extraction, type Follow } from '../../extract/extractor.js';
import type { Page } from '../../page/page.js';
import type { DataRecord } from '../../records/record.js';
import { addToGroup, spread } from '../../values/groups.js';
import { withFingerprint } from '../fingerprint/fingerprint.js';
import { recordFingerprint } from '../fingerprint/record.js';
import type { FinishedWrapper } from '../finish.js';
import type { Site } from './site.js';

export interface Trial {
  /** Those whose linked pages were all at hand. */
  readonly records: DataRecord[];
  /** The pages by the pattern that they were read as. */
  readonly kinds: ReadonlyMap<string, Page[]>;
}

const MOST_PAGES_OF_A_KIND = 12;

export async function tryOut(
  extractor: ElogExtractor,
  starts: readonly Page[],
  site: Site,
  raw = false,
): Promise<Trial> {
  const kinds = new Map<string, Page[]>();
  const pages = new Map<Extraction, Page>();
  const read = (page: Page, pattern: string): Extraction => {
    const extraction = extractor.evaluate(page, { pattern, raw });
    if (!kinds.get(pattern)?.includes(page)) addToGroup(kinds, pattern, page);
    pages.set(extraction, page);
    return extraction;
  };
  let isWhole = true;
  const follow: Follow = async ({ request, pattern }, from) => {
    const page = site.held(pages.get(from)!, request.url);
    const leadsToRecords = extractor.shape.recordPages.has(pattern);
    if (!page && !leadsToRecords) isWhole = false;
    return page && !(leadsToRecords && kinds.get(pattern)?.includes(page)) ? read(page, pattern) : undefined;
  };
  const records: DataRecord[] = [];
  const roots = new Set(starts);
  for (const page of roots) {
    const root = read(page, ROOT);
    for await (const record of extractor.records(root, follow, () => undefined)) {
      if (isWhole) records.push(record);
      isWhole = true;
    }
    for (const { request, pattern } of root.links)
      if (pattern === ROOT) roots.add(site.held(page, request.url) ?? page);
  }
  return { records, kinds };
}

/** As `finishWrapper`, with a fingerprint of every kind of page that the wrapper reaches. */
export async function finishSiteWrapper(
  elog: string,
  starts: readonly Page[],
  site: Site,
  file = 'wrapper.elog',
): Promise<FinishedWrapper & Trial> {
  const draft = compileElog({ file, text: elog });
  const trial = await tryOut(draft, starts, site);
  const kinds = [...trial.kinds].map(([pattern, pages]) => ({ pattern, pages: spread(pages, MOST_PAGES_OF_A_KIND) }));
  const text = withFingerprint(draft, recordFingerprint(draft, kinds));
  return { ...trial, text, extractor: compileElog({ file, text }) };
}
