// What `--new-only` keeps: a digest of the key of each record that a run has delivered.
import { digestOf } from '../fetch/target.js';
import { getField, type Fields } from '../records/record.js';
import { inTransaction, type Database, type Migration } from '../store/database.js';
import { openState, stateFailure } from './state.js';

interface Tables {
  keys: { digest: string };
  last_run: { complete: number };
}

const MIGRATIONS: readonly Migration[] = [
  async ({ schema }) => {
    await schema
      .createTable('keys')
      .addColumn('digest', 'text', (column) => column.primaryKey())
      .execute();
    await schema.createTable('last_run').addColumn('complete', 'integer').execute();
  },
];
const KEYS_PER_STATEMENT = 500;

export class KnownKeys {
  private readonly delivered = new Set<string>();

  private constructor(
    private readonly database: Database<Tables>,
    private readonly key: readonly string[],
    /** After a run that was stopped or lost pages, new records may lie beyond a page that has none. */
    readonly hasGaps: boolean,
  ) {}

  static async open(path: string, key: readonly string[]): Promise<KnownKeys> {
    const database = await openState<Tables>(path, 'keys', MIGRATIONS);
    const last = await database.selectFrom('last_run').selectAll().executeTakeFirst();
    return new KnownKeys(database, key, !last?.complete);
  }

  /** A record with no value in its own key fields cannot be told from others, and so has no digest. */
  digestOf(record: Fields, input: Fields = {}): string | undefined {
    const values = this.key.map((name) => getField(record, name));
    return values.some((value) => value !== null && value !== '') ? digestOf([values, input]) : undefined;
  }

  async has(digest: string | undefined): Promise<boolean> {
    if (digest === undefined) return false;
    const query = this.database.selectFrom('keys').select('digest').where('digest', '=', digest);
    return (await query.executeTakeFirst().catch(stateFailure(this.database))) !== undefined;
  }

  /** It counts only from the next run on, and only after `commit`. */
  add(digest: string): void {
    this.delivered.add(digest);
  }

  close(): Promise<void> {
    return this.database.destroy();
  }

  /** Is called after `close`, once the records are safely written. */
  async commit(isComplete: boolean): Promise<void> {
    const database = await openState<Tables>(this.database.location, 'keys', MIGRATIONS);
    const rows = [...this.delivered].map((digest) => ({ digest }));
    await inTransaction(database, async (transaction) => {
      for (let at = 0; at < rows.length; at += KEYS_PER_STATEMENT) {
        const batch = rows.slice(at, at + KEYS_PER_STATEMENT);
        await transaction.insertInto('keys').orIgnore().values(batch).execute();
      }
      await transaction.deleteFrom('last_run').execute();
      await transaction
        .insertInto('last_run')
        .values({ complete: Number(isComplete) })
        .execute();
    })
      .catch(stateFailure(database))
      .finally(() => database.destroy());
  }
}
