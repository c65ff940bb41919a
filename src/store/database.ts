import type { Kysely } from 'kysely';
import { WrapsmithError } from '../syntax/problem.js';
import { newerVersion } from '../syntax/version.js';

/** A query builder over `Tables`. Close it with `destroy()`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- kysely's own way to leave the tables open
export type Database<Tables = any> = Kysely<Tables> & {
  readonly dialect: 'sqlite' | 'postgres';
  /** The file or address for messages, without a password. */
  readonly location: string;
};

/** One step from a version of a component's tables to the next. It runs inside a transaction. */
export type Migration = (database: Database) => Promise<unknown>;

const VERSIONS_TABLE = 'wrapsmith_versions';
/** Any number will do, as long as every process takes the same lock. */
const MIGRATION_LOCK = 0x77726170;

export function isPostgresUrl(location: string): boolean {
  return /^postgres(?:ql)?:\/\//i.test(location);
}

export function withoutPassword(location: string): string {
  return location.replace(/^(\w+:\/\/[^:/]*):.*@/s, '$1@').replace(/([?&](?:ssl)?password=)[^&]*/gi, '$1…');
}

/** Opens a PostgreSQL database, or a SQLite file that is made if it is missing. `:memory:` keeps no file. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as for `Database`
export async function openDatabase<Tables = any>(pathOrUrl: string): Promise<Database<Tables>> {
  const location = withoutPassword(pathOrUrl);
  const dialect = isPostgresUrl(pathOrUrl) ? ('postgres' as const) : ('sqlite' as const);
  const { connect } = dialect === 'postgres' ? await import('./postgres.js') : await import('./sqlite.js');
  try {
    return Object.assign(await connect<Tables>(pathOrUrl), { dialect, location });
  } catch (error) {
    throw databaseError(error, location);
  }
}

/** Runs `work` in a transaction. In SQLite it holds the write lock from its start. */
export function inTransaction<Tables, Result>(
  database: Database<Tables>,
  work: (transaction: Database<Tables>) => Promise<Result>,
): Promise<Result> {
  const { dialect, location } = database;
  return database.transaction().execute((transaction) => work(Object.assign(transaction, { dialect, location })));
}

/** Brings a component's tables up to date. Their version is the number of migrations applied, so only add to the end. */
export async function migrate(database: Database, component: string, migrations: readonly Migration[]): Promise<void> {
  const { sql } = await import('kysely');
  if (database.dialect === 'sqlite') {
    // Wrapsmith's own state is written often, and read by other processes meanwhile.
    await sql`pragma journal_mode = wal`.execute(database);
    await sql`pragma synchronous = normal`.execute(database);
  }
  await inTransaction(database, async (transaction) => {
    if (database.dialect === 'postgres')
      await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(transaction);
    await transaction.schema
      .createTable(VERSIONS_TABLE)
      .ifNotExists()
      .addColumn('component', 'text', (column) => column.primaryKey())
      .addColumn('version', 'integer', (column) => column.notNull())
      .execute();
    const stored = transaction.selectFrom(VERSIONS_TABLE).select('version').where('component', '=', component);
    const version = Number((await stored.executeTakeFirst())?.version ?? 0);
    if (version === migrations.length) return;
    if (version > migrations.length) {
      const at = { file: database.location };
      throw new WrapsmithError(newerVersion(`the state of its ${component}`, version, migrations.length, at));
    }
    for (const migration of migrations.slice(version)) await migration(transaction);
    await transaction
      .insertInto(VERSIONS_TABLE)
      .values({ component, version: migrations.length })
      .onConflict((conflict) => conflict.column('component').doUpdateSet({ version: migrations.length }))
      .execute();
  });
}

const KNOWN_FAILURES: readonly (readonly [pattern: RegExp, code: string, remedy: string])[] = [
  [/SQLITE_FULL|SQLITE_IOERR|^53100/, 'disk-full', 'Free some space or write to another disk'],
  [/SQLITE_NOTADB|SQLITE_CORRUPT/, 'not-a-database', 'Name a SQLite file or a new one'],
  [/SQLITE_BUSY|SQLITE_LOCKED/, 'database-busy', 'Close the program that is writing to it, and try again'],
  [/SQLITE_READONLY|SQLITE_CANTOPEN|Unable to open|^42501/, 'no-permission', 'Check the place and its permissions'],
  [/^(?:ECONN|ENOTFOUND|EAI_AGAIN)|timeout/, 'no-connection', 'Check the host and port, and that the server runs'],
  [/not support SSL/, 'no-connection', 'Turn on ssl in the server, or allow a plain connection with sslmode=prefer'],
  [/CERT|UNABLE_TO_VERIFY/, 'no-connection', "Check the host's name, and name its authority with sslrootcert=FILE"],
  [/^28|^3D000|SASL/, 'no-connection', 'Check the user, the password (or PGPASSWORD) and the name of the database'],
];

/** Says what went wrong in a database, in the driver's words, with a remedy where one is known. */
export function databaseError(error: unknown, location: string): WrapsmithError {
  if (error instanceof WrapsmithError) return error;
  const { code: driverCode = '', message = '' } = Object(error) as { code?: string; message?: string };
  const [, code = 'database', remedy] =
    KNOWN_FAILURES.find(([pattern]) => pattern.test(`${driverCode} ${message}`)) ?? [];
  return new WrapsmithError({
    code,
    at: { file: location },
    cause: `the database failed: ${message || driverCode}`,
    remedy,
  });
}
