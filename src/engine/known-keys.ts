// What `--new-only` keeps: a digest of each record that a run has delivered.
import { digestOf } from '../fetch/target.js';
import { inTransaction, type Database, type Migration } from '../store/database.js';
import { lockState, openState, stateFailure } from './state-file.js';

interface Tables {
  keys: { digest: string };
  /** The runs, by their extractor and start pages, that were whole the last time. */
  complete_runs: { run: string };
}

const MIGRATIONS: readonly Migration[] = [
  async ({ schema }) => {
    await schema
      .createTable('keys')
      .addColumn('digest', 'text', (column) => column.primaryKey())
      .execute();
    await schema.createTable('last_run').addColumn('complete', 'integer').execute();
  },
  // Version 1 took a run that met a bot check for a whole one, so each list is read to its end once more.
  async ({ schema }) => {
    await schema.dropTable('last_run').execute();
    await schema
      .createTable('complete_runs')
      .addColumn('run', 'text', (column) => column.primaryKey())
      .execute();
  },
];
const KEYS_PER_STATEMENT = 500;

export interface KeyScope {
  /** Tells apart the extractors that share a file, as `a/shop.elog` and `b/shop.elog` do. */
  readonly owner: string;
  /** Names the start pages and parameters too. */
  readonly run: string;
}

export class KnownKeys {
  /** For each digest, whether its record may have gaps. */
  private readonly delivered = new Map<string, boolean>();

  private constructor(
    private readonly database: Database<Tables>,
    private readonly scope: KeyScope,
    private readonly unlock: () => Promise<void>,
    /** After a run that was stopped or lost pages, new records may lie beyond a page that has none. */
    readonly hasGaps: boolean,
  ) {}

  /** Waits for any other run that uses the same file, since both would deliver the same records. */
  static async open(path: string, scope: KeyScope, waiting: Parameters<typeof lockState>[1]): Promise<KnownKeys> {
    const unlock = await lockState(path, waiting);
    try {
      const database = await openState<Tables>(path, 'keys', MIGRATIONS);
      const last = await database.selectFrom('complete_runs').select('run').where('run', '=', scope.run).execute();
      return new KnownKeys(database, scope, unlock, last.length === 0);
    } catch (error) {
      await unlock();
      throw error;
    }
  }

  /** The digest to `add` once it is delivered, or nothing if an earlier run gave what `identity` names. */
  async digestIfNew(identity: unknown): Promise<string | undefined> {
    // The keys of version 1 have no owner, and count for all.
    const unowned = digestOf(identity);
    const owned = digestOf([this.scope.owner, unowned]);
    const query = this.database.selectFrom('keys').select('digest').where('digest', 'in', [owned, unowned]);
    return (await query.executeTakeFirst().catch(stateFailure(this.database))) ? undefined : owned;
  }

  /** It counts only from the next run on, and only after `commit`. With `mayHaveGaps`, the run must be complete too. */
  add(digest: string, mayHaveGaps = false): void {
    this.delivered.set(digest, mayHaveGaps);
  }

  async commit(isComplete: boolean): Promise<void> {
    const { database, scope } = this;
    const rows = [...this.delivered].flatMap(([digest, mayHaveGaps]) => (mayHaveGaps && !isComplete ? [] : { digest }));
    await inTransaction(database, async (transaction) => {
      for (let at = 0; at < rows.length; at += KEYS_PER_STATEMENT) {
        const batch = rows.slice(at, at + KEYS_PER_STATEMENT);
        await transaction.insertInto('keys').orIgnore().values(batch).execute();
      }
      if (isComplete) await transaction.insertInto('complete_runs').orIgnore().values({ run: scope.run }).execute();
      else await transaction.deleteFrom('complete_runs').where('run', '=', scope.run).execute();
    }).catch(stateFailure(database));
  }

  close(): Promise<void> {
    return this.database.destroy().finally(this.unlock);
  }
}
