// The records of one root, less those that an earlier run gave.
import { whyAllDropped } from '../extract/dropped.js';
import type { Extraction, Extractor } from '../extract/extractor.js';
import { getField, type DataRecord, type Fields } from '../records/record.js';
import type { Problem } from '../syntax/problem.js';
import type { Crawl, Root } from './crawl.js';
import type { Holder } from './files.js';
import type { KnownKeys } from './known-keys.js';
import type { Inputs } from './params.js';
import type { Stats } from './stats.js';

export interface PendingRecord extends Holder {
  readonly record: DataRecord;
  /** What `--new-only` is to remember it by. */
  readonly digests?: readonly string[];
}

export interface RootContext {
  readonly extractor: Extractor;
  readonly crawl: Crawl;
  readonly inputs: Inputs;
  readonly stats: Stats;
  readonly known?: KnownKeys;
}

export async function* foundOn(root: Root, context: RootContext): AsyncGenerator<PendingRecord> {
  const { extractor, crawl, inputs, stats, known } = context;
  const { start } = root.step.trail;
  const input = inputs.columns.length > 0 ? inputs.fieldsOf(start) : undefined;
  const [knownBefore, holesAtStart] = [stats.known, crawl.holesLeft];
  let [kept, dropped, holesBefore, blanksBefore, hasNews] = [0, 0, holesAtStart, crawl.blanks, false];
  const warn = (problem: Problem): void => {
    if (problem.code === 'required-missing') dropped++;
    if (!crawl.isCut) stats.warn(problem);
  };
  for (const extraction of root.extractions) {
    if (known && (await skipsAsKnown(extraction, input, known, context))) continue;
    for await (const whole of extractor.records(extraction, crawl.follow, warn, crawl.rejectLinked)) {
      // A record that lacks a page only because the crawl ended would pass for a whole one.
      if (crawl.isCut) return;
      const lacksPage = crawl.holesLeft > holesBefore || crawl.lacksSharedPage;
      const hasGaps = lacksPage || crawl.blanks > blanksBefore;
      [holesBefore, blanksBefore] = [crawl.holesLeft, crawl.blanks];
      kept++;
      // Each record is to come once, so one with gaps waits for a run that can read all of it.
      if (known && lacksPage) continue;
      const digests: string[] = [];
      const record = known ? await newPartOf(whole, extraction, input, known, extractor, digests) : whole;
      if (!record) stats.known++;
      else
        yield { record: input ? { ...input, ...record } : record, digests, hasGaps, start, referrer: crawl.referrer };
      hasNews ||= record !== undefined;
    }
  }
  if (crawl.isCut || crawl.holesLeft > holesAtStart) return;
  const problem = kept === 0 && whyAllDropped(root.extractions, dropped, root.step.target.source);
  if (problem) crawl.audit.reject({ step: root.step, problem });
  if (known && !known.hasGaps && !hasNews && stats.known > knownBefore) root.endHere();
}

/** A record with no value in its own key fields cannot be told from others, and so is always new. */
async function newPartOf(
  record: DataRecord,
  root: Extraction,
  input: Fields | undefined,
  known: KnownKeys,
  extractor: Extractor,
  digests: string[] = [],
): Promise<DataRecord | undefined> {
  const isNew = async (identity: unknown): Promise<boolean> => {
    const digest = await known.digestIfNew([identity, input ?? {}]);
    return digest !== undefined && digests.push(digest) > 0;
  };
  if (extractor.newPartOf) return extractor.newPartOf(record, isNew, root);
  const values = extractor.key.map((name) => getField(record, name));
  return values.every((value) => value === null || value === '') || (await isNew(values)) ? record : undefined;
}

/** Where the keys stand on the page itself, a page of known records is passed without fetching their detail pages. */
async function skipsAsKnown(
  extraction: Extraction,
  input: Fields | undefined,
  known: KnownKeys,
  { extractor, stats }: RootContext,
): Promise<boolean> {
  let isSure = extractor.follows.nested;
  const records = isSure
    ? extractor.ownRecords(extraction, ({ code }) => (isSure &&= code !== 'required-missing'))
    : [];
  if (!isSure || records.length === 0) return false;
  for (const record of records) {
    const hasKey = extractor.key.every((name) => getField(record, name) !== null);
    if (!hasKey || (await newPartOf(record, extraction, input, known, extractor))) return false;
  }
  stats.known += records.length;
  return true;
}
