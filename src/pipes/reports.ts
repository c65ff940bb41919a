// A pipe's state as flat records, for the terminal and for export.
import type { Fields, RecordStream } from '../records/record.js';
import { UsageError } from '../syntax/problem.js';
import { withoutSecrets } from '../syntax/redact.js';
import { suggest } from '../syntax/suggest.js';
import { describeChange } from './changes/describe.js';
import { keyOf, nameOf } from './changes/keys.js';
import type { Pipe } from './definition/pipe.js';
import { headline } from './delivery/wording.js';
import type { RunResult } from './flow/run-sources.js';
import { listHistory, listRuns, type HistoryFilter } from './state/history.js';
import { failingLanes, listMessages } from './state/outbox.js';
import { loadSnapshot } from './state/snapshots.js';
import { nodeStatuses } from './state/status.js';
import type { State } from './state/tables.js';

function rowsOf<Row extends object>(rows: readonly Row[], names: readonly (keyof Row & string)[]): RecordStream {
  const records = withoutSecrets(rows).map(
    (row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null])) as Fields,
  );
  return { columns: names.map((name) => ({ name })), records };
}

export function changeRows(changes: RunResult['changes']): RecordStream {
  const rows = changes.map((change) => ({ ...change, line: describeChange(change) }));
  return rowsOf(rows, ['node', 'kind', 'key', 'name', 'line', 'fields', 'record', 'old']);
}

export async function statusRows(state: State, { name, sources, stages, deliveries }: Pipe): Promise<RecordStream> {
  const statuses = await nodeStatuses(state, name);
  const rows = [...sources, ...stages].map(({ name: node }) => {
    const found = statuses.find((each) => each.node === node);
    return { node, status: 'new', ...found, problem: found?.problem?.cause };
  });
  const lanes = (await failingLanes(state, name)).toReversed();
  const errors = [...new Map(lanes.map(({ delivery, error }) => [delivery, error]))];
  const failing = errors
    .filter(([delivery]) => deliveries.some((each) => each.name === delivery))
    .map(([node, error]) => ({ node, status: 'failing', problem: error ?? undefined }));
  return rowsOf<Partial<(typeof rows)[number]>>(
    [...rows, ...failing],
    ['node', 'status', 'records', 'goodAt', 'nextRunAt', 'problem'],
  );
}

export async function runRows(state: State, { name }: Pipe, limit: number): Promise<RecordStream> {
  const rows = (await listRuns(state, name, limit)).flatMap(({ startedAt: at, nodes }) =>
    nodes.map((node) => ({ at, ignored: 0, ...node, problem: node.problem?.cause })),
  );
  return rowsOf(rows.slice(0, limit), [
    'at',
    'node',
    'outcome',
    'records',
    'added',
    'removed',
    'changed',
    'ignored',
    'problem',
  ]);
}

/** Each version of a record with its own columns, so that a value can be charted over time. */
export async function historyRows(
  state: State,
  pipe: Pipe,
  filter: HistoryFilter & { key?: string },
): Promise<RecordStream> {
  const nodes = [...pipe.sources, ...pipe.stages].map(({ name }) => name);
  const { node = nodes.at(-1)!, key, limit } = filter;
  if (!nodes.includes(node)) {
    const cause = `${pipe.name} has no source or stage "${node}"`;
    throw new UsageError({ code: 'unknown-node', cause, remedy: suggest(node, nodes) });
  }
  const snapshot = await loadSnapshot(state, pipe.name, node);
  const { columns = [], records = [] } = snapshot ?? {};
  // Alerts show a record's name, so that will do for its key. Several shops may have a record of that name.
  const keys = key === undefined ? [] : records.map((record) => keyOf(record, snapshot!));
  const named = keys.filter((each, index) => ` / ${nameOf(records[index]!, each)} / `.includes(` / ${key} / `));
  const wanted = named.length === 0 || keys.includes(key!) ? key : named.slice(0, limit);
  const entries = await listHistory(state, pipe.name, { node, key: wanted, limit });
  return {
    columns: [{ name: '_at' }, { name: '_change' }, ...columns],
    records: withoutSecrets(entries).map(({ at, kind, record }) => ({ _at: at, _change: kind, ...record })),
  };
}

export async function deliveryRows(state: State, { name }: Pipe, limit: number): Promise<RecordStream> {
  const messages = await listMessages(state, { pipe: name }, limit);
  const rows = messages.map((queued) => ({ ...queued, at: queued.createdAt, message: headline(queued.message) }));
  return rowsOf(rows, ['at', 'delivery', 'subscriber', 'message', 'state', 'attempts', 'error', 'id']);
}
