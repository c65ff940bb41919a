// The records of one root, less those that an earlier run gave.
import type { Extraction, Extractor } from '../extract/extractor.js';
import { getField, type DataRecord, type Fields } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import type { Crawl, Root } from './crawl.js';
import type { Holder } from './files.js';
import type { KnownKeys } from './known-keys.js';
import type { Inputs } from './params.js';
import type { Tally } from './tally.js';

export interface Found extends Holder {
  readonly record: DataRecord;
  /** What `--new-only` is to remember it by. */
  readonly digest?: string;
}

export interface Finding {
  readonly extractor: Extractor;
  readonly crawl: Crawl;
  readonly inputs: Inputs;
  readonly tally: Tally;
  readonly known?: KnownKeys;
}

export async function* foundOn(root: Root, finding: Finding): AsyncGenerator<Found> {
  const { extractor, crawl, inputs, tally, known } = finding;
  const { extractions, start } = root;
  const input = inputs.columns.length > 0 ? inputs.fieldsOf(start) : undefined;
  const warn = (problem: Problem): void => void (crawl.isCut || tally.warn(problem));
  const knownBefore = tally.known;
  let holesBefore = crawl.holesLeft;
  let hasNews = false;
  for (const extraction of extractions) {
    if (known && (await skipsAsKnown(extraction, input, known, finding))) continue;
    for await (const record of extractor.records(extraction, crawl.follow, warn)) {
      // A record that lacks a page only because the crawl ended would pass for a whole one.
      if (crawl.isCut) return;
      // One whose detail page failed is not remembered, so that it comes again, whole.
      const isWhole = crawl.holesLeft === holesBefore;
      holesBefore = crawl.holesLeft;
      const digest = known?.digestOf(record, input);
      if (known && (await known.has(digest))) {
        tally.known++;
        continue;
      }
      hasNews = true;
      yield {
        record: input ? { ...input, ...record } : record,
        digest: isWhole ? digest : undefined,
        start,
        referrer: crawl.referrer,
      };
    }
  }
  if (known && !known.hasGaps && !hasNews && tally.known > knownBefore) root.endHere();
}

/** Where the keys stand on the page itself, a page of known records is passed without fetching their detail pages. */
async function skipsAsKnown(
  extraction: Extraction,
  input: Fields | undefined,
  known: KnownKeys,
  { extractor, tally }: Finding,
): Promise<boolean> {
  let isSure = extractor.follows.nested;
  const records = isSure
    ? extractor.ownRecords(extraction, ({ code }) => (isSure &&= code !== 'required-missing'))
    : [];
  if (!isSure || records.length === 0) return false;
  for (const record of records) {
    const hasKey = extractor.key.every((name) => getField(record, name) !== null);
    if (!hasKey || !(await known.has(known.digestOf(record, input)))) return false;
  }
  tally.known += records.length;
  return true;
}
