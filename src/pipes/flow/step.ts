import { closedColumns } from '../../formats/open-columns.js';
import { getField, type RecordTable } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { Change } from '../changes/compare.js';
import { showValue, type Dataset } from '../changes/dataset.js';
import { isAge } from '../changes/noise.js';
import type { Snapshot } from '../state/snapshots.js';

/** What a source or stage gave, before its key is settled. */
export type NodeTable = RecordTable &
  Partial<Pick<Dataset, 'ignore' | 'roughDates'>> & { readonly unfitForKey?: readonly string[] };

export type Inputs = ReadonlyMap<string, Snapshot>;

export interface PreparedStage {
  readonly compute: (inputs: Inputs) => NodeTable | Promise<NodeTable>;
  /** The texts of the files that it reads, so that editing one makes it run again. */
  readonly files?: readonly string[];
}

/** How a run moves one node on. */
export interface NodeStep {
  /** The data from now on. A node that fails keeps its last good data. */
  readonly after?: Snapshot;
  /**
   * What `after` is compared with: the stored data, plus all that is no news, such as a first reading or records
   * that slid into view. Stages are run on this too, so that what is no news here is none further down.
   */
  readonly before?: Snapshot;
  /** Whether the stored data is that of other pages, and counts for nothing. */
  readonly isBaseline?: boolean;
  readonly problem?: Problem;
  /** Each page that failed, and whether the others were read all the same. */
  readonly failures?: readonly Problem[];
  readonly isPartial?: boolean;
  readonly warnings?: readonly Problem[];
  /** Records that came or went, and are no news. */
  readonly ignored?: readonly Change[];
  /** Where the wrapper has just been repaired: the file that keeps its old text. */
  readonly backup?: string;
  /** Differences that came with a redesign, and are told as such. */
  readonly redesign?: readonly Change[];
}

/** Drops `_provenance`, and notes the dates that it shows were worked out from "3 hours ago". */
export function untraced({ columns: open, key, records }: NodeTable): NodeTable {
  const columns = closedColumns(open, records);
  const dates = columns.filter(({ type }) => type === 'date').map(({ name }) => name);
  const roughDates = records.flatMap((record) =>
    dates.flatMap((name) => (isAge(record._provenance?.[name]?.text ?? '') ? [showValue(getField(record, name))] : [])),
  );
  return {
    columns,
    key,
    roughDates: [...new Set(roughDates)],
    records: records.map(({ _provenance, ...record }) => record),
  };
}
