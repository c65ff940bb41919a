// The history of runs and of every value.
import { isDeepStrictEqual } from 'node:util';
import type { DataRecord } from '../../records/record.js';
import type { Problem } from '../../syntax/problem.js';
import type { Change } from '../changes/compare.js';
import type { Dataset } from '../changes/dataset.js';
import { keyOf } from '../changes/keys.js';
import { listOf } from '../definition/format.js';
import type { State } from './tables.js';

export interface NodeRun {
  readonly node: string;
  /** `baseline` is a first reading, which is compared with nothing. */
  readonly outcome: 'baseline' | 'unchanged' | 'changed' | 'failed';
  readonly records: number;
  readonly added: number;
  readonly removed: number;
  readonly changed: number;
  /** How many records differed in a way that counts as no change, with a line on the first of them. */
  readonly ignored?: number;
  readonly ignoredSamples?: readonly string[];
  /** Records that are missing, and count as removed if the next reading lacks them too. */
  readonly unconfirmed?: number;
  readonly problem?: Problem;
  /** Where the run repaired the wrapper: the file that keeps its old text. */
  readonly backup?: string;
  readonly warnings: readonly Problem[];
}

export interface PipeRun {
  readonly pipe: string;
  readonly trigger: 'schedule' | 'request';
  readonly startedAt: string;
  readonly seconds: number;
  /** How long after its time a scheduled run started. */
  readonly secondsLate?: number;
  readonly ok: boolean;
  /** The sources that were read, and the stages that ran. */
  readonly nodes: readonly NodeRun[];
}

/** `seen` is a record's first sight where that is no change, as in a baseline. */
export type Sighting = Change | { kind: 'seen'; key: string; name?: string; record: DataRecord };
export type HistoryEntry = Sighting & { id: number; node: string; at: string };

export interface HistoryFilter {
  readonly node?: string;
  /** One key, or any of several. */
  readonly key?: string | readonly string[];
  /** Leaves out first sights. */
  readonly onlyChanges?: boolean;
  /** Gives only entries before the one with this id. */
  readonly before?: number;
  readonly limit: number;
}

const ROWS_AT_ONCE = 500;
/** A pipe that runs each minute would otherwise fill the database with runs that say nothing. */
const QUIET_RUNS_KEPT = 1000;
/** What PostgreSQL can index, even at four bytes a character. */
const LONGEST_KEY = 500;

const storedKey = (key: string): string => key.slice(0, LONGEST_KEY).replaceAll('\0', '');

export async function addRun(transaction: State, run: PipeRun): Promise<void> {
  const quiet = Number(run.nodes.every(({ outcome, backup }) => outcome === 'unchanged' && !backup));
  const row = { pipe: run.pipe, at: Date.parse(run.startedAt), quiet, run: JSON.stringify(run) };
  await transaction.insertInto('pipe_runs').values(row).execute();
}

export async function addSightings(
  transaction: State,
  where: { pipe: string; node: string; at: number },
  sightings: readonly Sighting[],
): Promise<void> {
  for (let start = 0; start < sightings.length; start += ROWS_AT_ONCE) {
    const rows = sightings
      .slice(start, start + ROWS_AT_ONCE)
      .map((each) => ({ ...where, key: storedKey(each.key), kind: each.kind, change: JSON.stringify(each) }));
    await transaction.insertInto('pipe_changes').values(rows).execute();
  }
}

/** Files a node's history under its new key, so that each record's past stays with it. `revise` may edit the records. */
export async function rekeyHistory(
  transaction: State,
  pipe: string,
  node: string,
  dataset: Dataset,
  revise = (record: DataRecord): DataRecord => record,
): Promise<void> {
  let before: number | undefined;
  do {
    const entries = await listHistory(transaction, pipe, { node, before, limit: ROWS_AT_ONCE });
    for (const { id, node: _node, at: _at, name: _name, ...sighting } of entries) {
      const [record, old] = [
        revise(sighting.record),
        'old' in sighting && sighting.old ? revise(sighting.old) : undefined,
      ];
      const key = keyOf(record, dataset) || sighting.key;
      if (key === sighting.key && isDeepStrictEqual(record, sighting.record)) continue;
      const row = { key: storedKey(key), change: JSON.stringify({ ...sighting, key, record, old }) };
      await transaction.updateTable('pipe_changes').set(row).where('id', '=', id).execute();
    }
    before = entries.at(-1)?.id;
  } while (before !== undefined);
}

/** The latest first. With `before`, only those before the run with that id. */
export async function listRuns(
  state: State,
  pipe: string,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): Promise<(PipeRun & { id: number })[]> {
  const runs = state.selectFrom('pipe_runs').select(['id', 'run']).where('pipe', '=', pipe).where('id', '<', before);
  const rows = await runs.orderBy('id', 'desc').limit(limit).execute();
  return rows.map(({ id, run }) => ({ id, ...(JSON.parse(run) as PipeRun), pipe }));
}

/** The latest first. */
export async function listHistory(state: State, pipe: string, filter: HistoryFilter): Promise<HistoryEntry[]> {
  const rows = await state
    .selectFrom('pipe_changes')
    .select(['id', 'node', 'at', 'change'])
    .where((row) => row.and({ pipe, node: filter.node }))
    .$if(filter.key !== undefined, (query) => query.where('key', 'in', listOf(filter.key).map(storedKey)))
    .$if(filter.onlyChanges === true, (query) => query.where('kind', '!=', 'seen'))
    .$if(filter.before !== undefined, (query) => query.where('id', '<', filter.before!))
    .orderBy('id', 'desc')
    .limit(filter.limit)
    .execute();
  return rows.map(({ at, change, ...rest }) => ({
    ...rest,
    at: new Date(at).toISOString(),
    ...(JSON.parse(change) as Sighting),
  }));
}

/** Forgets what is older than `cutoff`, but for the entry that gave each living record its present values. */
export async function pruneHistory(state: State, pipe: string, cutoff: number): Promise<void> {
  await state.deleteFrom('pipe_runs').where('pipe', '=', pipe).where('at', '<', cutoff).execute();
  const quiet = state.selectFrom('pipe_runs').select('id').where('pipe', '=', pipe).where('quiet', '=', 1);
  const firstDropped = quiet.orderBy('id', 'desc').limit(1).offset(QUIET_RUNS_KEPT);
  await state
    .deleteFrom('pipe_runs')
    .where('id', 'in', quiet.where('id', '<=', firstDropped))
    .execute();
  await state
    .deleteFrom('pipe_outbox')
    .where('state', 'in', ['sent', 'failed'])
    .where('pipe', '=', pipe)
    .where('due_at', '<', cutoff)
    .execute();
  const present = state
    .selectFrom('pipe_changes')
    .select(({ fn }) => fn.max('id').as('id'))
    .where('pipe', '=', pipe)
    .groupBy(['node', 'key']);
  await state
    .deleteFrom('pipe_changes')
    .where('pipe', '=', pipe)
    .where('at', '<', cutoff)
    .where((row) => row.or([row('kind', '=', 'removed'), row('id', 'not in', present)]))
    .execute();
}
