import { execFileSync } from 'node:child_process';
import { chownSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { openDatabase } from '../../src/store/database.js';
import { hasPostgres, queryPostgres, startPostgres } from '../support/postgres.js';

/** Gives `tls`, `plain`, or the error's message. */
async function connection(url) {
  try {
    const database = await openDatabase(url);
    const query = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
    const { rows } = await query.execute(database).finally(() => database.destroy());
    return rows[0].ssl ? 'tls' : 'plain';
  } catch (error) {
    return error.message;
  }
}

describe.skipIf(!hasPostgres)('PostgreSQL', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server?.stop());
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ['', 'plain'],
    ['sslmode=prefer', 'plain'],
    ['sslmode=require', 'does not support SSL'],
    ['sslmode=requier', 'must be disable, allow'],
  ])('without TLS, "%s" gives %s', async (query, result) => {
    expect(await connection(`${server.url}?${query}`)).toContain(result);
  });

  describe('with a certificate for localhost', () => {
    let folder;
    beforeAll(async () => {
      [{ data_directory: folder }] = await queryPostgres(server.url, 'show data_directory');
      const { uid, gid } = statSync(folder);
      for (const name of ['server', 'other']) {
        const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout ${name}.key -out ${name}.crt`;
        execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
        chownSync(join(folder, `${name}.key`), uid, gid);
      }
      await queryPostgres(server.url, 'alter system set ssl = on');
      for (const user of ['only_tls', 'only_plain']) await queryPostgres(server.url, `create user ${user}`);
      const rules = join(folder, 'pg_hba.conf');
      const refusals = 'hostnossl all only_tls all reject\nhostssl all only_plain all reject\n';
      writeFileSync(rules, refusals + readFileSync(rules, 'utf8'));
      await server.restart();
    });

    test.each([
      ['', 'tls'],
      ['sslmode=disable', 'plain'],
      ['sslmode=allow', 'plain'],
      ['sslmode=allow&user=only_tls', 'tls'],
      ['sslmode=prefer', 'tls'],
      ['sslmode=prefer&user=only_plain', 'plain'],
      ['sslmode=require', 'tls'],
      ['sslmode=require&user=only_plain', 'rejects connection'],
      ['sslmode=require&sslrootcert=DATA/other.crt', 'self-signed'],
      ['sslmode=verify-ca', 'needs the certificate of the authority'],
      ['sslmode=verify-ca&sslrootcert=DATA/server.crt', 'tls'],
      ['sslmode=verify-full', 'self-signed'],
      ['sslmode=verify-full&sslrootcert=DATA/server.crt', 'does not match'],
      ['sslmode=verify-full&sslrootcert=DATA/server.crt&host=localhost', 'tls'],
      ['sslrootcert=system', 'self-signed'],
      ['ssl=true', 'self-signed'],
    ])('"%s" gives %s', async (query, result) => {
      vi.stubEnv('HOME', folder);
      expect(await connection(`${server.url}?${query.replace('DATA', folder)}`)).toContain(result);
    });

    test('PGSSLMODE counts where the address is silent', async () => {
      vi.stubEnv('PGSSLMODE', 'disable');
      expect([await connection(server.url), await connection(`${server.url}?sslmode=require`)]).toEqual([
        'plain',
        'tls',
      ]);
    });
  });
});
