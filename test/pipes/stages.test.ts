import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeChange } from '../../src/pipes/changes/describe.js';
import { startSite } from '../support/site.js';
import { pipeWith } from './support.js';

const FILES = {
  'shop.csv': 'name,price\nLamp,30\nVase,12\nRug,80\n',
  'wanted.csv': 'name,limit\nLamp,25\nVase,15\n',
};
const sources = { shop: { file: 'shop.csv', key: 'name' }, wanted: { file: 'wanted.csv', key: 'name' } };
const CHEAP = 'cheap(Name, Price) :- shop(Name, Price), wanted(Name, Limit), Price < Limit.';

function staged(stages, files = {}) {
  const made = pipeWith(
    { sources, stages, deliver: { out: { from: 'last', file: 'out.json' } } },
    { ...FILES, ...files },
  );
  const read = (file) => readFileSync(join(made.folder, file), 'utf8');
  return {
    run: made.run,
    rows: () => JSON.parse(read('out.json')).map(({ _source, ...record }) => Object.values(record).join(' ')),
    edit: (file, from, to) => writeFileSync(join(made.folder, file), read(file).replace(from, to)),
  };
}
const linesOf = ({ changes }) => changes.filter(({ node }) => node === 'last').map(describeChange);

describe('a stage', () => {
  const xmlql = `WHERE <record><name>$n</><price>$p</></> IN "shop", <record><name>$n</><limit>$l</></> IN "wanted", $p < $l
    CONSTRUCT <hit><name>$n</><price>$p</></>`;
  const both = ['shop', 'wanted'];
  test.each([
    ['filter', { from: 'shop', filter: 'price < 25' }, ['Vase 12'], '+ Lamp: price 20'],
    ['sort', { from: 'shop', sort: '-price', limit: 2 }, ['Rug 80', 'Lamp 30'], '~ Lamp: price 30 → 20'],
    [
      'map',
      { from: 'shop', map: { item: 'name', offer: 'only {{price}}' } },
      ['Lamp only 30', 'Vase only 12', 'Rug only 80'],
      '~ Lamp: offer only 30 → only 20',
    ],
    [
      'union',
      { union: both, label: 'list' },
      ['shop Lamp 30 ', 'shop Vase 12 ', 'shop Rug 80 ', 'wanted Lamp  25', 'wanted Vase  15'],
      '~ shop / Lamp: price 30 → 20',
    ],
    ['fuse', { fuse: both }, ['Lamp 30 25', 'Vase 12 15', 'Rug 80 '], '~ Lamp: price 30 → 20'],
    ['Datalog', { from: both, datalog: CHEAP, key: 'Name' }, ['Vase 12'], '+ Lamp: Price 20'],
    ['XML-QL', { from: both, xmlql, key: 'name' }, ['Vase 12'], '+ Lamp: price 20'],
  ])('of %s gives records, and passes a change on', async (_kind, last, baseline, line) => {
    const { run, rows, edit } = staged({ last });
    expect(await run()).toMatchObject({ failures: [], changes: [] });
    expect(rows()).toEqual(baseline);
    edit('shop.csv', '30', '20');
    expect(linesOf(await run())).toEqual([line]);
  });

  test('that fuses quotes the best price with its own shop, and tells of doubtful pairs', async () => {
    const offers = {
      'shop.csv': 'name,price,url\nOrla T8 Phone,300,https://a.example/1\nFernleaf Towel,9,https://a.example/2\n',
      'wanted.csv':
        'name,price,url\nPhone Orla T8,280,https://b.example/1\nCase for Orla T8 Phone,8,https://b.example/2\nFernleaf Towel Green,9,https://b.example/3\nFernleaf Towel White,9,https://b.example/4\n',
    };
    const { run, rows, edit } = staged({ last: { fuse: both, match: 'name', prefer: { price: 'lowest' } } }, offers);
    const { nodes } = await run();
    expect(rows()).toContain('Orla T8 Phone 280 https://b.example/1');
    expect(nodes.at(-1).warnings).toContainEqual(
      expect.objectContaining({ code: 'doubtful-pair', cause: expect.stringContaining('"Fernleaf Towel" (shop#2)') }),
    );
    edit('shop.csv', '300', '250');
    expect(linesOf(await run())).toEqual([expect.stringMatching(/^~ Orla T8 Phone: price 280 → 250.*a\.example/)]);
  });

  test('runs only when its input changes', async () => {
    const { run, edit } = staged({ few: { from: 'shop', filter: 'price < 50' }, last: { from: 'few', sort: 'price' } });
    const stagesRun = async () => (await run()).nodes.slice(2).map(({ node }) => node);
    expect(await stagesRun()).toEqual(['few', 'last']);
    edit('wanted.csv', '25', '26');
    expect(await stagesRun()).toEqual([]);
    edit('shop.csv', '12', '13');
    expect(await stagesRun()).toEqual(['few', 'last']);
  });

  test('whose program is edited is published anew, with no alert', async () => {
    const last = { from: both, datalog: 'cheap.dl', key: 'Name' };
    const { run, rows, edit } = staged({ last }, { 'cheap.dl': CHEAP });
    await run();
    edit('cheap.dl', '<', '>');
    expect(linesOf(await run())).toEqual([]);
    expect(rows()).toEqual(['Lamp 30']);
  });

  test('that fails keeps its data, and afterwards tells what it missed', async () => {
    const last = { from: both, datalog: 'cheap.dl', key: 'Name' };
    const { run, rows, edit } = staged({ last }, { 'cheap.dl': CHEAP });
    await run();
    edit('cheap.dl', 'wanted', 'wnated');
    edit('shop.csv', '30', '20');
    expect((await run()).failures).toMatchObject([{ at: { line: 1 }, cause: expect.stringContaining('wnated') }]);
    expect(rows()).toEqual(['Vase 12']);
    edit('cheap.dl', 'wnated', 'wanted');
    expect(linesOf(await run())).toEqual(['+ Lamp: Price 20']);
  });
});

describe('a source', () => {
  const table = (price) =>
    `<html lang=de><table><tr><th>Ware<th>Preis<tr><td>Lampe<td>${price},50<tr><td>Vase<td>1.200,00</table>`;
  const product = (price) =>
    `<h1>Lamp</h1><script type="application/ld+json">{"@type": "Product", "name": "Lamp",
     "offers": {"@type": "Offer", "price": "${price}", "priceCurrency": "EUR"}}</script>`;
  const story = (price) =>
    `<h1>Lamp</h1><p>The brass lamp that stood in the window all winter now costs ${price} euros.`;
  const w4f = 'EXTRACTION_RULES\nhtml->tr[1].td[1].txt;\n';
  test.each([
    ['tables', (url) => ({ tables: url }), table, /^~ Lampe: Preis 30.5 → 20.5$/],
    ['harvest', (url) => ({ harvest: url, domain: 'product' }), product, /^~ Lamp: price 30\b.* → 20\b/],
    ['read', (url) => ({ read: url, crawl: true }), story, /^~ .*text .*30 euros.* → .*20 euros/],
    ['a W4F wrapper', (url) => ({ wrapper: 'a.w4f', pages: url }), table, /^~ .*30,50 → 20,50$/],
  ])('of %s tells of one changed price', async (_kind, source, page, line) => {
    const routes = { '/': page(30) };
    const { run } = pipeWith({ sources: { last: source((await startSite(routes)).url()) } }, { 'a.w4f': w4f });
    expect((await run()).failures).toEqual([]);
    routes['/'] = page(20);
    expect(linesOf(await run())).toEqual([expect.stringMatching(line)]);
  });

  test('that is saved again by a spreadsheet has not changed', async () => {
    const { run, edit } = staged({ last: { from: 'shop', sort: 'name' } });
    await run();
    edit('shop.csv', /.*/s, '\uFEFFname;price\r\nRug;80\r\n;\r\nLamp;30\r\nVase;12\r\n');
    expect(await run()).toMatchObject({ failures: [], changes: [] });
  });
});
