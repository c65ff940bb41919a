// Every address here is one of the test's own servers, and every file lies in one of its own folders.
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { serve } from '../../src/server/serve.js';
import { setEnvironment, SHOP_WRAPPER, shopPage, startMailServer } from '../pipes/support.js';
import { startReceiver, startServer, until } from '../pipes/support.js';
import { folderWith } from '../support/cli.js';
import { redirect, startSite } from '../support/site.js';

const TOKEN = 'a-token-of-some-length';
const PAGE = shopPage([['Private', 1]]);

/** Saves a pipe through the API, runs it, and gives the problem of its last node. */
async function problemOf({ ask, run }, definition) {
  const saved = await ask('/api/pipes/trial', { method: 'PUT', json: { text: JSON.stringify(definition) } });
  expect(saved.status, saved.text).toBe(200);
  return (await run('trial')).nodes.at(-1).problem;
}

/** The errors of deliveries, once each has given up. */
async function deliveryErrors(server, deliveries) {
  const deliver = Object.fromEntries(deliveries.map((each, index) => [`d${index}`, { ...each, retries: 0 }]));
  await problemOf(server, { sources: { good: { file: 'good.csv' } }, deliver });
  // A failing source makes the deliveries that send messages speak.
  await problemOf(server, { sources: { good: { file: 'gone.csv' } }, deliver });
  const failed = () => server.get('/api/deliveries?state=failed');
  await until(async () => expect(await failed()).toHaveLength(deliveries.length));
  return (await failed()).map(({ error }) => error);
}

describe('who may ask', () => {
  test('not a name or a page of another site', async () => {
    const { ask, url } = await startServer({});
    const cases = [
      [{}, 200],
      [{ host: 'localhost' }, 200],
      [{ origin: url }, 200],
      [{ host: 'other.example' }, 403],
      [{ origin: 'https://other.example' }, 403],
      [{ origin: 'null' }, 403],
      [{ origin: 'http://127.0.0.1' }, 403],
      [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' }, 403],
      [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, 403],
    ];
    for (const [headers, status] of cases) {
      expect([headers, (await ask('/api/pipes', { headers })).status]).toEqual([headers, status]);
    }
  });

  test('a short token is refused', () => expect(serve(folderWith(), { token: 'short' })).rejects.toThrow('shorter'));

  test('with none set, one is made and kept, and its link lets a browser in', async () => {
    const { ask, folder, link, url, token, close } = await startServer({});
    const without = (path, headers) => ask(path, { headers: { authorization: '', ...headers } });
    for (const path of ['/', '/?token=wrong', '/api/pipes', `/api/pipes?token=${token}`, '/api/workbench/pairing'])
      expect([path, (await without(path)).status]).toEqual([path, 401]);
    const { status, headers } = await without(link.slice(url.length));
    expect([status, headers.location]).toEqual([302, './']);
    const [cookie] = headers['set-cookie'].split(';');
    expect((await without('/api/pipes', { cookie: `other=1; ${cookie}` })).status).toBe(200);
    expect((await without('/api/pipes', { cookie: `${cookie}x` })).status).toBe(401);
    expect((await without('/api/pipes', { cookie, origin: 'http://127.0.0.1:1' })).status).toBe(403);

    const file = join(folder, '.wrapsmith/token');
    expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual([`${token}\n`, 0o600]);
    await close();
    const again = await serve(folder, { port: 0, logLevel: 'silent' });
    await again.close();
    expect(again.token).toBe(token);
  });

  test('the address of a published file opens that file alone', async () => {
    const deliver = { one: { file: 'one.csv' }, two: { file: 'two.csv' }, hook: { webhook: '${PIPE_HOOK}' } };
    const pipe = JSON.stringify({ sources: { a: { file: 'a.csv' } }, deliver });
    const { ask, get, run } = await startServer({ 'a.csv': 'name\nLamp', 'p.yaml': pipe });
    await run('p');
    const { one, ...others } = await get('/api/pipes/p/published');
    expect(Object.keys(others)).toEqual(['two']);
    const without = (path) => ask(path, { headers: { authorization: '' } });
    await until(async () => expect((await without(one)).text).toContain('Lamp'));
    for (const path of [one.replace('/one', '/two'), `${one}x`, one.split('?')[0], one.replace(/.*\?/, '/api/pipes?')])
      expect([path, (await without(path)).status]).toEqual([path, 401]);
  });

  test('with a token, only those who have it', async () => {
    const { ask } = await startServer({}, { token: TOKEN, allowHost: ['pipes.example'] });
    const statusWith = async (authorization, path = '/metrics') =>
      (await ask(path, { headers: { host: 'pipes.example', authorization } })).status;
    expect(await statusWith('')).toBe(401);
    expect(await statusWith(`Bearer ${TOKEN}x`)).toBe(401);
    expect(await statusWith(`Bearer ${TOKEN}`)).toBe(200);
    expect(await statusWith(`Basic ${btoa(`anyone:${TOKEN}`)}`)).toBe(200);
    expect(await statusWith('', '/health')).toBe(200);
  });
});

describe('files', () => {
  async function besideOtherFolder() {
    const outside = folderWith({ 'a.html': PAGE, 'a.csv': 'a\n1', 'a.elog': SHOP_WRAPPER, 'a.dl': 'a(X) :- a(X).' });
    const lists = { 'list.txt': join(outside, 'a.html') };
    const server = await startServer({ 'good.csv': 'a\n1', '.hidden.html': PAGE, ...lists });
    symlinkSync(outside, join(server.folder, 'link'));
    return { server, outside, up: relative(server.folder, outside) };
  }

  test('outside the folder, or hidden in it, are not read', async () => {
    const { server, outside, up } = await besideOtherFolder();
    const pages = [`${outside}/a.html`, `${up}/a.html`, 'link/a.html', 'link/*.html', '.hidden.html', '@list.txt'];
    const sources = [
      ...pages.map((page) => ({ wrapper: 'shop.elog', pages: page })),
      { wrapper: `${up}/a.elog` },
      { file: 'link/a.csv' },
      { file: '.wrapsmith/state.db' },
      { tables: `${up}/a.html` },
      { text: 'good.csv', session: `${up}/a.csv` },
      { harvest: 'good.csv', schema: `${up}/a.csv` },
    ];
    for (const source of sources) {
      expect([source, (await problemOf(server, { sources: { source } }))?.code]).toEqual([source, 'forbidden-file']);
    }
    const stages = { query: { from: 'a', datalog: `${up}/a.dl` } };
    expect((await problemOf(server, { sources: { a: { file: 'good.csv' } }, stages })).code).toBe('forbidden-file');
    for (const page of [...pages, pathToFileURL(`${outside}/a.html`).href, '-']) {
      const { status, text } = await server.ask(`/api/wrappers/shop/json?_page=${encodeURIComponent(page)}`);
      expect([page, status >= 400, text.includes('Private')]).toEqual([page, true, false]);
    }
  });

  test('that hold a login are logged in with, and never shown', async () => {
    const site = await startSite(({ headers }) => (headers.cookie ? PAGE : { status: 403 }));
    const cookies = [{ name: 'user', value: 'hunter2', domain: '127.0.0.1', path: '/' }];
    const logins = {
      'me.json': JSON.stringify({ version: 1, cookies, origins: [] }),
      'cookies.tsv': '127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\thunter2\n',
    };
    const bakery = { 'bakery.json': '{"cookies": [{"name": "Oat", "price": 2}]}' };
    const server = await startServer({ ...logins, ...bakery }, { allowPrivate: ['127.0.0.1'] });
    for (const file of Object.keys(logins)) {
      for (const source of [{ file }, { text: file }])
        expect((await problemOf(server, { sources: { source } })).cause).toContain('holds a login');
      expect((await server.ask(`/api/read?page=${file}`)).status).toBe(403);
      expect((await server.ask('/api/workbench/pages', { json: { address: file } })).status).toBe(403);
    }
    expect((await server.get('/api/workbench/folder')).tables).toEqual(['bakery.json']);
    const shop = { wrapper: 'shop.elog', pages: site.url(), session: 'me.json' };
    expect(await problemOf(server, { sources: { shop } })).toBeUndefined();
  });

  test('outside the folder, or hidden in it, are not written', async () => {
    const { server, outside, up } = await besideOtherFolder();
    const before = readdirSync(outside);
    const errors = await deliveryErrors(server, [
      { file: `${up}/b.csv` },
      { html: 'link/new/b.html' },
      { database: `${outside}/b.db`, table: 't' },
      { database: '.wrapsmith/state.db', table: 'pipe_runs' },
    ]);
    for (const error of errors) expect(error).toContain('hidden or outside');
    const json = { text: 'sources: { a: { file: good.csv } }' };
    expect((await server.ask(`/api/pipes/${encodeURIComponent(`${up}/b`)}`, { method: 'PUT', json })).status).toBe(400);
    expect(readdirSync(outside)).toEqual(before);
  });
});

describe('private addresses', () => {
  test('are neither read nor sent to', async () => {
    const [site, receiver, smtp] = [await startSite({ '/': PAGE }), await startReceiver(), await startMailServer()];
    const server = await startServer({ 'good.csv': 'a\n1' });
    const refusal = { code: 'private-address', remedy: expect.stringContaining('--allow-private') };
    const { status, json } = await server.ask(`/api/wrappers/shop/json?_page=${site.url()}`);
    expect([status, json.problem]).toMatchObject([403, refusal]);
    const errors = await deliveryErrors(server, [{ webhook: receiver.url }, { mail: 'a@example.org', smtp: smtp.url }]);
    for (const error of errors) expect(error).toContain('private address');
    expect(await problemOf(server, { sources: { a: { text: site.url() } } })).toMatchObject(refusal);
    expect([site.requests, receiver.attempts, smtp.mails]).toEqual([[], [], []]);
  });

  test('are allowed one by one, and a redirect does not lead on to another', async () => {
    const other = await startSite({ '/': PAGE });
    const allowed = await startSite({ '/': PAGE, '/on': redirect(other.url()) });
    const { ask } = await startServer({}, { allowPrivate: [`127.0.0.1:${allowed.port}`] });
    expect((await ask(`/api/wrappers/shop/json?_page=${allowed.url()}`)).status).toBe(200);
    expect((await ask(`/api/wrappers/shop/json?_page=${allowed.url('/on')}`)).status).toBe(403);
    expect(other.requests).toEqual([]);
  });
});

test('a pipe gets only the granted variables, and no browser', async () => {
  const site = await startSite({ '/': PAGE });
  setEnvironment({ GRANTED_KEY: 'granted', OTHER_KEY: 'other' });
  const server = await startServer({}, { allowPrivate: ['127.0.0.1'], allowEnv: ['GRANTED_KEY'] });
  const reading = (settings) => problemOf(server, { sources: { a: { text: site.url(), ...settings } } });
  expect((await reading({ headers: { 'X-Key': '${OTHER_KEY}' } })).remedy).toContain('--allow-env');
  expect((await reading({ browser: true })).remedy).toContain('--allow-browser');
  expect(await reading({ headers: { 'X-Key': '${GRANTED_KEY}' } })).toBeUndefined();
  expect(site.requests.map(({ headers }) => headers['x-key'])).toEqual(['granted']);
});
