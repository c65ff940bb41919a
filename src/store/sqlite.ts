import { mkdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import Sqlite from 'libsql';

const BUSY_MILLISECONDS = 30_000;
const MOST_CACHED_STATEMENTS = 200;

export async function connect<Tables>(path: string): Promise<Kysely<Tables>> {
  // An absolute path keeps libsql from taking the name for the address of a server.
  const file = path === ':memory:' ? path : resolve(path);
  await mkdir(dirname(file), { recursive: true });
  const connection = new Sqlite(file);
  try {
    // The last statement reads the file's header, so that a file of another kind is refused now.
    connection.exec(`pragma busy_timeout = ${BUSY_MILLISECONDS}; pragma foreign_keys = on; pragma schema_version`);
  } catch (error) {
    connection.close();
    throw error;
  }

  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string): SqliteStatement => {
    let statement = statements.get(text);
    if (statement) return statement;
    if (statements.size === MOST_CACHED_STATEMENTS) statements.clear();
    statement = statementFor(connection, text);
    if (/^(?:select|insert|update|delete)\b/.test(text)) statements.set(text, statement);
    return statement;
  };
  return new Kysely({ dialect: new SqliteDialect({ database: { prepare, close: () => connection.close() } }) });
}

function statementFor(connection: Sqlite.Database, text: string): SqliteStatement {
  // A plain `begin` takes the write lock late, and then fails at once where it could have waited for it.
  if (text === 'begin') return statementFor(connection, 'begin immediate');
  // After a full disk SQLite has rolled back by itself, and a second try would hide the first error.
  if (text === 'rollback' && !connection.inTransaction) return statementFor(connection, 'select 1');
  const statement = connection.prepare(text);
  const bindable = (values: readonly unknown[]): unknown[] =>
    values.map((value) => (typeof value === 'boolean' ? Number(value) : (value ?? null)));
  return {
    reader: statement.columns().length > 0,
    all: (values) => statement.all(bindable(values)),
    run: (values) => statement.run(bindable(values)),
    iterate: (values) => statement.iterate(bindable(values)),
  };
}
