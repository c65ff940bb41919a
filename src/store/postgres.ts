import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';

const CONNECT_MILLISECONDS = 15_000;

export async function connect<Tables>(url: string): Promise<Kysely<Tables>> {
  // Counts and times in milliseconds come back as numbers, as they do from SQLite.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text));
  const pool = new pg.Pool({ connectionString: url, connectionTimeoutMillis: CONNECT_MILLISECONDS, types });
  // A lost connection fails the query that needs it. Unheard, its event would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  (await pool.connect()).release();
  return new Kysely({ dialect: new PostgresDialect({ pool }) });
}
