import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isContent } from '../../src/fetch/held.js';
import * as wrapsmith from '../../src/index.js';
import { collect } from '../../src/records/record.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';

const { auto, check, compile, explain, harvest, learn, loadPage, read, run, select, tables } = wrapsmith;

const example = (name) => readFileSync(join(root, 'examples', name), 'utf8');
const SHOP = example('shop/page-1.html');
const TABLE = '<table><tr><th>Wood<th>Price<tr><td>Chêne<td>5<tr><td>Ash<td>7</table>';
const BOLD = compile('@field text one\ntext(S,X) <- document(_,S), subelem(S,?.b,X).');
const quiet = { reporter: { warn() {} } };

const FORMS = {
  text: (html) => html,
  bytes: (html) => new TextEncoder().encode(html),
  'an ArrayBuffer': (html) => new TextEncoder().encode(html).buffer,
  '{ html }': (html) => ({ html }),
  'a Response': (html) => new Response(html),
  'a loaded page': (html) => loadPage(html),
};

test.each(Object.entries(FORMS))('every call takes %s', async (_, formOf) => {
  expect(await tables(await formOf(TABLE))).toMatchObject([{ columns: ['Wood', 'Price'], _source: 'page' }]);
  expect((await select('td', await formOf(TABLE)))[0].text).toBe('Chêne');
  expect((await read(await formOf(SHOP), quiet))[0].text).toContain('Brass desk lamp');
  expect(JSON.stringify((await auto(await formOf(SHOP), quiet)).records[0])).toContain('Brass desk lamp');
  const product = '<h1>Oak desk</h1><dl><dt>Price<dd>$120.00<dt>Brand<dd>Alder</dl>';
  expect(await harvest(await formOf(product), { fields: 'name,brand' })).toMatchObject([{ brand: 'Alder' }]);
  const { elog, records } = await learn([{ page: await formOf(SHOP), values: { name: 'Brass desk lamp' } }], quiet);
  expect(records[1].name).toBe('Oak bookshelf');
  expect(await collect(compile(elog).run(await formOf(SHOP), quiet))).toEqual(records);
  expect((await check(compile(elog), await formOf(SHOP))).status).toBe('healthy');
  expect((await explain(BOLD, await formOf('<b>7</b>'))).rules[0].matches).toBe(1);
});

test.each([
  ...[
    '<p>a',
    ' \n<!doctype html>',
    '\uFEFF<html>',
    'Only <b>5</b>',
    'a<br>b',
    'a  b\n1  2',
    '{"a": 1}',
    '[{}]',
    '',
  ].map((text) => [text, true]),
  ...['a.html', 'a<b>.html', '{a,b}.html', '[ab].html', '-', '@list.txt', 'https://example.org/?q=<b>', 'pages\n'].map(
    (text) => [text, false],
  ),
])('whether %j is content: %s', (text, expected) => expect(isContent(text)).toBe(expected));

test('content that looks like a path stays content, and its links lead to no file', async () => {
  const file = join(folderWith({ 'own.html': '<b>private</b>' }), 'own.html');
  expect((await select('pre', { html: file }))[0].text).toBe(file);
  const paged = compile(`@field text one
    text(S,X) <- document(_,S), subelem(S,?.b,X).
    @hide link, address
    link(S,X) <- document(_,S), subelem(S,?.a,X).
    address(S,X) <- link(_,S), subatt(S,href,X).
    document(S,X) <- address(_,S), getDocument(S,X).`);
  const html = `<b>given</b><a href="${pathToFileURL(file)}">Next</a>`;
  const textsOf = async (page) => (await collect(paged.run(page, quiet))).map(({ text }) => text);
  expect(await textsOf(html)).toEqual(['given']);
  expect(await textsOf(await loadPage(join(folderWith({ 'a.html': html }), 'a.html')))).toEqual(['given', 'private']);
});

test('pages in hand are told apart, even at one address, and mix with files', async () => {
  const [url, file] = ['https://example.org/', join(folderWith({ 'a.html': '<b>4</b>' }), 'a.html')];
  const pages = ['<b>1</b>', { html: '<b>2</b>', url }, { html: '<b>3</b>', url }, file];
  const records = await collect(BOLD.run(pages));
  expect(records.map(({ text, _source }) => `${text} ${_source}`)).toEqual([
    '1 page 1',
    `2 ${url}`,
    `3 ${url}`,
    `4 ${file}`,
  ]);
});

test('a Response is not fetched again, and run follows its links', async () => {
  const site = await startSite(({ path }) => example(`shop${path}`));
  const { records } = await run(join(root, 'examples/shop.elog'), await fetch(site.url('/page-1.html')));
  const all = await collect(records);
  expect(all).toHaveLength(12);
  expect(all[1]).toMatchObject({ sku: 'LL-0108', _source: site.url('/page-1.html') });
  expect(site.requests.filter(({ path }) => path === '/page-1.html')).toHaveLength(1);
});

test("bytes are decoded by a Response's header, and text is not decoded again", async () => {
  const headers = { 'content-type': 'text/html; charset=windows-1251' };
  const pages = [new Response(Buffer.from('<b>\xe4\xe0</b>', 'latin1'), { headers }), '<meta charset=koi8-r><b>да</b>'];
  expect((await select('b', pages)).map(({ text }) => text)).toEqual(['да', 'да']);
});

test('a loaded page is checked against the fingerprint too', async () => {
  const { elog } = await learn([{ page: SHOP, values: { name: 'Brass desk lamp', price: '$49.90' } }], quiet);
  const redesigned = await loadPage(example('shop-redesigned/page-1.html'));
  await expect(collect(compile(elog).run(redesigned, quiet))).rejects.toThrow('change of layout');
});

test.each([
  ['not-found', () => new Response(TABLE, { status: 404 })],
  ['http-error', () => new Response(TABLE, { status: 500 })],
  ['page-too-large', () => new Response(TABLE.repeat(20))],
  ['body-used', (response = new Response(TABLE)) => (void response.text(), response)],
  ['not-a-page', () => Promise.resolve(TABLE)],
  ['not-a-page', () => ({ html: undefined })],
  ['bad-address', () => ({ html: TABLE, url: '/lamps' })],
  ['empty-page', () => ''],
  ['no-tables', () => '<p>Some words.</p>'],
  ['missing-file', () => 'missing.html'],
])('a failure that leaves nothing throws %s', async (code, pageOf) => {
  const printed = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  await expect(tables(pageOf(), { limits: { maxPageBytes: 1000 } })).rejects.toMatchObject({ problem: { code } });
});

test('without a reporter, only the first few warnings of a kind are printed', () => {
  const printed = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  for (let page = 0; page < 50; page++)
    BOLD.extract(Buffer.from('<b>\xff</b>', 'latin1'), { url: `https://example.org/${page >> 1}` });
  expect(printed.mock.calls.map(([message]) => message)).toEqual([
    expect.stringContaining('/0:1: some characters'),
    expect.stringContaining('/1:1: some characters'),
    expect.stringContaining('The option "reporter" hears all'),
  ]);
});
