// Documents as Chromium prints them.
import { describe, expect, test } from 'vitest';
import { readPage } from '../../../src/page/read-page.js';
import { textOf } from '../../../src/page/text.js';
import { hasChromium } from '../../support/browser.js';
import { folderWith, jsonLines, wrapsmith } from '../../support/cli.js';
import { tableHtml, tablesOf, textsOf, usePrinter } from './support.js';

const STYLES = {
  'a full grid': 'td, th { border: 1px solid }',
  'no lines': '',
  'lines between rows': 'tr { border-bottom: 1px solid #999 }',
  'three lines': 'table, thead { border-block: 1px solid }',
  stripes: 'thead, tbody tr:nth-child(even) { background: #dde }',
};
const GOODS = ['Oak shelf', 'Brass hinge', 'Wood glue', 'Steel bracket', 'Pine board', 'Sanding block', 'Wall plug'];
const stock = (count) => [
  ['Code', 'Article', 'Stock', 'Price'],
  ...Array.from({ length: count }, (_, n) => [`A-${100 + n}`, GOODS[n % 7], String((n * 37) % 500), `${n + 3}.50`]),
];
const prose = (name, count) =>
  Array.from({ length: count }, (_, n) => `${name}${n} is a sentence that runs on for a while and then ends.`).join(
    ' ',
  );

describe.skipIf(!hasChromium)('printed', () => {
  const print = usePrinter();
  const read = async (html, options) => readPage(await print(html, options));

  test.each(Object.entries(STYLES).flatMap((style) => ['left', 'center'].map((align) => [...style, align])))(
    'tables side by side have their own titles, with %s',
    async (_, css, align) => {
      const left = stock(4);
      const right = [['Boat', 'Seats'], ...['Tern', 'Skua', 'Petrel'].map((name, n) => [name, String(12 + n)])];
      const titled = (title, rows) =>
        `<div><p style="text-align: ${align}; margin: 4pt 0">${title}</p>${tableHtml(rows)}</div>`;
      const pair = titled('Table 1. Stock', left) + titled('Table 2. Ferries', right);
      const page = await read(
        `<style>${css}</style><div style="display: flex; gap: 40pt">${pair}</div><p>${prose('After', 4)}`,
      );
      expect(textsOf(page, 'caption')).toEqual(['Table 1. Stock', 'Table 2. Ferries']);
      expect(tablesOf(page)).toEqual([left, right]);
    },
  );

  test.each(['left', 'center'])(
    'names of groups with no rules between them, set %s, head their own columns',
    async (align) => {
      const years = ['30/6/23', '30/6/24', '30/6/25'].map(
        (year) => `<th colspan=2 style="border-inline: 0; text-align: ${align}">${year}`,
      );
      const rows = GOODS.slice(0, 3).map((name, n) => `<tr><td>${name}${`<td>${n + 1}00<td>${n}.5`.repeat(3)}`);
      const page = await read(`<style>table, td, th { border: 1px solid }</style>
      <table><tr><th rowspan=2>Article${years.join('')}<tr>${'<th>Units<th>Share'.repeat(3)}${rows.join('')}</table>`);
      expect(tablesOf(page)[0][0].slice(0, 5)).toEqual([
        'Article',
        '30/6/23 / Units',
        '30/6/23 / Share',
        '30/6/24 / Units',
        '30/6/24 / Share',
      ]);
    },
  );

  describe.each(Object.entries(STYLES))('a table with %s', (_, css) => {
    const style = `<style>${css}</style>`;

    test('between paragraphs, with an empty and a wrapped cell', async () => {
      const rows = stock(5);
      rows[2][1] = 'Brass hinge with six screws and a long pin for heavy garden doors';
      rows[4][2] = '';
      const narrow = '<style>td:nth-child(2) { width: 110pt }</style>';
      const page = await read(`${style}${narrow}<p>${prose('A', 4)}</p>${tableHtml(rows)}<p>${prose('B', 4)}</p>`);
      expect(tablesOf(page)).toEqual([rows]);
      expect(textsOf(page, 'p')).toEqual([prose('A', 4), prose('B', 4)]);
    });

    test('with a stacked header', async () => {
      const page = await read(`${style}<style>th, td { text-align: center }</style><table>
        <thead><tr><th rowspan=2>Port<th colspan=2>Goods loaded<th colspan=2>Goods landed
        <tr><th>2023<th>2024<th>2023<th>2024
        <tbody><tr><td>Bergen<td>120<td>135<td>410<td>395<tr><td>Cadiz<td>85<td>90<td>77<td>81
        <tr><td>Gdynia<td>240<td>251<td>198<td>204</table>`);
      const [[names, first, ...others]] = tablesOf(page);
      expect(names.join('|')).toBe(
        'Port|Goods loaded / 2023|Goods loaded / 2024|Goods landed / 2023|Goods landed / 2024',
      );
      expect([first, others.length]).toEqual([['Bergen', '120', '135', '410', '395'], 2]);
    });

    test.each(['table-header-group', 'table-row-group'])('over several pages, its header a %s', async (display) => {
      const page = await read(`${style}<style>thead { display: ${display} }</style>${tableHtml(stock(90))}`, {
        displayHeaderFooter: true,
        headerTemplate: '<p style="font-size: 8pt; margin: 0 2cm">Stock list</p>',
        footerTemplate: '<p style="font-size: 8pt; margin: auto">Page <span class="pageNumber"></span></p>',
      });
      expect(textsOf(page, 'td[data-page="3"]')).not.toEqual([]);
      expect(tablesOf(page)).toEqual([stock(90)]);
      expect(textOf(page.tree, 0)).not.toMatch(/Stock list|Page/);
    });
  });

  test.each(['a full grid', 'lines between rows'])('with %s, a cell that spans rows is repeated', async (name) => {
    const page = await read(`<style>${STYLES[name]}</style><table><tr><th>Land<th>Port<th>Ships
      <tr><td rowspan=2>Spain<td>Cadiz<td>85<tr><td>Vigo<td>60
      <tr><td rowspan=3>Norway<td>Bergen<td>120<tr><td>Oslo<td>20<tr><td>Narvik<td>2</table>`);
    expect(tablesOf(page)[0].join(' ')).toBe(
      'Land,Port,Ships Spain,Cadiz,85 Spain,Vigo,60 Norway,Bergen,120 Norway,Oslo,20 Norway,Narvik,2',
    );
  });

  test.each([
    ['one under the other', 'column'],
    ['side by side', 'row'],
  ])('two tables without lines, %s, stay apart', async (_, direction) => {
    const both = [stock(3), stock(4).map((row) => row.slice(1))];
    const style = `display: flex; flex-direction: ${direction}; gap: 14pt 40pt; align-items: start`;
    expect(tablesOf(await read(`<div style="${style}">${both.map(tableHtml).join('')}</div>`))).toEqual(both);
  });

  test.each([
    [2, 'left'],
    [3, 'justify'],
  ])('%i columns of text, aligned %s, are read in order and make no table', async (count, align) => {
    const paragraphs = ['A', 'B', 'C', 'D'].map((name) => prose(name, 9));
    const page = await read(`<h1>The year in the harbour</h1>
      <div style="columns: ${count}; column-gap: 20pt; text-align: ${align}"><p>${paragraphs.join('<p>')}</div>`);
    expect(textOf(page.tree, 0)).toBe(`The year in the harbour ${paragraphs.join(' ')}`);
    expect(tablesOf(page)).toEqual([]);
  });

  test('headings, list items and pairs get their own elements', async () => {
    const page = await read(`<h1>Permit</h1><p>${prose('A', 5)}<h2>Holder</h2>
      <p>Name: North Quay Ltd<br>Valid until: 3 May 2026<p>• Keep it on board<br>• Show it on request`);
    expect(textsOf(page, 'h1, h2')).toEqual(['Permit', 'Holder']);
    expect(textsOf(page, 'dt, dd')).toEqual(['Name:', 'North Quay Ltd', 'Valid until:', '3 May 2026']);
    expect(textsOf(page, 'li')).toEqual(['Keep it on board', 'Show it on request']);
  });

  test.each([
    ['rows far apart', 'td, th { padding: 16pt }', (text) => text, (text) => text],
    [
      'a line of small type in each row',
      '',
      (text) => `${text}<br><small>in stock</small>`,
      (text) => `${text} in stock`,
    ],
  ])('a table with %s is read to its end', async (_, css, marked, seen) => {
    const rowsWith = (change) => stock(3).map((row, y) => (y > 0 ? row.with(1, change(row[1])) : row));
    const page = await read(`<style>td { vertical-align: top } ${css}</style>${tableHtml(rowsWith(marked))}`);
    expect(tablesOf(page)).toEqual([rowsWith(seen)]);
  });

  test.each([
    ['no lines', ''],
    ['lines between columns', 'table, thead { border: 1px solid } td, th { border-inline: 1px solid }'],
  ])('with %s, rows of text whose cells are centred in their height stay whole', async (_, css) => {
    const rows = [
      ['Berth', 'Keeper', 'Goods'],
      ...['North', 'South', 'East', 'West', 'Outer'].map((side, n) => [
        n < 3 ? side : `${side} harbour basin`,
        n < 3 ? `${side} Harbour Board` : 'Town',
        'Timber Grain Cement',
      ]),
    ];
    const page = await read(`<style>td { width: 70pt } ${css}</style>${tableHtml(rows)}`);
    expect(tablesOf(page)).toEqual([rows]);
  });

  test('a currency sign at the far side of its cell joins its figure', async () => {
    const rows = stock(3).map((row, y) => (y > 0 ? row.with(3, `$ ${row[3]}`) : row));
    const html = tableHtml(rows).replace(/\$ ([\d.]+)/g, '<div class=sum><span>$$</span><span>$1</span></div>');
    const css = '.sum { display: flex; justify-content: space-between; width: 140pt }';
    expect(tablesOf(await read(`<style>${css}</style>${html}`))).toEqual([rows]);
  });

  test('a raised note number does not join its figure', async () => {
    const rows = stock(3);
    rows[1][3] = '5.3<sup>1</sup>';
    expect(tablesOf(await read(tableHtml(rows)))[0][1][3]).toBe('5.3¹');
  });

  function invoice(count) {
    const items = Array.from({ length: count }, (_, n) => ({
      article: `${GOODS[(n + count) % 7]} no. ${n + 1}`,
      quantity: ((n * 7 + count) % 9) + 11,
      price: n + count + 0.25,
    }));
    const total = items.reduce((sum, { quantity, price }) => sum + quantity * price, 0);
    const [number, customer] = [`INV-${2000 + count}`, `Workshop ${'ABCDEFG'[count % 7]} Ltd`];
    const rows = items.map(({ article, quantity, price }) => [article, quantity, price, (quantity * price).toFixed(2)]);
    const html = `<h1>Invoice</h1>
      <div style="display: flex; justify-content: space-between">
        <p><b>Bill to</b><br>${customer}<br>${count} Quay Street<br>Leith</p>
        <p>Invoice number: ${number}<br>Date: ${(count % 28) + 1} March 2025<br>Terms: 30 days</p>
      </div>
      <style>table { width: 100%; margin-top: 20pt } thead { border-bottom: 1px solid } th + th { text-align: right }</style>
      ${tableHtml([['Article', 'Quantity', 'Price', 'Amount'], ...rows])}
      <p style="text-align: right"><b>Total due: ${total.toFixed(2)}</b><p>Thank you for your order.`;
    return { html, items, head: { number, customer, total } };
  }

  test('wrappers learned from one invoice read five others', async () => {
    const invoices = [4, 1, 2, 9, 33, 70].map(invoice);
    const files = {};
    for (const [index, { html }] of invoices.entries()) files[`${index}.pdf`] = await print(html);
    const [first, ...others] = invoices;
    const [page, ...pages] = Object.keys(files);
    const asSeen = (record) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, `${value}`]));
    const cwd = folderWith({
      ...files,
      'head.json': JSON.stringify([{ page, record: { ...first.head, total: first.head.total.toFixed(2) } }]),
      'items.json': JSON.stringify([{ page, records: first.items.slice(0, 2).map(asSeen) }]),
    });
    async function learnAndRun(name) {
      const learned = await wrapsmith(['learn', `${name}.json`, '-o', `${name}.elog`], { cwd });
      expect(learned.status, learned.stderr).toBe(0);
      return jsonLines((await wrapsmith(['run', `${name}.elog`, ...pages, '--format', 'jsonl'], { cwd })).stdout);
    }
    expect(await learnAndRun('head')).toEqual(others.map(({ head }, index) => ({ ...head, _source: pages[index] })));
    expect(await learnAndRun('items')).toEqual(
      others.flatMap(({ items }, index) => items.map((item) => ({ ...item, _source: pages[index] }))),
    );
  });
});
