// What is kept between runs. Times are milliseconds since 1970, and structured values are JSON text.
import { join } from 'node:path';
import type { CreateTableBuilder, Generated } from 'kysely';
import { inTransaction, migrate, openDatabase, type Database, type Migration } from '../../store/database.js';
import { findStateFolder, makeStateFile, STATE_FOLDER } from '../../store/state-folder.js';
import { createTurnFunction } from './turns.js';

export interface Tables {
  /** The living processes. A claim, which is an `owner` column, holds only while its owner is listed here. */
  pipe_workers: { id: string; host: string; pid: number; seen_at: number };
  /**
   * `revision` counts a pipe's commits, so that two runs never build on the same state. `outline` tells the pipe from
   * others of its name, and `seen_at` is when its file was last read or was found to be gone.
   */
  pipe_revisions: { pipe: string; revision: number; published: string; outline: string | null; seen_at: number | null };
  pipe_nodes: {
    pipe: string;
    node: string;
    schedule: string | null;
    due_at: number | null;
    owner: string | null;
    health: string | null;
  };
  pipe_snapshots: { pipe: string; node: string; snapshot: string };
  /** `quiet` is 1 for a run in which nothing changed or failed. */
  pipe_runs: { id: Generated<number>; pipe: string; at: number; quiet: number; run: string };
  pipe_changes: {
    id: Generated<number>;
    pipe: string;
    node: string;
    key: string;
    at: number;
    kind: string;
    change: string;
  };
  pipe_outbox: {
    position: Generated<number>;
    /** The idempotency key. */
    id: string;
    pipe: string;
    delivery: string;
    subscriber: string;
    message: string;
    state: 'pending' | 'sent' | 'failed';
    attempts: number;
    created_at: number;
    due_at: number;
    owner: string | null;
    error: string | null;
  };
  /** `file` is null where a delivery had published before names were kept. The next that it names is its own. */
  pipe_files: { pipe: string; delivery: string; file: string | null };
  pipe_repairs: {
    id: string;
    pipe: string;
    node: string;
    at: number;
    state: 'proposed' | 'applied' | 'rejected';
    repair: string;
  };
  /** Crawls whose pages any worker may fetch, and the pages that workers have taken. */
  pipe_crawls: { id: string; owner: string; crawl: string };
  pipe_pages: { id: string; crawl: string; owner: string; unit: string; result: string | null };
  /** When each host may next be asked, and the requests in flight to it. */
  pipe_hosts: { host: string; free_at: number };
  pipe_turns: { id: string; host: string; owner: string };
}

export type State = Database<Tables>;

export function transact<Result>(state: State, work: (transaction: State) => Promise<Result>): Promise<Result> {
  return inTransaction<Tables, Result>(state, work);
}

type ColumnKind = 'text' | 'bigint' | 'serial';

async function createTable(
  database: Database,
  name: string,
  key: string[],
  columns: Record<string, ColumnKind>,
): Promise<void> {
  let table: CreateTableBuilder<string, string> = database.schema.createTable(name);
  for (const [column, kind] of Object.entries(columns)) {
    if (kind !== 'serial') table = table.addColumn(column, kind);
    else if (database.dialect === 'postgres') table = table.addColumn(column, 'bigserial', (id) => id.primaryKey());
    else table = table.addColumn(column, 'integer', (id) => id.primaryKey().autoIncrement());
  }
  await (key.length > 0 ? table.addPrimaryKeyConstraint(`${name}_key`, key) : table).execute();
}

const firstVersion: Migration = async (database) => {
  const [text, bigint, serial] = ['text', 'bigint', 'serial'] as const;
  const node = { pipe: text, node: text };
  const tables: Record<string, [key: string[], columns: Record<string, ColumnKind>]> = {
    pipe_workers: [['id'], { id: text, host: text, pid: bigint, seen_at: bigint }],
    pipe_revisions: [['pipe'], { pipe: text, revision: bigint, published: text }],
    pipe_nodes: [['pipe', 'node'], { ...node, schedule: text, due_at: bigint, owner: text, health: text }],
    pipe_snapshots: [['pipe', 'node'], { ...node, snapshot: text }],
    pipe_runs: [[], { id: serial, pipe: text, at: bigint, quiet: bigint, run: text }],
    pipe_changes: [[], { id: serial, ...node, key: text, at: bigint, kind: text, change: text }],
    pipe_outbox: [
      [],
      {
        ...{ position: serial, id: text, pipe: text, delivery: text, subscriber: text, message: text },
        ...{ state: text, attempts: bigint, created_at: bigint, due_at: bigint, owner: text, error: text },
      },
    ],
    pipe_repairs: [['id'], { id: text, ...node, at: bigint, state: text, repair: text }],
    pipe_crawls: [['id'], { id: text, owner: text, crawl: text }],
    pipe_pages: [['id'], { id: text, crawl: text, owner: text, unit: text, result: text }],
    pipe_hosts: [['host'], { host: text, free_at: bigint }],
    pipe_turns: [['id'], { id: text, host: text, owner: text }],
  };
  for (const [name, [key, columns]] of Object.entries(tables)) await createTable(database, name, key, columns);
  const indexes = [
    ['pipe_nodes', 'due_at'],
    ['pipe_runs', 'pipe', 'id'],
    ['pipe_changes', 'pipe', 'node', 'key', 'id'],
    ['pipe_changes', 'pipe', 'id'],
    ['pipe_outbox', 'state', 'pipe', 'delivery', 'subscriber', 'position'],
    ['pipe_outbox', 'id'],
  ] as const;
  for (const [table, ...columns] of indexes) {
    await database.schema
      .createIndex(`${table}_by_${columns.join('_')}`)
      .on(table)
      .columns(columns)
      .execute();
  }
  if (database.dialect === 'postgres') await createTurnFunction(database);
};

const withFiles: Migration = async (database) => {
  await createTable(database, 'pipe_files', [], { pipe: 'text', delivery: 'text', file: 'text' });
  const state = database as State;
  for (const { pipe, published } of await state.selectFrom('pipe_revisions').select(['pipe', 'published']).execute()) {
    for (const delivery of Object.keys(JSON.parse(published) as object))
      await state.insertInto('pipe_files').values({ pipe, delivery }).execute();
  }
};

const withOutlines: Migration = async (database) => {
  await database.schema.alterTable('pipe_revisions').addColumn('outline', 'text').execute();
  await database.schema.alterTable('pipe_revisions').addColumn('seen_at', 'bigint').execute();
};

export function stateFileIn(folder: string): string {
  return makeStateFile(join(findStateFolder(join(folder, STATE_FOLDER)), 'state.db'));
}

export async function openState(pathOrUrl: string): Promise<State> {
  const state = await openDatabase<Tables>(pathOrUrl);
  try {
    await migrate(state, 'pipes', [firstVersion, withFiles, withOutlines]);
  } catch (error) {
    await state.destroy();
    throw error;
  }
  return state;
}
