import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { compile, loadPage, loadWrapper, run, save, tables, UsageError } from '../../src/index.js';
import { collect } from '../../src/records/record.js';
import { folderWith, root } from '../support/cli.js';
import { startSite } from '../support/site.js';

const shop = join(root, 'examples/shop.elog');
const firstPage = join(root, 'examples/shop/page-1.html');
const PRICES = '@field price number many\nprice(S,X) <- document(_,S), subelem(S,?.b,X).';

test('extract takes text, bytes or a loaded page', async () => {
  const html = '<html lang=de><b>1.250,5</b>';
  const page = await loadPage(join(folderWith({ 'p.html': html }), 'p.html'));
  for (const input of [html, Buffer.from(html), page])
    expect(compile(PRICES).extract(input)[0].price).toEqual([1250.5]);
  expect(compile(PRICES).extract(html, { raw: true })[0].price).toEqual(['1.250,5']);
});

test('extract refuses to fetch, and run follows the links', async () => {
  const wrapper = await loadWrapper(shop);
  const url = new URL(`file://${firstPage}`).href;
  expect(() => wrapper.extract(readFileSync(firstPage), { url })).toThrow(UsageError);
  const records = await collect(wrapper.run(firstPage));
  expect(records).toHaveLength(12);
  expect(records[1]).toMatchObject({ name: 'Oak bookshelf', price: { amount: 189, currency: 'USD' }, sku: 'LL-0108' });
});

test("run starts at the wrapper's own address", async () => {
  const site = await startSite({ '/': '<b>7</b>' });
  const wrapper = compile(PRICES.replace('document(_', `document("${site.url('/')}"`));
  expect(await collect(wrapper.run())).toEqual([{ price: [7], _source: site.url('/') }]);
});

test('a reporter hears of a rule that matches nothing', () => {
  const heard = [];
  compile(PRICES).extract('<i>7</i>', { reporter: { warn: ({ code }) => heard.push(code) } });
  expect(heard).toEqual(['no-match']);
});

test('a concept takes its words from an ontology beside the wrapper', async () => {
  const folder = folderWith({
    'w.elog': `@concept isWood from "woods.ttl" Wood
      @field wood many
      wood(S,X) <- document(_,S), subtext(S,\\var[Y],X), isWood(Y).`,
    'woods.ttl': `@prefix : <urn:x#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
      @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
      :Wood a owl:Class . :oak a :Wood ; skos:prefLabel "Oak" ; skos:altLabel "Eiche" .`,
  });
  const wrapper = await loadWrapper(join(folder, 'w.elog'));
  expect(wrapper.extract('<p>Eiche, steel and Oak</p>')[0].wood).toEqual(['Eiche', 'Oak']);
});

test('a wrapper may be named by a file URL, as a module names what lies beside it', async () => {
  expect(await collect((await loadWrapper(pathToFileURL(shop))).run(firstPage))).toHaveLength(12);
});

test.each(['https://shop.example/lamps', 'saved/page.html'])('extract refuses %s in place of markup', (address) => {
  expect(() => compile(PRICES).extract(address)).toThrow('Use wrapper.run(address)');
});

test('run throws where no page could be read, unless a reporter hears of it', async () => {
  const site = await startSite({ '/': '<b>7</b>' });
  const read = (paths, options) => collect(compile(PRICES).run(paths.map(site.url), options));
  await expect(read(['/gone'])).rejects.toMatchObject({ problem: { code: 'not-found' } });
  expect(await read(['/gone'], { reporter: { fail() {} } })).toEqual([]);
  expect(await read(['/gone', '/'])).toHaveLength(1);
});

test('save takes a plain list of records', async () => {
  const file = join(folderWith(), 'lamps.csv');
  const lamps = [
    { name: 'Lamp', price: null },
    { name: 'Vase', price: { amount: 5, currency: 'EUR' }, _source: 'a.html' },
  ];
  expect(await save(lamps, file)).toBe(2);
  expect(readFileSync(file, 'utf8')).toMatch(/^name,price.amount,price.currency.*\s+Lamp,,.*\s+Vase,5,EUR/);
});

const BOT_CHECK =
  '<title>Just a moment...</title><h1>Checking your <b>browser</b> before accessing the site</h1></html>';
const NAMED = `@field name one required
  item(S,X) <- document(_,S), subelem(S,?.li,X).
  name(S,X) <- item(_,S), subelem(S,.b,X).`;
const throwing = (code) => expect.objectContaining({ problem: expect.objectContaining({ code }) });

test.each([
  ['bot-check', NAMED, BOT_CHECK],
  ['bot-check', PRICES, BOT_CHECK],
  ['cut-off', PRICES, '<html><body><ul><li><b>19.50</b><li><b>2'],
  ['all-dropped', NAMED, '<ul><li><i>Lamp</i><li><i>Vase</i></ul>'],
])('extract throws %s, whatever it finds there', (code, text, html) => {
  expect(() => compile(text).extract(html)).toThrow(throwing(code));
  expect(() => compile(text).extract(html, { pageChecks: false, reporter: { warn() {} } })).not.toThrow();
});

test('extractValue checks the page too', async () => {
  const wrapper = await loadWrapper(join(root, 'examples/shop.w4f'));
  expect(() => wrapper.extractValue(BOT_CHECK)).toThrow(throwing('bot-check'));
});

test.each([
  ['not-a-wrapper', async () => compile(Buffer.from(PRICES))],
  ['not-a-wrapper', () => run(PRICES, '<b>1</b>')],
  ['not-records', () => save(compile(PRICES).run('<b>1</b>'), join(folderWith(), 'prices.csv'))],
  ...[{ concurrency: 0 }, { perHost: NaN }, { rate: 0 }, { limits: { maxNodes: NaN } }].map((options) => [
    'bad-option',
    () => run(shop, firstPage, options),
  ]),
])('wrong usage throws %s', (code, call) => expect(call()).rejects.toEqual(throwing(code)));

test('a call that is aborted before its first record throws', async () => {
  const signal = AbortSignal.abort(new Error('too slow'));
  await expect(tables(firstPage, { signal })).rejects.toThrow('too slow');
});

test("a logged result shows the verdict, and none of the run's options", async () => {
  const result = await run(compile(PRICES), '<b>1</b>', { headers: { authorization: 'Bearer hush' } });
  await collect(result.records);
  expect(inspect(result, { depth: 9 }) + JSON.stringify(result)).not.toContain('hush');
  expect(JSON.stringify(result.verdict)).toBe('{"isComplete":true,"failures":[]}');
});

test("a program's dates, addresses and sets are saved as values", async () => {
  const file = join(folderWith(), 'seen.csv');
  const added = { at: new Date(0), url: new URL('https://example.org/'), tags: new Set(['a', 'b']), mean: NaN };
  await save([added], file);
  expect(readFileSync(file, 'utf8')).toContain('1970-01-01T00:00:00.000Z,https://example.org/,a; b,');
  const hooks = { onRecord: (record) => ({ ...record, ...added }) };
  const [{ at }] = await collect(compile(PRICES).run('<b>1</b>', { hooks }));
  expect(at).toBe('1970-01-01T00:00:00.000Z');
});

test('save writes the rows of tables', async () => {
  const file = join(folderWith(), 'woods.csv');
  expect(await save(await tables('<table><tr><th>Wood<th>Price<tr><td>Oak<td>5<tr><td>Ash<td>7</table>'), file)).toBe(
    2,
  );
  expect(readFileSync(file, 'utf8')).toMatch(/^Wood,Price,_source\s+Oak,5,page\s+Ash,7,page/);
});
