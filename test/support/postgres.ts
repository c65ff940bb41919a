import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';

const DEBIAN_FOLDER = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
const NOBODY = 65534;

const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => b - a) : [];
const programs = [
  ...process.env.PATH.split(delimiter),
  ...versions.map((name) => join(DEBIAN_FOLDER, name, 'bin')),
].find((folder) => existsSync(join(folder, 'initdb')));

/** For `describe.skipIf(!hasPostgres)`. Under CI it is always true, so that a missing server fails the run. */
export const hasPostgres = programs !== undefined || Boolean(process.env.CI);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Resolves once the server is ready, to a function that stops it. */
async function launch(settings, options) {
  const server = spawn(join(programs, 'postgres'), settings, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(server, 'exit');
  const kill = () => server.kill('SIGQUIT');
  process.on('exit', kill);
  await new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (text) => (log += text).includes('ready to accept connections') && resolve());
    exited.then(() => reject(new Error(`PostgreSQL did not start: ${log}`)));
  });
  server.stderr.removeAllListeners('data').resume();
  return async () => {
    process.off('exit', kill);
    kill();
    await exited;
  };
}

/** Starts a server of its own. `newDatabase()` gives the address of an empty database, and `stop()` removes all. */
export async function startPostgres() {
  if (!programs) throw new Error('PostgreSQL is not installed: initdb is not on the PATH');
  const folder = mkdtempSync(join(tmpdir(), 'wrapsmith-postgres-'));
  const options = { cwd: folder, ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (options.uid) chownSync(folder, NOBODY, NOBODY);
  const setup = ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(join(programs, 'initdb'), setup, options);

  const port = await freePort();
  const settings = ['-D', 'data', '-F', '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  let halt = await launch(settings, options);

  const addressOf = (name) => `postgres://postgres@127.0.0.1:${port}/${name}`;
  let databases = 0;
  return {
    url: addressOf('postgres'),
    async newDatabase() {
      const name = `test_${++databases}`;
      await queryPostgres(addressOf('postgres'), `create database ${name}`);
      return addressOf(name);
    },
    /** Stops the server as a crash would, waits for `whileDown`, and starts it on the same port. */
    async restart(whileDown = () => {}) {
      await halt();
      await whileDown();
      halt = await launch(settings, options);
    },
    async stop() {
      await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** The rows of one statement. */
export async function queryPostgres(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}
