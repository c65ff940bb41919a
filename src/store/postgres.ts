import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';

const CONNECT_MILLISECONDS = 15_000;
/** The driver gives these other meanings than psql does, so it never sees them. */
const TLS_PARAMETER = /^(?:ssl|sslmode|sslrootcert|sslcert|sslkey|sslpassword|uselibpqcompat)=/;
/** What the driver's own spellings have always meant. */
const DRIVER_MODES: Readonly<Record<string, string>> = {
  true: 'verify-full',
  1: 'verify-full',
  0: 'disable',
  false: 'disable',
  'no-verify': 'require',
};
const NO_TLS_OFFERED = 'The server does not support SSL connections';
/** The server's rules forbid this kind of connection, or no version of TLS suits both sides. */
const WRONG_KIND = /^(?:28000|EPROTO|ERR_SSL_)/;

type Tls = false | ConnectionOptions;

export async function connect<Tables>(url: string): Promise<Kysely<Tables>> {
  return new Kysely({ dialect: new PostgresDialect({ pool: await openPool(url) }) });
}

/** Connects as psql would. The pool's `options` say how, for other users of the same driver. */
export async function openPool(url: string): Promise<pg.Pool> {
  // Counts and times in milliseconds come back as numbers, as they do from SQLite.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text));
  const [, address, query = ''] = /^([^?]*)(?:\?(.*))?$/s.exec(url)!;
  const others = query.split('&').filter((parameter) => parameter && !TLS_PARAMETER.test(parameter));
  const connectionString = others.length > 0 ? `${address}?${others.join('&')}` : address;
  const isSocket = new pg.Client({ connectionString, ssl: true }).host.startsWith('/');

  let failure: Error | undefined;
  for (const ssl of isSocket ? [false] : attemptsFor(new URLSearchParams(query))) {
    const pool = new pg.Pool({ connectionString, ssl, connectionTimeoutMillis: CONNECT_MILLISECONDS, types });
    // A lost connection fails the query that needs it. Unheard, its event would end the process.
    pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    try {
      (await pool.connect()).release();
      return pool;
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      if (!WRONG_KIND.test(code) && message !== NO_TLS_OFFERED) throw error;
      if (!failure || message !== NO_TLS_OFFERED) failure = error as Error;
    }
  }
  throw failure!;
}

/** The ways to connect, in the order to try them, as libpq's manual has them under "SSL Support". */
function attemptsFor(parameters: URLSearchParams): Tls[] {
  const setting = (name: string): string | undefined => parameters.get(name) || process.env[`PG${name.toUpperCase()}`];
  const fileOf = (name: string, usual: string): Buffer | undefined => {
    const path = setting(name) || [join(homedir(), '.postgresql', usual)].find(existsSync);
    return path === undefined ? undefined : readFileSync(path);
  };
  const trustsSystem = setting('sslrootcert') === 'system';
  const asked = parameters.get('sslmode') || parameters.get('ssl') || process.env.PGSSLMODE;
  const mode = asked ? (DRIVER_MODES[asked] ?? asked) : trustsSystem ? 'verify-full' : 'prefer';
  if (mode === 'disable') return [false];

  const cert = fileOf('sslcert', 'postgresql.crt');
  const client = cert && { cert, key: fileOf('sslkey', 'postgresql.key'), passphrase: setting('sslpassword') };
  const unverified = { ...client, rejectUnauthorized: false };
  const ca = trustsSystem ? undefined : fileOf('sslrootcert', 'root.crt');
  if (mode === 'verify-full') return [{ ...client, ca, rejectUnauthorized: true }];
  if (trustsSystem) throw new Error('sslrootcert=system needs sslmode=verify-full');
  if (mode === 'prefer') return [unverified, false];
  if (mode === 'allow') return [false, unverified];
  if (mode !== 'require' && mode !== 'verify-ca') {
    throw new Error(`sslmode is "${mode}", and must be disable, allow, prefer, require, verify-ca or verify-full`);
  }
  if (ca) return [{ ...client, ca, rejectUnauthorized: true, checkServerIdentity: () => undefined }];
  if (mode === 'require') return [unverified];
  throw new Error('sslmode=verify-ca needs the certificate of the authority, as sslrootcert=FILE');
}
