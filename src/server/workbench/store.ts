// The work on the screens that is no file yet: drafts, tables and choices.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { z } from 'zod';
import { databaseError, migrate, openDatabase, type Database, type Migration } from '../../store/database.js';
import { makeStateFile, STATE_FOLDER } from '../../store/state-folder.js';
import type { Api } from '../api.js';

export interface Entry<Value = unknown> {
  /** Counts the writes under its key, so 0 is for a key that has had none. */
  readonly revision: number;
  readonly value?: Value;
}

interface Tables {
  entries: { key: string; revision: number; value: string | null };
}

const MOST_ENTRY_BYTES = 32 * 1024 * 1024;
/** Keeps what the front end writes apart from what the server keeps for itself. */
export const SCREENS = 'screens/';

const MIGRATIONS: readonly Migration[] = [
  ({ schema }) =>
    schema
      .createTable('entries')
      .addColumn('key', 'text', (column) => column.primaryKey())
      .addColumn('revision', 'integer', (column) => column.notNull())
      .addColumn('value', 'text')
      .execute(),
];

/** JSON values by key. The file is made at the first write. */
export class Store {
  private readonly file: string;
  private opening?: Promise<Database<Tables>>;

  constructor(folder: string) {
    this.file = join(folder, STATE_FOLDER, 'workbench.db');
  }

  async get<Value>(key: string): Promise<Entry<Value>> {
    if (!existsSync(this.file)) return { revision: 0 };
    const row = await this.use((database) =>
      database.selectFrom('entries').selectAll().where('key', '=', key).executeTakeFirst(),
    );
    return { revision: row?.revision ?? 0, value: row?.value ? (JSON.parse(row.value) as Value) : undefined };
  }

  /** The keys that start with `prefix` and have a value, without the prefix. */
  async keys(prefix: string): Promise<string[]> {
    if (!existsSync(this.file)) return [];
    const rows = await this.use((database) =>
      database.selectFrom('entries').select('key').where('value', 'is not', null).orderBy('key').execute(),
    );
    return rows.flatMap(({ key }) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
  }

  /**
   * With `seen`, it writes only if that is still the entry's revision, and says whether it did.
   * `undefined` removes the value. The revision stays, so that a tab which missed the removal is noticed.
   */
  async put(key: string, content: unknown, seen?: number): Promise<boolean> {
    const value = JSON.stringify(content) ?? null;
    const written = await this.use((database) =>
      database
        .insertInto('entries')
        .values({ key, value, revision: (seen ?? 0) + 1 })
        .onConflict((conflict) => {
          const update = conflict.column('key').doUpdateSet((row) => ({ value, revision: row('revision', '+', 1) }));
          return seen === undefined ? update : update.where('revision', '=', seen);
        })
        .executeTakeFirst(),
    );
    return Number(written.numInsertedOrUpdatedRows) > 0;
  }

  async close(): Promise<void> {
    await (await this.opening?.catch(() => undefined))?.destroy();
  }

  private async use<Result>(work: (database: Database<Tables>) => Promise<Result>): Promise<Result> {
    const database = await (this.opening ??= this.open()).catch((error) => {
      this.opening = undefined;
      throw error;
    });
    return work(database).catch((error) => Promise.reject(databaseError(error, this.file)));
  }

  private async open(): Promise<Database<Tables>> {
    const database = await openDatabase<Tables>(makeStateFile(this.file));
    try {
      await migrate(database, 'workbench', MIGRATIONS);
      // Copies of pages may come from behind a login, so what is removed is overwritten.
      await sql`pragma secure_delete = on`.execute(database);
      return database;
    } catch (error) {
      await database.destroy();
      throw databaseError(error, this.file);
    }
  }
}

/** A write that comes too late is answered with the entry that it would have replaced. */
export type Written = { readonly revision: number } | { readonly rival: Entry };

export function addStoreRoutes(api: Api, { store }: { readonly store: Store }): void {
  const path = '/api/workbench/kept';
  const query = z.object({ key: z.string() });
  api.add({ method: 'GET', path, query, handle: ({ query: { key } }) => store.get(SCREENS + key) });
  api.add({
    method: 'PUT',
    path,
    query,
    body: z.object({ seen: z.number().int().min(0), value: z.unknown().optional() }),
    bodyLimit: MOST_ENTRY_BYTES,
    handle: async ({ query: { key }, body: { seen, value } }): Promise<Written> =>
      (await store.put(SCREENS + key, value, seen))
        ? { revision: seen + 1 }
        : { rival: await store.get(SCREENS + key) },
  });
}
