import { expect, test } from 'vitest';
import { selectedPiece, tablesOfPieces } from '../../src/server/workbench/extension/pieces.js';

const url = 'https://shop.test/';
/** A `*` in a tag stands for the mark of an element whose own text is selected. */
const marked = (html) => html.replaceAll('*>', ' data-wrapsmith-selected>');
const tableOf = (...rows) =>
  `<table><thead><tr><th>Item<th>Total<tbody>${['Lamp 20', 'Desk 90', 'Rug 35']
    .map((text, row) => `<tr>${text.replace(/(\w+) ?/g, rows.includes(row) ? '<td*>$1' : '<td>$1')}`)
    .join('')}</table>`;
const ITEMS = '<ul><li><b*>1</b><i*>Parsing</i><li><b*>2</b><i*>Trees</i></ul>';

test.each([
  ['rows', tableOf(1, 2), 'Item,Total Desk,90 Rug,35'],
  ['one row', tableOf(1), 'Item,Total Desk,90'],
  ['one line past a table', `${tableOf(1, 2)}<p*>Taxes <b*>included</b>`, 'Item,Total Desk,90 Rug,35'],
  ['one row and one line', `<div>${tableOf(2)}</div><div class=foot*>Taxes included</div>`, 'Item,Total Rug,35'],
  ['loose text past a table', `<div*>${tableOf(1, 2)}Taxes included</div>`, 'Item,Total Desk,90 Rug,35'],
  ['the heading too', `<h2*>Orders</h2>${tableOf(0).replaceAll('<th>', '<th*>')}`, 'Item,Total Lamp,20'],
  [
    'a row that a cell spans',
    '<table><tr><th>Shop<th>Item<th>Total<tr><td rowspan=2>A<td>Lamp<td>20<tr><td*>Desk<td*>90</table>',
    'Shop,Item,Total A,Desk,90',
  ],
  ['one line past a list', `${ITEMS}<p*>Next page`, 'column_1,column_2 1,Parsing 2,Trees'],
  ['a list in a table of the layout', `<table><tr><td>Menu<td>${ITEMS}</table>`, 'column_1,column_2 1,Parsing 2,Trees'],
  ['cards of uneven length', '<div><p*>A<p*>1<p*>new</div><div><p*>B</div>', 'column_1,column_2,column_3 A,1,new B,,'],
])('a drag over %s', (_, html, table) => {
  const { columns, rows } = selectedPiece({ url, html: marked(html) });
  expect([columns, ...rows].join(' ')).toBe(table);
});

test('pieces of one shape make one typed table, also if one was stored without its page', () => {
  const html = marked(tableOf(1));
  const stored = { url, columns: ['Item', 'Total'], rows: [['Vase', '7']] };
  const [table, other] = tablesOfPieces([{ ...selectedPiece({ url, html }), html }, stored]);
  expect(other).toBeUndefined();
  expect(table.records).toMatchObject([
    { Total: 90, _provenance: { Total: { page: url, xpath: '/html/body/table/tbody/tr[2]/td[2]' } } },
    { Total: 7 },
  ]);
});
