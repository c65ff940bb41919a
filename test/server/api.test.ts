import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { serve } from '../../src/server/serve.js';
import * as shapes from '../../src/server/shapes.js';
import { onBothDatabases, setEnvironment, SHOP_WRAPPER, shopPage, startCommand } from '../pipes/support.js';
import { startReceiver, startServer, until } from '../pipes/support.js';
import { folderWith, jsonLines } from '../support/cli.js';
import { startSite } from '../support/site.js';

const allowPrivate = ['127.0.0.1'];
const lamp = (price) => shopPage([['Lamp', price]]);
const pipeText = (url, more) => JSON.stringify({ sources: { shop: { wrapper: 'shop.elog', pages: url } }, ...more });

onBothDatabases((newDatabase) => {
  test('a scheduled pipe alerts, and the API shows its records, history and deliveries', async () => {
    const routes = { '/': lamp(10) };
    const [site, receiver] = [await startSite(routes), await startReceiver()];
    const deliver = { hook: { webhook: receiver.url, retries: 0 }, page: { html: 'out/lamp.html' } };
    const files = { 'lamp.pipe.yaml': pipeText(site.url(), { every: '1s', deliver }) };
    const { ask, get } = await startServer(files, { allowPrivate, database: await newDatabase() });
    await until(async () => expect((await get('/api/pipes/lamp/records/shop')).records).toMatchObject([{ price: 10 }]));

    receiver.status = 500;
    routes['/'] = lamp(9);
    await until(async () => expect(await get('/api/deliveries?state=failed')).toHaveLength(1));
    const [{ id }] = await get('/api/deliveries?state=failed');
    expect((await ask('/metrics')).text).toContain('\nwrapsmith_deliveries{pipe="lamp",state="failed"} 1\n');
    receiver.status = 200;
    expect((await ask(`/api/deliveries/${id}/retry`, { method: 'POST' })).status).toBe(204);
    await until(() => expect(receiver.received).toMatchObject([{ headers: { 'idempotency-key': id } }]));

    expect(await get('/api/pipes/lamp/changes')).toMatchObject([{ old: { price: 10 }, record: { price: 9 } }]);
    expect(await get('/api/pipes/lamp/history?key=Lamp')).toMatchObject([{ kind: 'changed' }, { kind: 'seen' }]);
    await until(async () => expect((await ask('/published/lamp/page')).text).toContain('<td>9</td>'));
    expect(await get('/health')).toEqual({ status: 'ok' });
    const described = {
      '/api/pipes': shapes.pipe,
      '/api/pipes/lamp/runs': shapes.run,
      '/api/pipes/lamp/history': shapes.historyEntry,
      '/api/deliveries': shapes.queuedMessage,
    };
    for (const [path, shape] of Object.entries(described)) {
      expect(
        shape
          .array()
          .min(1)
          .safeParse(await get(path)).error,
        path,
      ).toBeUndefined();
    }
  });

  test('a slow source does not hold up the schedule of another in its pipe', async () => {
    const site = await startSite({ '/quick': lamp(1), '/slow': ({ count }) => (count === 1 ? lamp(1) : false) });
    const source = (path, every) => ({ wrapper: 'shop.elog', pages: site.url(path), every });
    const sources = { quick: source('/quick', '1s'), slow: source('/slow', '1s') };
    // Sources that are due together are read together, so the quick one joins once the slow one hangs.
    const files = { 'a.pipe.yaml': JSON.stringify({ sources: { slow: sources.slow } }) };
    const { folder, get } = await startServer(files, { allowPrivate, database: await newDatabase() });
    await until(() => expect(site.requests).toHaveLength(2));
    writeFileSync(join(folder, 'a.pipe.yaml'), JSON.stringify({ sources }));
    await until(async () => expect((await get('/api/pipes/a/runs')).length).toBeGreaterThan(2), 30_000);
    expect(site.requests.filter(({ path }) => path === '/slow')).toHaveLength(2);
  });
});

describe('pipes', () => {
  test('without a schedule run when a request asks', async () => {
    const site = await startSite({ '/': ({ count }) => lamp(count) });
    const { run } = await startServer({ 'lamp.yaml': pipeText(site.url()) }, { allowPrivate });
    expect(await run('lamp')).toMatchObject({ trigger: 'request', nodes: [{ outcome: 'baseline' }] });
    expect((await run('lamp', { dryRun: true })).changes).toMatchObject([{ old: { price: 1 } }]);
    expect((await run('lamp')).changes).toMatchObject([{ old: { price: 1 }, record: { price: 3 } }]);
  });

  test('follow their files, and a faulty edit leaves the last sound version running', async () => {
    const { folder, get, run } = await startServer({ 'a.html': lamp(1), 'compose.yaml': 'services: {}' });
    const file = join(folder, 'lamp.pipe.yaml');
    const listed = (wanted) => until(async () => expect(await get('/api/pipes')).toMatchObject(wanted));
    writeFileSync(file, pipeText('a.html', { title: 'First' }));
    await listed([{ name: 'lamp', title: 'First' }]);
    writeFileSync(file, 'title: Second\nsorces: {}');
    await listed([{ title: 'First', problem: { at: { line: 2 }, remedy: 'Did you mean "sources"?' } }]);
    expect((await run('lamp')).ok).toBe(true);
    rmSync(file);
    await listed([]);
  });

  test('are saved and deleted, and a faulty one is refused with its line', async () => {
    const { folder, ask, get } = await startServer({});
    const save = (text) => ask('/api/pipes/lamp', { method: 'PUT', json: { text } });
    const text = pipeText('a.html');
    expect(await save(text)).toMatchObject({
      status: 200,
      json: { file: 'lamp.pipe.yaml', nodes: [{ status: 'new' }] },
    });
    expect(await save('\nevery: 1h\nsources: 3')).toMatchObject({
      status: 400,
      json: { problem: { at: { line: 3 } } },
    });
    expect((await get('/api/pipes/lamp')).text).toBe(text);
    expect((await ask('/api/pipes/lamp', { method: 'DELETE' })).status).toBe(204);
    expect(existsSync(join(folder, 'lamp.pipe.yaml'))).toBe(false);
  });
});

describe('the gateway', () => {
  test('gives a wrapper as JSON and XML, with query values as its parameters', async () => {
    const site = await startSite(({ query: { q } }) => (q === 'down' ? { status: 404 } : shopPage([[q, 5]])));
    const search = `@param q "any"\n${SHOP_WRAPPER}`.replace('document(_,S)', `document("${site.url('/?q={q}')}",S)`);
    const { ask, get } = await startServer({ 'search.elog': search, 'a.html': lamp(1) }, { allowPrivate });
    expect(await get('/api/wrappers')).toMatchObject([{ name: 'search', parameters: ['q'] }, { name: 'shop' }]);
    expect(await get('/api/wrappers/search/json?q=a%26b')).toMatchObject([{ name: 'a&b', price: 5 }]);
    expect(await ask('/api/wrappers/search/xml?q=Vase')).toMatchObject({
      headers: { 'content-type': 'application/xml' },
      text: expect.stringMatching(/^<\?xml.*<name>Vase<\/name>/s),
    });
    expect(await get('/api/wrappers/shop/json?_page=a.html&_raw=true')).toMatchObject([{ price: '1' }]);
    expect((await ask('/api/wrappers/search/json?q=down')).status).toBe(502);
  });
});

test('read gives a page as a record and as Markdown, and only a page that the server may read', async () => {
  const html = '<h1>Pears</h1><p>Prune a pear tree on a dry day late in the winter, before its buds begin to swell.';
  const site = await startSite({ '/': html });
  const { ask, get } = await startServer({ 'a.html': html, 'menu.html': '<form><input></form>' });
  expect(await get('/api/read?page=a.html')).toMatchObject({ title: 'Pears', _source: 'a.html' });
  expect((await ask('/api/read/markdown?page=a.html')).text).toMatch(/^---\ntitle: "Pears"\n[^]*\n# Pears\n/);
  for (const [page, status] of [
    ['menu.html', 422],
    ['../a.html', 403],
    [site.url(), 403],
  ])
    expect((await ask(`/api/read?page=${encodeURIComponent(page)}`)).status, page).toBe(status);
});

test('a wrong request gets a status and a problem', async () => {
  const { ask } = await startServer({ 'lamp.yaml': pipeText('a.html') });
  const broken = { method: 'POST', body: '{', headers: { 'content-type': 'application/json' } };
  const cases = [
    ['/api/pipes/lmap', {}, 404, 'Did you mean \\"lamp\\"?'],
    ['/api/nothing', {}, 404, 'openapi.json'],
    ['/api/pipes/lamp/runs?limit=many', {}, 400, 'query.limit'],
    ['/api/pipes/lamp/run', { json: { sources: ['shpo'] } }, 400, 'has no source'],
    ['/api/pipes/lamp/run', broken, 400, 'JSON'],
    ['/api/validate-pipe', { json: { text: 'x'.repeat(2_000_000) } }, 413, 'too large'],
    ['/api/wrappers/shop/json?_page=b.html', {}, 404, 'b.html'],
  ];
  for (const [path, options, status, words] of cases) {
    expect(await ask(path, options), path).toMatchObject({ status, text: expect.stringContaining(words) });
  }
});

test('OpenAPI describes the routes with their parameters', async () => {
  const { openapi, paths } = await (await startServer({})).get('/api/openapi.json');
  expect(openapi).toBe('3.1.0');
  const { parameters, responses } = paths['/api/pipes/{pipe}/runs'].get;
  expect(parameters).toContainEqual(expect.objectContaining({ name: 'pipe', in: 'path', required: true }));
  expect(parameters).toContainEqual(expect.objectContaining({ name: 'limit', in: 'query', required: false }));
  expect(responses[200].content['application/json'].schema.items.properties).toHaveProperty('nodes');
  expect(paths['/api/wrappers/{wrapper}/xml'].get.responses[200].content).toHaveProperty(['application/xml']);
  expect([paths['/health'].get.security, paths['/']]).toEqual([[], undefined]);
});

test('the front end is served, and nothing beside it', async () => {
  const { ask } = await startServer({});
  expect((await ask('/')).headers['content-type']).toContain('text/html');
  expect((await ask('/workbench/main.js')).headers['content-type']).toContain('javascript');
  for (const file of ['none.js', '..%2Fcli.js']) expect((await ask(`/workbench/${file}`)).status).toBe(404);
});

test("the key in a source's address is in no answer about its past", async () => {
  let price = 1;
  const site = await startSite(() => (price ? lamp(price) : { status: 403 }));
  const text = pipeText(site.url('/?api_key=hunter2').replace('//', '//me:hunter2@'));
  const { run, ask } = await startServer({ 'lamp.yaml': text }, { allowPrivate });
  const answers = [];
  for (price of [1, 2, 0]) answers.push(JSON.stringify(await run('lamp')));
  for (const path of ['', '/lamp/runs', '/lamp/history', '/lamp/records/shop'])
    answers.push((await ask(`/api/pipes${path}`)).text);
  expect(answers.filter((answer) => answer.includes('hunter2'))).toEqual([]);
  expect(answers.at(-1)).toContain('api_key=***');
});

test('a port in use and a missing folder are told plainly', async () => {
  const { port } = await startSite({});
  await expect(serve(folderWith(), { port, logLevel: 'silent' })).rejects.toThrow('is in use');
  await expect(serve(join(folderWith(), 'nowhere'))).rejects.toThrow('nowhere');
});

test('the command logs lines of JSON without secrets, and stops cleanly', async () => {
  const site = await startSite(({ path }) => (path === '/' ? { status: 403, body: 'hunter2' } : { status: 500 }));
  const token = 'the-token-is-hunter2';
  setEnvironment({ WRAPSMITH_TOKEN: token, PIPE_KEY: 'hunter2', PIPE_HOOK: site.url('/hunter2') });
  const shop = {
    wrapper: 'shop.elog',
    pages: site.url('/?token=written-in'),
    headers: { Authorization: '${PIPE_KEY}' },
  };
  const text = JSON.stringify({ every: '1h', sources: { shop }, deliver: { hook: { webhook: '${PIPE_HOOK}' } } });
  const folder = folderWith({ 'a.yaml': text, 'shop.elog': SHOP_WRAPPER });
  const server = startCommand(['serve', folder, '--port', '0', '--allow-private', '127.0.0.1']);
  await until(() => expect(server.output).toContain('will be tried again'));
  const { url } = jsonLines(server.output).find(({ msg }) => msg === 'listening');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const paths = ['/api/pipes/a', '/api/pipes/a/runs', '/api/deliveries', '/metrics'];
  const headers = { authorization: `Bearer ${token}` };
  const shown = await Promise.all(paths.map(async (path) => (await fetch(url + path, { headers })).text()));
  expect(shown.join()).not.toContain('bad-token');
  expect(await server.stop('SIGTERM')).toBe(0);
  expect(site.requests[0].headers.authorization).toBe('hunter2');
  expect(jsonLines(server.output)).toContainEqual(expect.objectContaining({ level: 'warn', msg: 'run', pipe: 'a' }));
  expect(server.output).not.toContain('written-in');
  expect(server.output).toContain('token=***');
  expect([server.output, ...shown].join()).not.toContain('hunter2');
});
