import { closedColumns } from '../../formats/open-columns.js';
import type { Column, RecordTable } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { Change } from '../changes/compare.js';
import { isAge } from '../changes/noise.js';
import type { Snapshot } from '../state/snapshots.js';

/** What a source or stage gave, before its key is settled. */
export type NodeTable = RecordTable & { readonly ignore?: readonly string[] };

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

/** Drops `_provenance`, and ignores the dates that it shows were worked out from "3 hours ago", which drift. */
export function untraced({ columns: open, key, records }: NodeTable): NodeTable {
  const columns = closedColumns(open, records);
  const drifts = ({ name, type }: Column): boolean =>
    type === 'date' && records.some(({ _provenance }) => isAge(_provenance?.[name]?.text ?? ''));
  const ignore = columns.filter(drifts).map(({ name }) => name);
  return { columns, key, ignore, records: records.map(({ _provenance, ...record }) => record) };
}
