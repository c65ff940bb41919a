import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../../../src/commands/agent.js';
import { readSchema } from '../../../src/engine/load.js';
import { folderWith, root } from '../../support/cli.js';
import { startSite } from '../../support/site.js';
import { violationsIn } from '../../support/xml.js';

const stocks = (name) => join(root, 'examples/stocks', name);
const DTD = '<!ELEMENT L (R+)><!ELEMENT R (NAME, PRICE?)><!ELEMENT NAME (#PCDATA)><!ELEMENT PRICE (#PCDATA)>';

async function runAgent(file, pages, options = {}) {
  const problems = [];
  const hear = (problem) => problems.push(problem);
  const result = await agent(file, pages, { reporter: { warn: hear, fail: hear }, ...options });
  return { ...result, problems, pairs: result.records.map(({ NAME, PRICE }) => [NAME, PRICE]) };
}

const onPage = (html, options) =>
  runAgent(stocks('stocks.kb'), join(folderWith({ 'a.html': html }), 'a.html'), options);

function withAxioms(axioms, files, { page, ...options } = {}) {
  const folder = folderWith({ 'a.kb': `init P. goal G. output "a.dtd". ${axioms}`, 'a.dtd': DTD, ...files });
  return runAgent(join(folder, 'a.kb'), page ?? join(folder, 'a.html'), options);
}

test.each([
  [
    'table.html',
    8,
    [
      ['Alpine Cables', 2084],
      ['Lake & River Bank', 418.5],
      ['Summit Watches', 710],
    ],
  ],
  [
    'pre.html',
    9,
    [
      ['Harbour Mills', 24009.75],
      ['Northern Glass', 3446.56],
      ['Old Town Tramways', 6718.86],
    ],
  ],
  [
    'german.html',
    9,
    [
      ['Talbräu AG', 1120],
      ['Südzement AG', 27.9],
    ],
  ],
])('valid shares from %s', async (page, DAY, expected) => {
  const { pairs, records, toXml } = await runAgent(stocks('stocks.kb'), stocks(page));
  expect(pairs).toEqual(expected);
  expect(records.at(-1).DATE).toEqual({ DAY, MONTH: 'april', YEAR: 1999 });
  expect(violationsIn(await readSchema(stocks('shares.dtd')), toXml())).toEqual([]);
});

test('a row without its price is dropped with a warning', async () => {
  const { toXml, problems } = await onPage(
    '<h1>9 April 1999</h1><table><tr><th>Name<th>Price<tr><td>ABB<td>2084<tr><td>UBS<td>-</table>',
  );
  expect(toXml().replace(/>\s+/g, '>')).toContain(
    '<LISTSHARES><SHARE><NAME>ABB</NAME><PRICE>2084</PRICE><DATE><DAY>9</DAY><MONTH>april</MONTH><YEAR>1999</YEAR></DATE></SHARE></LISTSHARES>',
  );
  expect(problems).toMatchObject([{ code: 'dropped-row', cause: 'row 2, "UBS", is left out: it has no valid PRICE' }]);
});

test.each([
  ['no header', '<table><tr><td>A AG<td>+1%<td>5.5<tr><td>B AG<td>-2%<td>7<tr><td>C AG<td>0%<td>n/a</table>'],
  ['gaps that do not line up', '<pre>Name  Price\nA AG      5.5\nB AG  7</pre>'],
  ['a struck-out price', '<table><tr><th>Name<th>Price<tr><td>A AG<td><s>9</s> 5.5<tr><td>B AG<td>7</table>'],
  [
    'a longer table that is hidden',
    `<table hidden>${'<tr><td>X<td>1'.repeat(5)}</table><pre>Name  Price\nA AG  5.5\nB AG  7</pre>`,
  ],
])('reads a page with %s', async (_why, html) => {
  expect((await onPage(`<p>9 April 1999</p>${html}`)).pairs).toEqual([
    ['A AG', 5.5],
    ['B AG', 7],
  ]);
});

test('an ambiguous date is not guessed', async () => {
  const html = '<p>03/04/1999<pre>Name  Price\nA  5\nB  7</pre>';
  expect((await onPage(html)).problems).toMatchObject([
    { code: 'plan-failed', cause: expect.stringContaining('03/04/1999') },
  ]);
  expect((await onPage(html, { locale: 'en-GB' })).records[0].DATE).toEqual({ DAY: 3, MONTH: 'april', YEAR: 1999 });
});

test('a page on which the plan fails names the actions, and the others go on', async () => {
  const page = join(folderWith({ 'a.html': '<p>Closed on 9 April 1999' }), 'a.html');
  const { records, problems } = await runAgent(stocks('stocks.kb'), [page, stocks('pre.html')], { provenance: true });
  expect(problems).toMatchObject([
    { at: { file: page }, cause: expect.stringContaining('findbigtable and findbigpretable found nothing') },
  ]);
  expect(records[0]._provenance).toMatchObject({
    PRICE: { text: '24009.75', line: 9 },
    DATE: { text: 'April 9, 1999', line: 5 },
  });
});

test('a concept picks the column', async () => {
  const axioms = `P: t -> T. T: c -> C. C: extractname -> G. action t = table(2). action c = column(NAME, "^Land", isCountry).`;
  const { pairs } = await withAxioms(axioms, { 'a.html': '<table><tr><td>Oslo<td>Norway<tr><td>Lima<td>Peru</table>' });
  expect(pairs).toEqual([
    ['Norway', null],
    ['Peru', null],
  ]);
});

const FOLLOWING = `P: see -> [Link; not Link]. Link: go -> List. List: read -> G.
  action see = exists("a.all"). action go = follow("a.all"). action read = wrapper("w.elog").`;
const LIST = {
  'w.elog': '@record item\nitem(S,X) <- document(_,S), subelem(S,?.li,X).\nname(S,X) <- item(_,S), subelem(S,.b,X).',
  'b.html': '<li><b>A</b><li><b>B</b>',
};

test('follows a link, between saved pages or on the web, and runs a wrapper there', async () => {
  const start = '<a class=all href=b.html>All</a>';
  const site = await startSite({ '/': start, '/b.html': LIST['b.html'] });
  for (const page of [undefined, site.url()]) {
    const { pairs } = await withAxioms(FOLLOWING, { ...LIST, 'a.html': start }, { page });
    expect(pairs).toEqual([
      ['A', null],
      ['B', null],
    ]);
  }
});

test('a page on the web cannot lead to a local file', async () => {
  const site = await startSite({ '/': `<a class=all href="file://${join(folderWith(LIST), 'b.html')}">All</a>` });
  expect(await withAxioms(FOLLOWING, LIST, { page: site.url() })).toMatchObject({
    records: [],
    problems: [{ code: 'forbidden-file' }],
  });
});

test("a user's primitives sense and set values, and uneven columns are refused", async () => {
  const axioms = `P: n -> [N; not N]. N: p -> C. C: extractname -> D. D: extractprice -> G.
    action n = texts(NAME, "b"). action p = texts(PRICE, "i").`;
  const primitives = {
    texts({ select, set }, key, selector) {
      set(key, select(selector));
      return select(selector).length > 0;
    },
  };
  const on = (html) => withAxioms(axioms, { 'a.html': html }, { primitives });
  expect((await on('<b>A</b><i>1</i><b>B</b><i>2</i>')).pairs).toEqual([
    ['A', '1'],
    ['B', '2'],
  ]);
  expect((await on('<b>A</b><b>B</b><i>2</i>')).problems).toMatchObject([{ code: 'uneven-columns' }]);
  expect((await on('<p>None')).problems).toMatchObject([{ code: 'plan-failed' }]);
});
