import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { request } from 'undici';
import { afterAll, beforeAll, describe, onTestFinished, vi } from 'vitest';
import { pipe, withPipe } from '../../src/pipes/once.js';
import { listMessages } from '../../src/pipes/state/outbox.js';
import { serve } from '../../src/server/serve.js';
import { bin, folderWith } from '../support/cli.js';
import { hasPostgres, startPostgres } from '../support/postgres.js';
import { startSite } from '../support/site.js';

export const until = (check, timeout = 60_000) => vi.waitFor(check, { timeout, interval: 50 });

/** A webhook's other end. `attempts` has every request, and `received` those that it accepted. */
export async function startReceiver() {
  const receiver = { status: 200, attempts: [], received: [] };
  const site = await startSite(async ({ headers, url, method, body }) => {
    if (!body) return false; // Its sender was killed.
    const attempt = { headers, url, method, body, json: headers['content-type'].includes('json') && JSON.parse(body) };
    const { status } = receiver;
    receiver.attempts.push(attempt);
    if (status === 200) receiver.received.push(attempt);
    await receiver.beforeAnswer?.(attempt);
    return { status };
  });
  return Object.assign(receiver, { url: site.origin, port: site.port });
}

export async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    ...options,
    async onData(stream, { envelope, user }, done) {
      const [head, ...rest] = (await text(stream)).split('\r\n\r\n');
      const quoted = rest.join('\n\n').replaceAll('=\r\n', '').replaceAll('\r\n', '\n');
      const isQuoted = head.includes('quoted-printable');
      const body = isQuoted ? decodeURIComponent(quoted.replaceAll('%', '%25').replaceAll('=', '%')) : quoted;
      const to = envelope.rcptTo.map(({ address }) => address);
      mails.push({
        from: envelope.mailFrom.address,
        to,
        user,
        head,
        subject: /^Subject: (.*)/m.exec(head)[1],
        body: body.trim(),
      });
      done();
    },
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { url: `smtp://127.0.0.1:${server.server.address().port}`, mails };
}

export function setEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

export const SHOP_WRAPPER = `@field name one
@field price number one
@field note one
@key name
item(S,X) <- document(_,S), subelem(S,css("li.item"),X).
name(S,X) <- item(_,S), subelem(S,css(".name"),X).
price(S,X) <- item(_,S), subelem(S,css(".price"),X).
note(S,X) <- item(_,S), subelem(S,css(".note"),X).
next(S,X) <- document(_,S), subelem(S,css("a[rel=next]"),X).
document(S,X) <- next(_,S), getDocument(S,X).
`;

/** `items` are `[name, price, note]`. */
export function shopPage(items, next) {
  const rows = items.map(
    ([name, price, note = 'new']) =>
      `<li class=item><b class=name>${name}</b> <i class=price>${price}</i> <span class=note>${note}</span>`,
  );
  return `<html lang=en><ul>${rows.join('')}</ul>${next ? `<a rel=next href="${next}">Next</a>` : ''}`;
}

/** A pipe in a folder of its own. `run` runs it once, and gives the result with the failures that it reported. */
export function pipeWith(definition, files = {}, settings = {}) {
  const folder = folderWith({ 'test.pipe.yaml': JSON.stringify(definition), 'shop.elog': SHOP_WRAPPER, ...files });
  const file = join(folder, 'test.pipe.yaml');
  return { folder, file, run: (options) => runOnce(file, { ...settings, ...options }) };
}

/** A pipe over a file of records, with its baseline taken. */
export async function delivering(deliver, more = {}, files = {}) {
  const made = pipeWith(
    { title: 'Shop', sources: { shop: { file: 'shop.json', key: 'name' } }, deliver, ...more },
    files,
  );
  const set = (records, options) => {
    writeFileSync(join(made.folder, 'shop.json'), JSON.stringify(records));
    return made.run(options);
  };
  const first = await set([{ name: 'Lamp', price: 10 }]);
  const outbox = () => withPipe(made.file, {}, ({ name }, { state }) => listMessages(state, { pipe: name }, 99));
  const setPrice = (price, options) => set([{ name: 'Lamp', price }], options);
  return { ...made, first, set, setPrice, outbox, read: (file) => readFileSync(join(made.folder, file), 'utf8') };
}

export async function runOnce(file, options) {
  const [warnings, failures] = [[], []];
  const reporter = { warn: (problem) => warnings.push(problem), fail: (problem) => failures.push(problem) };
  return { ...(await pipe(file, { ...options, reporter })), warnings, failures };
}

/** Defines the same tests for both databases. `newDatabase()` gives the value for `database`. */
export function onBothDatabases(define) {
  describe('on SQLite', () => define(async () => join(folderWith(), 'state.db')));
  describe.skipIf(!hasPostgres)('on PostgreSQL', () => {
    const postgres = withPostgres();
    define(() => postgres().newDatabase());
  });
}

export function withPostgres() {
  let postgres;
  beforeAll(async () => (postgres = await startPostgres()));
  afterAll(() => postgres.stop());
  return () => postgres;
}

/** Starts the built command line, which is killed when the test ends. `output` has what it has printed. */
export function startCommand(words, options) {
  const child = spawn(process.execPath, [bin, ...words], { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const exited = once(child, 'exit');
  const command = { output: '', stop: async (signal) => (child.kill(signal), (await exited)[0]) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (piece) => (command.output += piece));
  onTestFinished(() => command.stop('SIGKILL'));
  return command;
}

/** A server in this process, on a free port. `ask` gives `{ status, headers, text, json }`. */
export async function startServer(files, options = {}) {
  const folder = folderWith({ 'shop.elog': SHOP_WRAPPER, ...files });
  const server = await serve(folder, { port: 0, logLevel: 'silent', ...options });
  onTestFinished(() => server.close());
  const ask = async (path, { json, headers, ...more } = {}) => {
    const sending = json && { method: 'POST', body: JSON.stringify(json) };
    const all = {
      authorization: `Bearer ${server.token}`,
      ...(json && { 'content-type': 'application/json' }),
      ...headers,
    };
    const answer = await request(server.url + path, { ...sending, ...more, headers: all });
    const body = await answer.body.text();
    const isJson = answer.headers['content-type']?.includes('json');
    return { status: answer.statusCode, headers: answer.headers, text: body, json: isJson && JSON.parse(body) };
  };
  const get = async (path) => (await ask(path)).json;
  const run = async (name, json = {}) => (await ask(`/api/pipes/${name}/run`, { json })).json;
  return { ...server, folder, ask, get, run };
}

/** A list of `count` links, and a wrapper that reads a price behind each. */
export const listPage = (count) =>
  Array.from({ length: count }, (_, n) => `<p><a href="/item?n=${n}">Item ${n}</a>`).join('');
export const CRAWL_WRAPPER = `@field name one
@field price number one
@key name
@hide link, details
item(S,X) <- document(_,S), subelem(S,css("p"),X).
name(S,X) <- item(_,S), subelem(S,.a,X).
link(S,X) <- item(_,S), subelem(S,.a,X).
details(S,X) <- link(_,S), getDocument(S,X).
price(S,X) <- details(_,S), subelem(S,css("b"),X).
`;
