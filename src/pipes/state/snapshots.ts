// The last good data and the health of each source and stage.
import type { DataRecord } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { DatedDataset } from '../changes/compare.js';
import { digestOf } from '../changes/dataset.js';
import type { State } from './tables.js';

export interface Snapshot extends DatedDataset {
  /** A digest of the settings that made it. */
  readonly recipe: string;
  /** For a source: the same without the choice of key, and a digest of each page that it starts from. */
  readonly scope?: string;
  readonly starts?: readonly string[];
  /** A digest of the recipe and the data. */
  readonly digest: string;
  /** For a stage: a digest of the inputs that it was made from. */
  readonly inputs?: string;
  /** For a text source: the kinds of element that hold its lines. */
  readonly layout?: readonly string[];
  /** For a text source: a digest of the text that was left out as navigation or adverts. */
  readonly leftOut?: string;
  /** Whether the page limit cut the reading short. */
  readonly isCut?: boolean;
  /** A finding of the wrapper's health check that no longer counts as a failure. The name is that of stored state. */
  readonly excusedDoubt?: string;
  /** The records beyond a page limit or window. They are no part of `records`, and no news if they come back. */
  readonly outOfSight?: readonly { readonly record: DataRecord; readonly seenAt: number }[];
  /** Digests of the records that the last reading lacked. They stay in `records` until the next one lacks them too. */
  readonly unconfirmed?: readonly string[];
  /** The form of `outOfSight` in version 0.1.0: since when each of the last `records` has been out of sight. */
  readonly unseenSince?: readonly number[];
}

export interface Health {
  /** Runs in a row that failed. */
  readonly failures: number;
  /** Whether the failure has been announced, so that the recovery must be. */
  readonly alerted: boolean;
  /** For each page or kind of fault that fails, the runs in a row in which it has. */
  readonly faults?: Readonly<Record<string, number>>;
  readonly problem?: Problem;
  readonly ranAt: string;
  readonly goodAt?: string;
  readonly records: number;
}

/** All that a run builds on. */
export interface PipeState {
  readonly revision: number;
  /** For each delivery that publishes, a digest of what it was last asked to publish. */
  readonly published: Readonly<Record<string, string>>;
  readonly snapshots: ReadonlyMap<string, Snapshot>;
  readonly health: ReadonlyMap<string, Health>;
}

export function withDigest(snapshot: Omit<Snapshot, 'digest'>): Snapshot {
  const { records, columns, key, ignore, exact, recipe, layout, isCut, excusedDoubt } = snapshot;
  const { scope, starts, leftOut, outOfSight, unconfirmed } = snapshot;
  const content = [records, columns, key, ignore, exact, recipe, layout, isCut, excusedDoubt];
  return { ...snapshot, digest: digestOf([...content, scope, starts, leftOut, outOfSight, unconfirmed]) };
}

export async function loadPipeState(state: State, pipe: string): Promise<PipeState> {
  // The revision is read first: if another run commits meanwhile, this one's commit is then refused.
  const head = await state.selectFrom('pipe_revisions').selectAll().where('pipe', '=', pipe).executeTakeFirst();
  const snapshots = await state.selectFrom('pipe_snapshots').selectAll().where('pipe', '=', pipe).execute();
  const nodes = await state.selectFrom('pipe_nodes').select(['node', 'health']).where('pipe', '=', pipe).execute();
  return {
    revision: head?.revision ?? 0,
    published: JSON.parse(head?.published ?? '{}') as PipeState['published'],
    snapshots: new Map(snapshots.map(({ node, snapshot }) => [node, JSON.parse(snapshot) as Snapshot])),
    health: new Map(nodes.flatMap(({ node, health }) => (health ? [[node, JSON.parse(health) as Health]] : []))),
  };
}

export async function loadSnapshot(state: State, pipe: string, node: string): Promise<Snapshot | undefined> {
  const stored = state
    .selectFrom('pipe_snapshots')
    .select('snapshot')
    .where((row) => row.and({ pipe, node }));
  const row = await stored.executeTakeFirst();
  return row && (JSON.parse(row.snapshot) as Snapshot);
}

export async function saveSnapshot(transaction: State, pipe: string, node: string, data: Snapshot): Promise<void> {
  await transaction
    .insertInto('pipe_snapshots')
    .values({ pipe, node, snapshot: JSON.stringify(data) })
    .onConflict((conflict) =>
      conflict.columns(['pipe', 'node']).doUpdateSet((row) => ({ snapshot: row.ref('excluded.snapshot') })),
    )
    .execute();
}
