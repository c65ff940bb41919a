// What follows a rename, what starts afresh, and what a pause stops.
import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { setPaused } from '../../src/pipes/definition/pause.js';
import { readPipe } from '../../src/pipes/definition/pipe.js';
import { historyRows } from '../../src/pipes/reports.js';
import { listHistory } from '../../src/pipes/state/history.js';
import { reviveMessages } from '../../src/pipes/state/outbox.js';
import { openState } from '../../src/pipes/state/tables.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { onBothDatabases, runOnce, startReceiver, startServer, until } from './support.js';

const prices = (lamp) => `name,price\nLamp,${lamp}\nVase,12\n`;
const pipeOf = (webhook, { source = 'shop', file = 'shop.csv', delivery = 'hook' } = {}) =>
  JSON.stringify({ sources: { [source]: { file } }, deliver: { [delivery]: { webhook } } });
const textsOf = (receiver) => receiver.received.map(({ json }) => json.text);
const [WAITING, NEXT] = ['~ Lamp: price 10 → 9', '~ Lamp: price 9 → 8'];

onBothDatabases((newDatabase) => {
  /** The pipe `a` has seen a price fall from 10 to 9, and its alert is waiting. The price is now 8. */
  async function scene() {
    const [receiver, other, database] = [await startReceiver(), await startReceiver(), await newDatabase()];
    const folder = folderWith({ 'a.yaml': pipeOf(receiver.url), 'shop.csv': prices(10), 'other.csv': prices(50) });
    const path = (name) => join(folder, name);
    const write = (name, text) => writeFileSync(path(name), text);
    const run = (name, options) => runOnce(path(`${name}.yaml`), { database, ...options });
    receiver.status = 503;
    for (const price of [9, 8]) {
      await run('a');
      write('shop.csv', prices(price));
    }
    receiver.status = 200;
    const state = await openState(database);
    onTestFinished(() => state.destroy());
    const history = async (pipe, node) =>
      (await listHistory(state, pipe, { node, key: 'Lamp', limit: 9 })).map(({ record }) => record.price);
    return { receiver, other, path, write, run, history, state };
  }

  test('baseline, history and waiting alerts follow a rename of the file, its source and its delivery', async () => {
    const { receiver, path, write, run, history } = await scene();
    rmSync(path('a.yaml'));
    write('b.yaml', pipeOf(receiver.url, { source: 'store', delivery: 'chat' }));
    expect((await run('b', { dryRun: true })).changes).toHaveLength(1);
    expect(await history('a', 'shop')).toEqual([9, 10]);
    await run('b');
    expect(textsOf(receiver)).toEqual([WAITING, NEXT]);
    expect(receiver.received[0].json.id).toBe(receiver.attempts[0].json.id);
    expect(await history('b', 'store')).toEqual([8, 9, 10]);
  });

  test('a new pipe under the old name starts afresh, and the old one goes on if it comes back', async () => {
    const { receiver, other, write, run, history } = await scene();
    write('a.yaml', pipeOf(other.url, { file: 'other.csv' }));
    expect(await run('a')).toMatchObject({ changes: [], nodes: [{ outcome: 'baseline' }] });
    expect([other.attempts, await history('a')]).toEqual([[], [50]]);
    write('a.yaml', pipeOf(receiver.url));
    await run('a');
    expect(textsOf(receiver)).toEqual([WAITING, NEXT]);
  });

  test('sources and deliveries that swap their names keep what is theirs', async () => {
    const { receiver, other, write, run } = await scene();
    const both = ([one, two], [first, second]) => ({
      sources: { [one]: { file: 'shop.csv' }, [two]: { file: 'other.csv' } },
      deliver: { [first]: { webhook: receiver.url, from: one }, [second]: { webhook: other.url, from: two } },
    });
    receiver.status = 503;
    write('a.yaml', JSON.stringify(both(['shop', 'rival'], ['hook', 'chat'])));
    await run('a');
    receiver.status = 200;
    write('a.yaml', JSON.stringify(both(['rival', 'shop'], ['chat', 'hook'])));
    expect((await run('a')).nodes.map(({ outcome }) => outcome)).toEqual(['unchanged', 'unchanged']);
    expect([textsOf(receiver), other.attempts]).toEqual([[WAITING, NEXT], []]);
  });

  test('a copy is a new pipe, and a renamed pipe is not the new one that takes its name', async () => {
    const { receiver, path, write, run } = await scene();
    copyFileSync(path('a.yaml'), path('copy.yaml'));
    expect((await run('copy')).nodes).toMatchObject([{ outcome: 'baseline' }]);
    renameSync(path('a.yaml'), path('b.yaml'));
    write('a.yaml', pipeOf(receiver.url, { file: 'other.csv' }));
    await run('a');
    expect(textsOf(receiver)).toEqual([]);
    await run('b');
    expect(textsOf(receiver)).toEqual([WAITING, NEXT]);
  });

  test('a new address gets no alert that waited for the old one, until its owner says so', async () => {
    const { other, write, run, state } = await scene();
    write('a.yaml', pipeOf(other.url));
    expect((await run('a')).warnings).toMatchObject([{ code: 'new-recipient' }]);
    expect(textsOf(other)).toEqual([NEXT]);
    await reviveMessages(state, { pipe: 'a' });
    await run('a');
    expect(textsOf(other)).toEqual([NEXT, WAITING]);
  });

  test('an edit keeps the waiting alerts, and other pages are not compared with the old', async () => {
    const { receiver, write, run } = await scene();
    write('a.yaml', pipeOf(receiver.url, { file: 'other.csv' }));
    expect((await run('a')).nodes).toMatchObject([{ outcome: 'baseline' }]);
    expect(textsOf(receiver)).toEqual([WAITING]);
  });

  test.each([
    ['store', 'rival'],
    ['rival', 'shop'],
  ])("the history under a union's label follows inputs that are renamed to %s and %s", async (...names) => {
    const { path, write, run, state } = await scene();
    const united = ([one, two]) => ({
      sources: { [one]: { file: 'shop.csv' }, [two]: { file: 'other.csv' } },
      stages: {
        all: { union: [one, two], label: 'shop' },
        short: { from: 'all', map: { seller: 'shop', name: 'name', price: 'price' } },
      },
    });
    write('b.yaml', JSON.stringify(united(['shop', 'rival'])));
    await run('b');
    write('b.yaml', JSON.stringify(united(names)));
    write('shop.csv', prices(7));
    expect((await run('b')).changes).toMatchObject([{ key: `${names[0]} / Lamp`, fields: ['price'] }]);
    const rows = async (node, key) =>
      (await historyRows(state, await readPipe(path('b.yaml')), { node, key, limit: 9 })).records.map(
        ({ price }) => price,
      );
    for (const node of ['all', 'short']) expect(await rows(node, `${names[0]} / Lamp`)).toEqual([7, 8]);
    expect(await rows('all', 'Lamp')).toEqual([7, 50, 8]);
  });
});

describe('on a server', () => {
  async function scene() {
    const receiver = await startReceiver();
    const files = { 'a.pipe.yaml': pipeOf(receiver.url), 'shop.csv': prices(10) };
    const server = await startServer(files, { allowPrivate: ['127.0.0.1'] });
    const write = (name, text) => writeFileSync(join(server.folder, name), text);
    const put = (name, json) => server.ask(`/api/pipes/${name}`, { method: 'PUT', json });
    const post = (path, json = {}) => server.ask(`/api/pipes/${path}`, { json });
    receiver.status = 503;
    for (const price of [9, 8]) {
      await server.run('a');
      write('shop.csv', prices(price));
    }
    return { ...server, receiver, write, put, post };
  }

  test('a pipe is paused, renamed by request and on disk, and resumed', async () => {
    const { receiver, folder, post, get, run } = await scene();
    expect((await post('a/pause')).json).toMatchObject({ paused: true, nodes: [{ status: 'paused' }] });
    expect(await post('a/run')).toMatchObject({ status: 409, json: { problem: { code: 'paused' } } });
    expect((await post('a/rename', { name: 'b' })).json).toMatchObject({ file: 'b.pipe.yaml', outbox: { pending: 1 } });
    renameSync(join(folder, 'b.pipe.yaml'), join(folder, 'c.yaml'));
    receiver.status = 200;
    expect((await post('c/resume')).json.paused).toBe(false);
    await run('c');
    await until(() => expect(textsOf(receiver)).toEqual([WAITING, NEXT]));

    for (const list of ['pipes/c/runs?', 'pipes/c/history?', 'deliveries?pipe=c&']) {
      const all = await get(`/api/${list}limit=9`);
      expect(await get(`/api/${list}limit=1&before=${all[0].id}`)).toMatchObject([{ id: all[1].id }]);
    }
  });

  test("a pipe that is made after a delete gets none of the old one's alerts, even from the same source", async () => {
    const { ask, put, run } = await scene();
    await ask('/api/pipes/a', { method: 'DELETE' });
    const made = await put('a', { text: pipeOf((await startReceiver()).url), version: null });
    expect(made.json.outbox).toMatchObject({ pending: 0, failed: 0 });
    expect((await run('a')).nodes).toMatchObject([{ outcome: 'baseline' }]);
  });

  test('an address that is corrected under its eyes gets the waiting alert', async () => {
    const [{ put }, other] = [await scene(), await startReceiver()];
    await put('a', { text: pipeOf(other.url) });
    await until(() => expect(textsOf(other)).toEqual([WAITING]));
  });

  test('a save does not overwrite an edit on disk, or another pipe', async () => {
    const { get, put, post, write } = await scene();
    const { text, version } = await get('/api/pipes/a');
    write('a.pipe.yaml', `${text}\n# Mine`);
    write('b.pipe.yaml', text);
    const refusals = [
      await put('a', { text, version }),
      await put('a', { text, version: null }),
      await post('a/rename', { name: 'b' }),
    ];
    expect(refusals.map(({ json }) => json.problem.code)).toEqual(['edited-meanwhile', 'name-taken', 'name-taken']);
    const edited = await get('/api/pipes/a');
    expect(edited.text).toContain('# Mine');
    expect((await put('a', { text, version: edited.version })).json).toMatchObject({ text, version });
  });

  test('history gives names and currencies', async () => {
    const { write, run, get } = await scene();
    write('shop.json', JSON.stringify([1, 2].map((id) => ({ id, name: `Lamp ${id}`, price: 49.9, currency: 'USD' }))));
    write('b.pipe.yaml', 'sources: { shop: { file: shop.json } }');
    await run('b');
    expect((await get('/api/pipes/b/history'))[0]).toMatchObject({
      key: '2',
      name: 'Lamp 2',
      currencies: { price: 'USD' },
    });
  });
});

describe('a pause', () => {
  test.each([
    '# Lamps\nsources:   # Keep this.\n  shop: { file: shop.csv }\n',
    '---\r\n  every: 1h\r\n  sources: { shop: { file: shop.csv } }\r\n',
  ])('leaves the rest of %j as it is', async (text) => {
    const file = join(folderWith({ 'a.yaml': text }), 'a.yaml');
    await setPaused(file, true);
    expect(await runOnce(file)).toMatchObject({ ok: true, nodes: [] });
    await setPaused(file, false);
    expect(readFileSync(file, 'utf8')).toBe(text);
  });

  test('has a command', async () => {
    const cwd = folderWith({ 'a.yaml': 'sources: { shop: { file: shop.csv } }' });
    await wrapsmith(['pipe', 'pause', 'a.yaml'], { cwd });
    expect((await wrapsmith(['pipe', 'status', 'a.yaml', '--format', 'csv'], { cwd })).stdout).toContain('shop,paused');
  });
});
