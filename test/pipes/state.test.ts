// What is kept between runs, on both databases.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { addRun, listHistory, listRuns } from '../../src/pipes/state/history.js';
import { listMessages } from '../../src/pipes/state/outbox.js';
import { loadSnapshot, saveSnapshot } from '../../src/pipes/state/snapshots.js';
import { openState, transact } from '../../src/pipes/state/tables.js';
import { openDatabase } from '../../src/store/database.js';
import { folderWith } from '../support/cli.js';
import { queryPostgres } from '../support/postgres.js';
import { startSite } from '../support/site.js';
import {
  onBothDatabases,
  pipeWith,
  runOnce,
  setEnvironment,
  SHOP_WRAPPER,
  shopPage,
  startReceiver,
  until,
} from './support.js';

async function opened(database) {
  const state = await openState(database);
  onTestFinished(() => state.destroy());
  return state;
}

/** Loads a dump of SQLite. In PostgreSQL, the same tables differ only in how they count their rows. */
async function restore(dump, location, counters = ['changes_id', 'runs_id', 'outbox_position']) {
  const database = await openDatabase(location);
  const isServer = database.dialect === 'postgres';
  for (const statement of dump.trim().split('\n')) {
    await sql
      .raw(isServer ? statement.replace('integer primary key autoincrement', 'bigserial primary key') : statement)
      .execute(database);
  }
  for (const counter of isServer ? counters : []) {
    await sql`select setval(${`pipe_${counter}_seq`}, 1000)`.execute(database);
  }
  await database.destroy();
}

onBothDatabases((newDatabase) => {
  async function overFile(more = {}) {
    const database = await newDatabase();
    const made = pipeWith({ sources: { shop: { file: 'shop.json', key: 'name' } }, ...more }, {}, { database });
    const set = (prices) => {
      const records = Object.entries(prices).map(([name, price]) => ({ name, price }));
      writeFileSync(join(made.folder, 'shop.json'), JSON.stringify(records));
      return made.run();
    };
    return { ...made, set, database, state: await opened(database) };
  }
  const versions = async (state, filter) =>
    (await listHistory(state, 'test', { limit: 99, ...filter })).map(
      ({ kind, key, record }) => `${kind} ${key} ${record.price}`,
    );

  test('history has every run and every value', async () => {
    const { set, state } = await overFile();
    for (const prices of [{ Lamp: 3, Vase: 9 }, { Lamp: 2, Vase: 9 }, { Lamp: 2, Vase: 9 }, { Lamp: 1 }])
      await set(prices);
    expect(await versions(state, { key: 'Lamp' })).toEqual(['changed Lamp 1', 'changed Lamp 2', 'seen Lamp 3']);
    expect(await versions(state, { key: 'Vase' })).toEqual(['removed Vase 9', 'seen Vase 9']);
    const outcomes = (await listRuns(state, 'test', 9)).map(({ nodes }) => nodes[0].outcome);
    expect(outcomes).toEqual(['changed', 'unchanged', 'changed', 'baseline']);
  });

  test('after "keep", only the present values and the waiting messages are left', async () => {
    const [up, down] = [await startReceiver(), await startReceiver()];
    down.status = 503;
    const deliver = { up: { webhook: up.url }, down: { webhook: down.url } };
    const { set, state } = await overFile({ keep: '7d', deliver });
    await set({ Lamp: 3, Vase: 9, Rug: 5 });
    await set({ Lamp: 2, Rug: 5 });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 8 * 86_400_000, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    await set({ Lamp: 2, Rug: 5 });
    expect(await versions(state)).toEqual(['changed Lamp 2', 'seen Rug 5']);
    expect(await listRuns(state, 'test', 9)).toHaveLength(1);
    expect(await listMessages(state, {}, 9)).toMatchObject([{ delivery: 'down', state: 'pending' }]);
  });

  test('of the runs in which nothing happened, the last thousand are kept', async () => {
    const { set, state } = await overFile();
    await set({ Lamp: 3 });
    const quiet = await set({ Lamp: 3 });
    await transact(state, async (transaction) => {
      for (let count = 0; count < 1005; count++) await addRun(transaction, quiet);
    });
    await set({ Lamp: 2 });
    const outcomes = (await listRuns(state, 'test', 2000)).map(({ nodes }) => nodes[0].outcome);
    expect(outcomes).toEqual(['changed', ...Array(1000).fill('unchanged'), 'baseline']);
  });

  test('any text can be a key', async () => {
    const { set } = await overFile();
    const name = `a\0'"; \ud800${'🙂'.repeat(3000)}`;
    await set({ [name]: 1 });
    expect((await set({ [name]: 2 })).changes).toMatchObject([{ kind: 'changed', key: name }]);
  });

  test('runs of one source that overlap take turns, and tell of a change once', async () => {
    let [price, underWay, most] = [10, 0, 0];
    const site = await startSite(async () => {
      most = Math.max(most, ++underWay);
      await new Promise((resolve) => setTimeout(resolve, 100));
      underWay--;
      return shopPage([['Lamp', price]]);
    });
    const [receiver, database] = [await startReceiver(), await newDatabase()];
    const definition = {
      sources: { shop: { wrapper: 'shop.elog', pages: site.url() } },
      deliver: { hook: { webhook: receiver.url } },
    };
    const { run } = pipeWith(definition, {}, { database });
    await run();
    price = 9;
    await Promise.all([run(), run(), run()]);
    expect([most, site.requests.length, receiver.attempts.length]).toEqual([1, 4, 1]);
  });

  test("runs of two sources that overlap lose neither's change", async () => {
    const prices = { '/a': 1, '/b': 2 };
    const gate = {};
    const site = await startSite(async ({ path }) => {
      if (path === '/a') await gate.promise;
      return shopPage([[path, prices[path]]]);
    });
    const source = (name) => ({ wrapper: 'shop.elog', pages: site.url(`/${name}`) });
    const definition = { sources: { a: source('a'), b: source('b') }, stages: { all: { union: ['a', 'b'] } } };
    const { run } = pipeWith(definition, {}, { database: await newDatabase() });
    await run();
    Object.assign(prices, { '/a': 11, '/b': 12 });
    gate.promise = new Promise((resolve) => (gate.open = resolve));
    const slow = run({ sources: ['a'] });
    await until(() => expect(site.requests).toHaveLength(3));
    expect((await run({ sources: ['b'] })).changes).toMatchObject([{ key: '/b', record: { price: 12 } }]);
    gate.open();
    expect((await slow).changes).toMatchObject([{ key: '/a', record: { price: 11 } }]);
    expect((await run()).changes).toEqual([]);
  });

  test('a state of version 1 that is keyed by photos keeps its history and alert, and raises no false one', async () => {
    const [receiver, database, folder] = [await startReceiver(), await newDatabase(), folderWith()];
    cpSync(join(import.meta.dirname, 'fixtures/version-1'), folder, { recursive: true });
    const read = (name) => readFileSync(join(folder, name), 'utf8');
    const edit = (name, from, to) => writeFileSync(join(folder, name), read(name).replace(from, to));
    await restore(read('state.sql'), database);
    setEnvironment({ PIPE_HOOK: receiver.url });
    edit('shop.html', /lamp-1(.*)54.90/, 'lamp-2$149.90');
    edit('shop.html', /.*mug.*/, '');
    edit('notice.html', '9 to 5', '9 to 6');

    const run = () => runOnce(join(folder, 'shop.pipe.yaml'), { database });
    const { changes, failures } = await run();
    expect(failures).toEqual([]);
    expect(changes.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      ...['added Open 9 to 6', 'removed Open 9 to 5'],
      ...['changed Brass desk lamp', 'removed Stoneware mug'],
    ]);
    const [waiting, next] = receiver.received.map(({ json }) => json);
    expect(read('state.sql')).toContain(waiting.id);
    expect(waiting.text).toBe('~ Brass desk lamp: price 59.90 USD → 54.90 USD');
    expect(next.text).toContain('~ Brass desk lamp: price 54.90 USD → 49.90 USD');
    expect(read('stories.csv')).not.toContain('Story Z');
    const filter = { node: 'cheap', key: 'https://shop.example/items/lamp', limit: 9 };
    const history = await listHistory(await opened(database), 'shop', filter);
    expect(history.map(({ record }) => record.price.amount)).toEqual([49.9, 54.9, 59.9]);

    edit('notice.html', 'winter.pdf', 'summer.pdf');
    expect((await run()).changes).toMatchObject([{ fields: ['links'] }]);
  });

  test("a user's table keeps its rows, unless the delivery says otherwise", async () => {
    const target = await newDatabase();
    await restore(
      "create table prices (name text, price numeric, _source text)\ninsert into prices values ('Mine', 1, '')",
      target,
      [],
    );
    setEnvironment({ PIPE_DATABASE: target });
    const { set, file } = await overFile({ deliver: { out: { database: '${PIPE_DATABASE}', table: 'prices' } } });
    const names = async () => (await sql`select name from prices`.execute(await opened(target))).rows;
    expect((await set({ Lamp: 3 })).failures[0].cause).toContain('has rows that no pipe wrote');
    expect(await names()).toEqual([{ name: 'Mine' }]);
    writeFileSync(file, readFileSync(file, 'utf8').replace('"out":{', '"out":{"overwrite":true,'));
    expect((await set({ Lamp: 3 })).failures).toEqual([]);
    expect(await names()).toEqual([{ name: 'Lamp' }]);
  });

  test.each([
    [270, []],
    [260, ['Orla T8 Phone 270 260']],
  ])('a fusion of version 1 keeps its history, and with a price of %i tells only of %j', async (price, wanted) => {
    const database = await newDatabase();
    await restore(readFileSync(join(import.meta.dirname, 'samples/state-1-fused.sql'), 'utf8'), database);
    const definition = {
      sources: { a: { file: 'a.csv' }, b: { file: 'b.csv' } },
      stages: { best: { fuse: ['a', 'b'], match: 'name', prefer: { price: 'lowest' } } },
    };
    const shop = (host, ...rows) =>
      ['name,price,url', ...rows.map((row, at) => `${row},https://${host}.example/${at + 1}`)].join('\n');
    const { run } = pipeWith(definition, {
      'a.csv': shop('a', 'Orla T8 Phone,300', 'Fernleaf Towel Green,9', 'Kestrel Novo S24,500', 'Oak Desk,80'),
      'b.csv': shop('b', `Phone Orla T8,${price}`, 'Kestrel Novo S24+,450', 'Oak Desk,90'),
    });

    // That version merged the S24 with the S24+, and gave the phone the dearer shop's address.
    const { changes, failures } = await run({ database });
    expect(failures).toEqual([]);
    const fused = changes.filter(({ node }) => node === 'best');
    expect(fused.map(({ name, old, record }) => `${name} ${old?.price} ${record.price}`)).toEqual(wanted);
    const history = await listHistory(await opened(database), 'test', { node: 'best', key: 'Orla T8 Phone', limit: 9 });
    expect([...new Set(history.map(({ record }) => record.price))]).toEqual([...new Set([price, 270, 280])]);
  });

  test('a delivered table follows the records', async () => {
    const target = await newDatabase();
    setEnvironment({ PIPE_DATABASE: target });
    const { set } = await overFile({ deliver: { out: { database: '${PIPE_DATABASE}', table: 'prices' } } });
    await set({ Lamp: 3, Vase: 9 });
    await set({ Lamp: 2 });
    const isServer = target.startsWith('postgres:');
    const rows = isServer ? await queryPostgres(target, 'select * from prices') : (await readTable(target)).records;
    expect(rows.map(({ name, price }) => [name, Number(price)])).toEqual([['Lamp', 2]]);
  });
});

describe('a state of version 1', () => {
  // Each row has a name and a price as the page has them, the two as version 0.1.0 stored them, and whether that is news.
  const usd = (amount) => ({ amount, currency: 'USD' });
  const ROWS = [
    ['Tile 2 m<sup>2</sup>', '$5', 'Tile 2 m2', usd(5), false],
    ['Rug 3 m<sup>2</sup>', '$4', 'Rug 3 m2', usd(5), true],
    ['Saw', '1.299 €', 'Saw', { amount: 1.299, currency: 'EUR' }, false],
    ['Drill', '74, 95 zł', 'Drill', { amount: 74, currency: 'PLN' }, false],
    ['Plane', '$49 $24', 'Plane', usd(49), false],
    ['Level', '$49 500 sold', 'Level', usd(49500), false],
    ['Vice', '$19 (was $25)', 'Vice', usd(25), true],
    ['Rasp', '$1.50', 'Rasp', usd(1), true],
    ['Clamp', '$19<sup>99</sup>', 'Clamp', usd(19), true],
    ['File', '$10', 'File', usd(100), true],
    ['Awl', 'Sold out', 'Awl', usd(3), true],
    ['Axe', '$1,250.00', 'Axe', null, true],
    ['Adze', '€7', 'Adze', usd(7), true],
  ];

  test('raises no alert for a value that is only read better now, and misses no other', async () => {
    const { folder, run } = pipeWith(
      {
        sources: { shop: { wrapper: 'shop.elog', pages: 'shop.html' } },
        stages: { all: { from: 'shop', sort: 'name' } },
      },
      {
        'shop.elog': SHOP_WRAPPER.replace('price number', 'price money'),
        'shop.html': shopPage(ROWS.map((row) => row.slice(0, 2))),
      },
    );
    const database = join(folder, 'state.db');
    await run({ database });
    const state = await opened(database);
    for (const node of ['shop', 'all']) {
      const { scope, starts, records, ...rest } = await loadSnapshot(state, 'test', node);
      const old = ROWS.map(([, , name, price]) => ({ ...records[0], name, price }));
      await saveSnapshot(state, 'test', node, { ...rest, records: old });
    }
    const { changes, nodes } = await run({ database });
    const news = ROWS.filter((row) => row[4]).map(([name]) => name.replace('<sup>2</sup>', '²'));
    expect(changes.map(({ key, fields }) => `${key} ${fields}`)).toEqual(news.sort().map((name) => `${name} price`));
    expect(nodes[0].ignored).toBe(6);
  });

  test("keeps a table's column whose heading has a raised figure", async () => {
    const page = (area) =>
      `<table><tr><th>Plot<th>Area (m<sup>2</sup>)<tr><td>North<td>${area}<tr><td>South<td>70</table>`;
    const { folder, run } = pipeWith({ sources: { plots: { tables: 'a.html' } } }, { 'a.html': page(50) });
    const database = join(folder, 'state.db');
    await run({ database });
    const state = await opened(database);
    const { scope, ...stored } = await loadSnapshot(state, 'test', 'plots');
    await saveSnapshot(state, 'test', 'plots', JSON.parse(JSON.stringify(stored).replaceAll('²', '2')));
    writeFileSync(join(folder, 'a.html'), page(60));
    expect(await run({ database })).toMatchObject({ failures: [], changes: [{ key: 'North', fields: ['Area (m²)'] }] });
  });

  test('is compared with, sends its waiting message under its key, and replaces its own file', async () => {
    const receiver = await startReceiver();
    const definition = {
      sources: { shop: { file: 'shop.csv', key: 'name' } },
      deliver: { hook: { webhook: receiver.url }, out: { file: 'out.csv' } },
    };
    const { folder, run } = pipeWith(definition, {
      'out.csv': 'name\nLamp\n',
      'shop.csv': 'name,price\nLamp,7\nVase,12\nRug,80\n',
    });
    const database = join(folder, 'state.db');
    const statements = readFileSync(join(import.meta.dirname, 'samples/state-1.sql'), 'utf8').trim();
    await restore(`${statements}\nupdate pipe_revisions set published = '{"out":"a digest"}'`, database);

    await run({ database });
    const texts = receiver.received.map(({ json }) => json.text);
    expect(texts).toEqual(['~ Lamp: price 10 → 9', '~ Lamp: price 9 → 7\n+ Rug: price 80']);
    expect(statements).toContain(receiver.received[0].headers['idempotency-key']);
    expect(readFileSync(join(folder, 'out.csv'), 'utf8')).toContain('Rug');
  });
});
