// A record that comes or goes is not always news. It may slide past the end of what the pages show, it may be an
// advert, or its page may have had a bad moment.
import { isDeepStrictEqual } from 'node:util';
import { valuesOf, type DataRecord } from '../../records/record.js';
import { groupBy } from '../../values/groups.js';
import { lazy } from '../../values/lazy.js';
import { changeOf, timesOf, type Matching } from '../changes/compare.js';
import { digestOf } from '../changes/dataset.js';
import { keyOf } from '../changes/keys.js';
import { isAdvert } from '../changes/noise.js';
import type { PipeSource } from '../definition/pipe.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';
import type { NodeStep } from './step.js';

/** In a shorter list, a new first record and a lost last one may be chance. */
const FEWEST_FOR_SLIDING = 5;
/** So many records that go together may be the rest of a page that broke off. */
const FEWEST_FOR_A_CUT = 3;
const MOST_TIMES_KEPT = 16;

/** What a source knows: the records in sight, and after them those that are not, with the time of their last sight. */
export interface Known extends Snapshot {
  readonly inSight: readonly DataRecord[];
  readonly lastSeen: ReadonlyMap<DataRecord, number>;
}

export function knownOf(stored: Snapshot): Known {
  const { records, unseenSince = [], outOfSight = [] } = stored;
  const inSight = records.slice(0, records.length - unseenSince.length);
  const lastSeen = new Map([
    ...unseenSince.map((time, index) => [records[inSight.length + index]!, time] as const),
    ...outOfSight.map(({ record, seenAt }) => [record, seenAt] as const),
  ]);
  return { ...stored, records: [...inSight, ...lastSeen.keys()], inSight, lastSeen };
}

export interface AbsenceOptions {
  /** Records out of sight since before this time are forgotten. */
  readonly forgetBefore: number;
  /** Missing records need no second reading. */
  readonly accept?: boolean;
  /** Records that come or go only because they are now read in another way. */
  readonly isReadAnew?: (record: DataRecord) => boolean;
}

/** Sorts the records that came and went into news and no news. `matching` is that of `knownOf(stored)` with `read`. */
export function absenceStep(
  { definition }: PipeSource,
  [stored, known, read]: readonly [Snapshot, Known, Snapshot],
  matching: Matching,
  { forgetBefore, accept, isReadAnew }: AbsenceOptions,
): Pick<NodeStep, 'before' | 'after' | 'ignored'> {
  const { pairs, gone } = matching;
  const { inSight, lastSeen } = known;
  const isFile = 'file' in definition;
  const hasAdverts = !isFile && !('tables' in definition) && !read.layout && !read.exact;
  const isPaid = hasAdverts ? advertsAmong([...inSight, ...read.records]) : () => false;
  const isRepeat = repeatsIn(inSight, read);
  const isQuiet = (record: DataRecord): boolean => isPaid(record) || isRepeat(record) || !!isReadAnew?.(record);

  const hasSlid = definition.window ?? (!isFile && !read.layout && isPushedOff(inSight, matching));
  // Once a list fits within its page limit again, whatever is missing has really gone.
  const isHidden = (record: DataRecord): boolean => read.isCut || hasSlid || (lastSeen.has(record) && !stored.isCut);
  const left = gone.filter((record) => !isQuiet(record));
  const outOfSight = left
    .filter(isHidden)
    .map((record) => ({ record, seenAt: lastSeen.get(record) ?? stored.readAt }))
    .filter(({ record, seenAt }) => !lastSeen.has(record) || seenAt >= forgetBefore);
  const missing = left.filter((record) => !isHidden(record));

  const lastKnown = pairs.findLastIndex(({ old }) => old);
  const hasSlidIn = (index: number): boolean => !!stored.isCut && lastKnown >= 0 && index > lastKnown;
  const came = pairs.flatMap(({ record, old }, index) => (old ? [] : [{ record, index }]));
  const quietlyCome = new Set(
    came.flatMap(({ record, index }) => (isQuiet(record) || hasSlidIn(index) ? [record] : [])),
  );

  const awaited = new Set(stored.unconfirmed);
  const fresh = missing.filter((record) => !awaited.has(digestOf(record)));
  const mustConfirm = !isFile && !accept && looksLikeLostPage(fresh, came.length - quietlyCome.size, inSight, read);
  const kept = mustConfirm ? fresh : [];
  const after = withDigest({
    ...read,
    records: [...read.records, ...kept],
    alsoReadAt: mustConfirm ? carriedTimes(stored) : read.alsoReadAt,
    unconfirmed: mustConfirm ? kept.map(digestOf) : undefined,
    outOfSight: outOfSight.length > 0 ? outOfSight : undefined,
  });

  const returned = pairs.flatMap(({ old }) => (old && lastSeen.has(old) ? [lastSeen.get(old)!] : []));
  const told = new Set(missing);
  const quietlyGone = gone.filter((record) => !told.has(record) && !lastSeen.has(record));
  const ignored = [
    ...[...quietlyCome].map((record) => changeOf('added', record, read)),
    ...quietlyGone.map((record) => changeOf('removed', record, read)),
  ];
  const shapeOf = ({ columns, key }: Snapshot): string => JSON.stringify([columns, key]);
  if (ignored.length === 0 && lastSeen.size === 0 && shapeOf(stored) === shapeOf(read))
    return { before: stored, after };
  const records = [
    ...pairs.flatMap(({ record, old }) => (old ? [{ ...record, ...old }] : quietlyCome.has(record) ? [record] : [])),
    ...missing,
  ];
  const alsoReadAt = [...new Set([...(stored.alsoReadAt ?? []), ...returned])];
  return {
    before: withDigest({ ...read, readAt: stored.readAt, alsoReadAt, roughDates: stored.roughDates, records }),
    after,
    ignored,
  };
}

/** The times of reading to remember where some of the stored records stay in place of new ones. */
export function carriedTimes(stored: Snapshot): number[] {
  return timesOf(stored)
    .toSorted((a, b) => a - b)
    .slice(0, MOST_TIMES_KEPT);
}

/** Where most records are marked, adverts are what the list is about. */
function advertsAmong(records: readonly DataRecord[]): (record: DataRecord) => boolean {
  const marked = new Set(records.filter(isAdvert));
  return (record) => marked.size < records.length / 2 && marked.has(record);
}

/** A list that shifts while it is read shows a record at the end of one page and again at the start of the next. */
function repeatsIn(inSight: readonly DataRecord[], read: Snapshot): (record: DataRecord) => boolean {
  const [earlier, later] = [inSight, read.records].map((records) =>
    lazy(() => groupBy(records, (record) => keyOf(record, read))),
  );
  const isRepeated = ([first, second, third]: readonly DataRecord[]): boolean =>
    !!second && !third && first!._source !== second._source && isDeepStrictEqual(valuesOf(first!), valuesOf(second));
  return (record) => {
    const key = keyOf(record, read);
    const [before, after] = [earlier!().get(key), later!().get(key)];
    return read.key.length > 0 && !!before && !!after && (isRepeated(before) || isRepeated(after));
  };
}

/** Whether, on a single page, new records at the top have pushed just as many off the bottom, and the rest stand as they did. */
function isPushedOff(inSight: readonly DataRecord[], { pairs }: Matching): boolean {
  const added = pairs.findIndex(({ old }) => old);
  if (added < 1 || pairs.length !== inSight.length || inSight.length < FEWEST_FOR_SLIDING) return false;
  return (
    inSight.every(({ _source }) => _source === inSight[0]!._source) &&
    pairs.slice(added).every(({ old }, index) => old === inSight[index])
  );
}

/**
 * Whether missing records are what a bad page would cost: all of one page among several, the end of a page, or as many
 * as half a page holds. Where just as many have come, the list has only moved on.
 */
function looksLikeLostPage(
  missing: readonly DataRecord[],
  added: number,
  inSight: readonly DataRecord[],
  read: Snapshot,
): boolean {
  if (missing.length === 0) return false;
  const lost = new Set(missing);
  const pages = [...groupBy(inSight, ({ _source }) => _source).values()];
  const pagesRead = groupBy(read.records, ({ _source }) => _source);
  // The list may have moved on since it was stored, so a page that gave nothing need not have lost all that it had.
  const isPageLost = pages.some(
    (records) => !pagesRead.has(records[0]!._source) || records.every((one) => lost.has(one)),
  );
  // New records may have pushed some onto a further page, whose link is lost.
  const [first, ...later] = [...pagesRead.values()].map((records) => records.length);
  if (pages.length > 1 && (isPageLost || (added > 0 && later.at(-1) === first))) return true;
  if (missing.length < FEWEST_FOR_A_CUT || (pages.length === 1 && added >= missing.length)) return false;
  return pages.some(
    (records) => missing.length >= records.length / 2 || records.slice(-FEWEST_FOR_A_CUT).every((one) => lost.has(one)),
  );
}
