// The commands in deploy/ are run as written, but for their ports and paths. No container or service is started.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startCommand, startReceiver, until, withPostgres } from '../pipes/support.js';
import { bin, folderWith, root } from '../support/cli.js';
import { hasPostgres } from '../support/postgres.js';

const run = promisify(execFile);
const deploy = join(root, 'deploy');
const read = (file) => readFileSync(join(deploy, file), 'utf8');
const instruction = (name) => JSON.parse(new RegExp(`^${name} (\\[.*)`, 'm').exec(read('Dockerfile'))[1]);
const filesFor = (price, more) => ({
  'shop.pipe.yaml': JSON.stringify({ every: '1h', sources: { shop: { file: 'shop.csv', key: 'name' } }, ...more }),
  'shop.csv': `name,price\nLamp,${price}\n`,
});

/** Starts a server, and waits until its pipe has run. Gives its port. */
async function served(words, options) {
  const server = startCommand([...words, '--port', '0'], options);
  const link = new URL(await until(() => /^http.*token=\w+$/m.exec(server.output)[0]));
  expect(link.hostname).toBe('127.0.0.1');
  const headers = { authorization: `Bearer ${link.searchParams.get('token')}` };
  const runs = async () => (await fetch(new URL('/api/pipes/shop/runs', link), { headers })).json();
  await until(async () => expect(await runs()).toMatchObject([{ ok: true }]));
  return { ...server, port: link.port };
}

describe.skipIf(!hasPostgres)('with PostgreSQL', () => {
  const postgres = withPostgres();

  test("the image's server and the compose file's worker run a pipe, and the health check passes", async () => {
    const { worker } = parse(read('compose.yaml'), { merge: true }).services;
    expect([instruction('ENTRYPOINT'), Object.keys(worker.environment)[0]]).toEqual([
      ['wrapsmith'],
      'WRAPSMITH_DATABASE',
    ]);
    const env = { ...process.env, WRAPSMITH_DATABASE: await postgres().newDatabase() };
    const options = { cwd: folderWith(filesFor(1)), env };
    const helper = startCommand(worker.command, options);
    const server = await served(instruction('CMD'), options);
    await until(() => expect(helper.output).toContain('"working"'));
    const [program, ...words] = instruction('HEALTHCHECK CMD').map((word) => word.replace('4780', server.port));
    await run(program, words);
    expect([await server.stop('SIGTERM'), await helper.stop('SIGTERM')]).toEqual([0, 0]);
    await expect(run(program, words)).rejects.toThrow();
  });
});

test("the unit's command runs a pipe, and stops cleanly", async () => {
  const folder = folderWith(filesFor(1));
  const words = /^ExecStart=.*? wrapsmith (.*)/m.exec(read('wrapsmith.service'))[1].split(' ');
  const server = await served(words.map((word) => word.replace('/var/lib/wrapsmith', folder)));
  expect(await server.stop('SIGTERM')).toBe(0);
});

test("the workflow's cache carries the baseline and a waiting alert from one checkout to the next", async () => {
  const [restore, { run: script }, save] = parse(read('github-actions.yaml')).jobs.pipes.steps.slice(-3);
  const [receiver, cache] = [await startReceiver(), folderWith()];
  const job = async (price) => {
    const cwd = folderWith(filesFor(price, { deliver: { hook: { webhook: '${PIPE_HOOK}' } } }));
    mkdirSync(join(cwd, 'node_modules/.bin'), { recursive: true });
    symlinkSync(bin, join(cwd, 'node_modules/.bin/wrapsmith'));
    cpSync(cache, join(cwd, restore.with.path), { recursive: true });
    const env = { ...process.env, PIPE_HOOK: receiver.url };
    const { code = 0 } = await run('bash', ['-e', '-c', script], { cwd, env }).catch((error) => error);
    cpSync(join(cwd, save.with.path), cache, { recursive: true });
    return code;
  };
  receiver.status = 503;
  expect([await job(10), await job(9)]).toEqual([0, 1]);
  receiver.status = 200;
  expect(await job(9)).toBe(0);
  expect(receiver.received.map(({ json }) => json.text)).toEqual(['~ Lamp: price 10 → 9']);
});

test.for([
  ['docker-compose', '--file', 'compose.yaml', 'config', '--quiet'],
  ['actionlint', 'github-actions.yaml'],
  ['systemd-analyze', 'verify', './wrapsmith.service'],
])('%s finds no fault', ([tool, ...words], { skip }) => {
  const env = { ...process.env, PIPES: '/pipes', POSTGRES_PASSWORD: 'x' };
  const { error, status, stdout, stderr } = spawnSync(tool, words, { cwd: deploy, env, encoding: 'utf8' });
  skip(error?.code === 'ENOENT', `${tool} is not installed`);
  expect(status, stdout + stderr).toBe(0);
  expect(stderr).not.toContain('wrapsmith.service');
});
