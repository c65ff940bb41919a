// Pages often show only part of a list. A record that slides out of that part, or into it, is no news.
import type { DataRecord } from '../../records/record.js';
import type { Matching } from '../changes/compare.js';
import type { PipeSource } from '../definition/pipe.js';
import { withDigest, type Snapshot } from '../state/snapshots.js';
import type { NodeStep } from './step.js';

/** In a shorter list, a new first record and a lost last one may be chance. */
const FEWEST_FOR_SLIDING = 5;

/** Keeps the records that are only out of sight, until `forgetBefore`, and puts those that came into sight in the past. */
export function withinView(
  { definition }: PipeSource,
  stored: Snapshot,
  read: Snapshot,
  matching: Matching,
  forgetBefore: number,
): Pick<NodeStep, 'before' | 'after'> {
  const { pairs, gone } = matching;
  const { records, unseenSince = [] } = stored;
  const visible = records.slice(0, records.length - unseenSince.length);
  const since = new Map(unseenSince.map((time, index) => [records[visible.length + index]!, time]));
  const missing = new Set(gone);
  const maySlide = !('file' in definition) && !read.layout;
  const hidesAll = read.isCut || (definition.window ?? (maySlide && hasSlid(visible, missing, matching)));
  // Once a list fits within its page limit again, whatever is missing has really gone.
  const isHidden = (record: DataRecord): boolean =>
    missing.has(record) && (hidesAll || (since.has(record) && !stored.isCut));
  const unseen = records.filter((record) => isHidden(record) && (since.get(record) ?? Infinity) >= forgetBefore);
  const after = withDigest({
    ...read,
    records: [...read.records, ...unseen],
    unseenSince: unseen.map((record) => since.get(record) ?? read.readAt),
  });

  const lastKnown = pairs.findLastIndex(({ old }) => old);
  const earlier = [
    ...pairs.flatMap(({ record, old }, index) => {
      const hasSlidIn = stored.isCut && lastKnown >= 0 && index > lastKnown;
      return old ? [{ ...record, ...old }] : hasSlidIn ? [record] : [];
    }),
    ...unseen,
    ...gone.filter((record) => !isHidden(record)),
  ];
  const shapeOf = ({ columns, key }: Snapshot): string => JSON.stringify([columns, key]);
  const isAsStored = earlier.length === records.length && !stored.isCut && shapeOf(stored) === shapeOf(read);
  return { before: isAsStored ? stored : withDigest({ ...read, readAt: stored.readAt, records: earlier }), after };
}

/** Whether new records at the top have pushed just as many off the bottom, and the rest have kept their order. */
function hasSlid(visible: readonly DataRecord[], missing: ReadonlySet<DataRecord>, { pairs }: Matching): boolean {
  const added = pairs.findIndex(({ old }) => old);
  if (added < 1 || pairs.length !== visible.length || visible.length < FEWEST_FOR_SLIDING) return false;
  return (
    pairs.slice(added).every(({ old }, index) => old === visible[index]) &&
    visible.slice(-added).every((record) => missing.has(record))
  );
}
