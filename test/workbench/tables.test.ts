// The routes behind the Data screen.
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeTables } from '../../src/formats/write.js';
import { Store } from '../../src/server/workbench/store.js';
import { COMPLETE, listener, streamOf } from '../formats/support.js';
import { root } from '../support/cli.js';
import { startSite } from '../support/site.js';
import { eventually, startServer } from './support.js';

let home, folder, server;

const send = (method, path, body) =>
  fetch(`${server.origin}/api/workbench/${path}`, {
    method,
    headers: { ...server.headers, ...(body && { 'content-type': 'application/json' }) },
    body: JSON.stringify(body),
  });
const ask = (...request) => send(...request).then((response) => (response.status === 204 ? {} : response.json()));
const write = (file, content) => writeFileSync(join(folder, file), content);
const textOf = ({ columns, rows }) => [columns.map(({ name }) => name), ...rows].join(' | ');
const keep = async (name, from, columns) => (await ask('POST', 'tables', { name, from, columns })).id;
const listed = async () => (await ask('GET', 'kept?key=data/tables')).value;
const placeOf = (id, row, column) => ask('GET', `tables/${id}/place?${new URLSearchParams({ row, column })}`);

async function keepFile(name, content) {
  write(`${name}.csv`, content);
  return { id: await keep(name, { file: `${name}.csv` }), name };
}

/** The text that is framed for a cell. */
async function framed(id, row, column) {
  const { page, node } = await placeOf(id, row, column);
  return (await ask('GET', `pages/${page.id}/nodes/${node}`)).text;
}

async function run(text, address) {
  const { id } = await ask('POST', 'pages', { address });
  let state = await ask('POST', 'runs', { file: 'shop.elog', text, pages: [{ id, pattern: 'document' }] });
  await eventually(async () => (state = await ask('GET', `runs/${state.id}`)).dataset).toBeDefined();
  return keep('shop', { table: state.dataset.id });
}

beforeAll(async () => {
  home = mkdtempSync(join(tmpdir(), 'wrapsmith-'));
  folder = join(home, 'served');
  mkdirSync(join(folder, '.wrapsmith'), { recursive: true });
  const sample = new Sqlite(join(folder, '.wrapsmith/workbench.db'));
  sample.exec(readFileSync(new URL('samples/store-1.sql', import.meta.url), 'utf8'));
  sample.close();
  server = await startServer(home, ['--dir', 'served']);
});
afterAll(async () => {
  await server.stop();
  rmSync(home, { recursive: true, force: true });
});

test('the tables, copies and choices of version 1 open', async () => {
  const [sample, stock] = await listed();
  expect(await framed(sample.id, 1, 'Price')).toBe('90');
  expect((await placeOf(stock.id, 0, 'Left')).origin).toMatchObject({ page: 'stock.csv', line: 2, text: '4' });
  const { value: choices } = await ask('GET', 'kept?key=data/fusion');
  const { table, conflicts } = await ask('POST', 'fusion', { ...choices, sources: [sample, stock] });
  expect([textOf(table), conflicts[0].ground]).toEqual(['Name,Price | Lamp,20 | Desk,90', 'choice']);
});

test('the drafts and pages of version 1 open', async () => {
  expect(await ask('GET', 'drafts')).toEqual([{ file: 'lamp.elog', hasChanges: true }]);
  const { value: draft } = await ask('GET', 'kept?key=draft/lamp.elog');
  expect((await ask('POST', 'preview', { ...draft, file: 'lamp.elog' })).table.rows).toEqual([['Lamp']]);
});

describe('the preview of a file', () => {
  const WESTERN = Buffer.from('Name;Preis\r\nCafé;1,5\r\n', 'latin1');

  test.each([
    [WESTERN, {}, {}, 'bad-encoding'],
    [WESTERN, { encoding: 'windows-1252' }, {}, 'Name,Preis | Café,1.5'],
    ['a b\n1 2\n', { separator: ' ' }, {}, 'a,b | 1,2'],
    ['from,to\nunit,size\nkg,4\n', { headerLine: 2 }, {}, 'unit,size | kg,4'],
    ['red,hot\nblue,cold\n', { headerLine: 0 }, {}, 'column 1,column 2 | red,hot | blue,cold'],
    ['a,b\n', { headerLine: 9 }, {}, 'no-header'],
    ['day,n\n01/02/2024,1\n', { locale: 'en-GB' }, {}, 'day,n | 2024-02-01,1'],
    ['day,n\n01/02/2024,1\n', {}, { day: { locale: 'en-US' } }, 'day,n | 2024-01-02,1'],
    ['id,n\n1.10,1\n', {}, { id: { type: 'text', name: 'n' } }, 'n_2,n | 1.10,1'],
    ['p\n"$1,200.00"\ntbd\n', {}, { p: { type: 'money' } }, 'p.amount,p.currency | 1200,USD | ,'],
    ['day,n\n45365,1\n', {}, { day: { type: 'date' } }, 'day,n | 2024-03-14,1'],
    ['p\n1\n', {}, { p: { locale: '?' } }, 'bad-locale'],
  ])('%s with %j and %j', async (content, settings, columns, expected) => {
    write('file.csv', content);
    const { table, error } = await ask('POST', 'tables/preview', { from: { file: 'file.csv', ...settings }, columns });
    expect(error?.code ?? textOf(table)).toBe(expected);
  });

  test('a new type ends the old warning, and tells what it leaves out', async () => {
    write('file.csv', 'name,n\na,1\nb,2\nc,tbd\n');
    const problemsWith = async (columns) =>
      (await ask('POST', 'tables/preview', { from: { file: 'file.csv' }, columns })).table.problems;
    expect(await problemsWith({})).toMatchObject([{ code: 'mixed-column' }]);
    expect(await problemsWith({ n: { type: 'number' } })).toMatchObject([
      { code: 'not-a-value', at: { file: 'file.csv', line: 4 } },
    ]);
  });

  test.each(['book.xlsx', 'book.sqlite'])('each sheet of %s opens, and its cells know their place', async (file) => {
    const sheets = ['April', 'March'].map((name, n) => streamOf([{ month: name, n }], { name, verdict: COMPLETE }));
    await writeTables(sheets, { output: join(folder, file) }, listener());
    expect(await ask('POST', 'tables/preview', { from: { file } })).toMatchObject({
      sheets: ['April', 'March'],
      layout: { sheet: 'April' },
    });
    const { origin } = await placeOf(await keep('book', { file, sheet: 'March' }), 0, 'n');
    expect(origin).toMatchObject({ page: file, sheet: 'March', header: 'n', text: '1' });
  });
});

test('a table that is added twice at once is there once, and is exported as it is shown', async () => {
  write('prices.html', '<table><tr><th>Name<th>Price<tr><td>Lamp<td>20<tr><td>Desk<td>90<tr><td>Rug<td>35</table>');
  const { id: page } = await ask('POST', 'pages', { address: 'prices.html' });
  const add = async () => keep('prices', { table: (await ask('POST', 'tables/from-page', { page, index: 0 })).id });
  const [id] = await Promise.all([add(), add()]);
  expect((await listed()).filter(({ name }) => name.startsWith('prices'))).toHaveLength(1);
  const exported = await send('POST', `tables/${id}/export`, { format: 'jsonl', rows: [1, 0] });
  expect(await exported.text()).toBe('{"Name":"Desk","Price":90}\n{"Name":"Lamp","Price":20}\n');
});

describe('fusion', () => {
  let sources;
  const fuse = (more) =>
    ask('POST', 'fusion', { sources, fields: ['Restaurant'], isExact: true, strategy: 'trust', choices: [], ...more });
  const phones = ({ table }) => table.rows.map((row) => row[2]);

  beforeAll(async () => {
    write(
      'guide.csv',
      'Restaurant,Street,Phone,Updated,Stars\nBlue Door,Mill Lane,old,2024-05-01,4\nLe Coq,High Road,same,2024-01-01,5\n',
    );
    utimesSync(join(folder, 'guide.csv'), 1e9, 1e9);
    sources = [
      { id: await keep('guide', { file: 'guide.csv' }), name: 'guide' },
      await keepFile(
        'rival',
        'street,name,Phone number,updated,Tables\nMill Lane,Blue Door,new,2024-02-01,5\nHigh Road,Le Coq,same,2024-01-01,4\n',
      ),
    ];
  });

  test('a chosen price takes its shop along', async () => {
    const shops = [
      await keepFile('north', 'Item,Price,Shop\nLamp,30,North\n'),
      await keepFile('south', 'Item,Price,Shop\nLamp,20,South\n'),
    ];
    const { conflicts } = await fuse({ sources: shops, fields: ['Item'] });
    const { table } = await fuse({ sources: shops, fields: ['Item'], choices: [conflicts[0].candidates[1].id] });
    expect(textOf(table)).toBe('Item,Price,Shop | Lamp,20,South');
  });

  test('columns are paired by their names and values, unless the user says otherwise', async () => {
    const { id } = sources[1];
    const fieldsWith = async (chosen) =>
      (await ask('POST', 'fusion/pairs', { sources, pairs: { [id]: chosen } }))[id].map(({ field }) => field);
    expect(await fieldsWith({})).toEqual(['Street', 'Restaurant', 'Phone', 'Updated', 'Tables']);
    expect(await fieldsWith({ street: null, Tables: 'Phone' })).toEqual([
      'street (rival)',
      'Restaurant',
      'Phone number',
      'Updated',
      'Phone',
    ]);
  });

  test('the latest is that of the newer file, or of the later date in a column', async () => {
    expect(phones(await fuse({}))).toEqual(['old', 'same']);
    expect(phones(await fuse({ strategy: 'recency' }))).toEqual(['new', 'same']);
    expect(phones(await fuse({ strategy: 'recency', updated: 'Updated' }))).toEqual(['old', 'same']);
  });

  test('a choice holds when its table is renamed, and leads to its own cell', async () => {
    const { candidates } = (await fuse({})).conflicts.find(({ field }) => field === 'Phone');
    const choices = [candidates.find(({ text }) => text === 'new').id];
    const fused = await fuse({ choices, sources: sources.map(({ id, name }) => ({ id, name: `my_${name}` })) });
    expect(phones(fused)).toEqual(['new', 'same']);
    const { origin } = await placeOf(fused.table.id, 0, 'Phone');
    expect(origin).toEqual({ page: 'rival.csv', line: 2, header: 'Phone number', text: 'new' });
  });
});

describe('origins', () => {
  const PRICE = `item(S, X) <- document(_, S), subelem(S, css("p"), X).
    price(S, X) <- item(_, S), subelem(S, css("b"), X).`;
  const shop = (...prices) => `<html><body>${prices.map((price) => `<p><b>${price}</b></p>`).join('')}</body></html>`;

  test('a cell shows its page as it was read, also through rules and after a restart elsewhere', async () => {
    const routes = { '/': shop(20, 90) };
    const site = await startSite(routes);
    const web = await run(PRICE, site.url());
    write('saved.html', shop(7, 8));
    const saved = await run(PRICE, 'saved.html');
    const text = 'dear(P) :- shop(P) & P > 50';
    const { table } = await ask('POST', 'query', { text, tables: [{ id: web, name: 'shop' }] });
    const dear = await keep('dear', { table: table.id });
    await ask('DELETE', `tables/${web}`);

    routes['/'] = shop(1, 2);
    write('saved.html', shop(3, 4));
    await server.stop();
    server = await startServer(folder);
    await ask('POST', 'pages', { address: site.url() });
    expect([await framed(dear, 0, 'P'), await framed(saved, 1, 'price')]).toEqual(['90', '8']);
    expect((await placeOf(saved, 1, 'price')).page.address).toBe('saved.html');

    const store = new Store(folder);
    const before = await store.keys('copy/');
    await ask('DELETE', `tables/${dear}`);
    expect(await store.keys('copy/')).toHaveLength(before.length - 1);
    await store.close();
  });

  test.each([
    ['shop.xml', '<s:shop xmlns:s="urn:s"><s:p>1</s:p><p><b>2</b></p><p><b>3</b></p></s:shop>'],
    ['shop.json', '{"a": 1, "p": [{"b": 2}, {"b": 3}]}'],
  ])('a copy of %s has the same nodes', async (file, content) => {
    write(file, content);
    const id = await run(PRICE, file);
    write(file, content.replace('3', '4'));
    const { size } = await ask('GET', `tables/${id}`);
    expect(await framed(id, size - 1, 'price')).toBe('3');
  });

  test('each cell of a PDF leads to its own text', async () => {
    copyFileSync(join(root, 'examples/tables/price-list.pdf'), join(folder, 'list.pdf'));
    const { id: page } = await ask('POST', 'pages', { address: 'list.pdf' });
    const table = await ask('POST', 'tables/from-page', { page, index: 0 });
    const id = await keep('list', { table: table.id });
    for (const [row, cells] of table.rows.entries())
      expect(await framed(id, row, table.columns[0].name)).toBe(cells[0]);
  });

  test('with no copy, a page is shown only while it still has the text', async () => {
    const origin = { page: 'now.html', xpath: '/html/body/p/b', text: '20' };
    write('traced.jsonl', JSON.stringify({ price: 20, _provenance: { price: origin } }));
    const id = await keep('traced', { file: 'traced.jsonl' });
    write('now.html', shop(20));
    expect(await framed(id, 0, 'price')).toBe('20');
    write('now.html', shop(120));
    expect(await placeOf(id, 0, 'price')).toEqual({
      origin,
      problem: expect.objectContaining({ code: 'page-changed' }),
    });
  });
});
