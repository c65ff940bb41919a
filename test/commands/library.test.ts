import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { compile, loadPage, loadWrapper, save, UsageError } from '../../src/index.js';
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

test('extract throws where a bot check is why it finds nothing', () => {
  const html = '<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1></html>';
  expect(() => compile(PRICES).extract(html)).toThrow(
    expect.objectContaining({ problem: expect.objectContaining({ code: 'bot-check' }) }),
  );
  expect(() => compile(PRICES).extract(html, { pageChecks: false, reporter: { warn() {} } })).not.toThrow();
});
