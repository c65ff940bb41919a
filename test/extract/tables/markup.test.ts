import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pickTables } from '../../../src/extract/tables/pick.js';
import { selectionToTable } from '../../../src/extract/tables/selection.js';
import { compileCss } from '../../../src/page/css.js';
import { parsePage } from '../../../src/page/page.js';
import { linesOf, tablesIn } from './support.js';

const AB = '<tr><th>A<th>B';

test.each([
  ['spans are repeated', `${AB}<tr><td rowspan=2>x<td>1<tr><td>2<tr><td colspan=2>y`, ['A|B', 'x|1', 'x|2', 'y|y']],
  [
    'rowspan=0 ends with its group',
    `${AB}<tr><td rowspan=0>x<td>1<tr><td>2<tbody><tr><td>y<td>3`,
    ['A|B', 'x|1', 'x|2', 'y|3'],
  ],
  ['a span past the edge adds nothing', `${AB}<tr><td>x<td colspan=99 rowspan=99>1`, ['A|B', 'x|1']],
  ['short rows are padded', `${AB}<tr><td>x<tr><td>y<td>2`, ['A|B', 'x|', 'y|2']],
  [
    'stacked headers are joined, each name once',
    '<tr><th rowspan=2>Port<th colspan=2>Ships<tr><th>In<th>Out<tr><td>Vigo<td>1<td>2',
    ['Port|Ships / In|Ships / Out', 'Vigo|1|2'],
  ],
  ['row headers are values', '<tr><td><th>B<tr><th>x<td>1<tr><th>y<td>2', ['|B', 'x|1', 'y|2']],
  [
    'labels down the side make no header',
    '<tr><th>Born<td>1970<tr><th>Died<td>2020',
    ['column_1|column_2', 'Born|1970', 'Died|2020'],
  ],
  ['a bold first row is a header', '<tr><td><b>A</b><td><b>B</b><tr><td>x<td>y', ['A|B', 'x|y']],
  ['names above figures are a header', '<tr><td>A<td>B<tr><td>x<td>1<tr><td>y<td>2', ['A|B', 'x|1', 'y|2']],
  ['repeated headers and empty rows go', `${AB}<tr><td>x<td>1<tr><td><td>${AB}<tr><td>y<td>2`, ['A|B', 'x|1', 'y|2']],
  ['the foot comes last', `<thead>${AB}<tfoot><tr><td>Sum<td>1<tbody><tr><td>x<td>1`, ['A|B', 'x|1', 'Sum|1']],
  ['hidden rows go', `${AB}<tr hidden><td>x<td>1<tr><td>y<td>2`, ['A|B', 'y|2']],
  [
    'footnote marks go',
    `${AB}<tr><td>x<sup><a href="#n1">[1]</a></sup><td>1<a href="#n2"><sup>2</sup></a>`,
    ['A|B', 'x|1'],
  ],
  ['other superscripts stay', `${AB}<tr><td>m<sup>2</sup><td>1`, ['A|B', 'm²|1']],
  ['sort keys go', `${AB}<tr><td><span class=sortkey>0</span>x<td><i style="display:none">9</i>1`, ['A|B', 'x|1']],
  ['what wide screens show stays', `${AB}<tr><td class="d-none d-md-table-cell">x<td>1`, ['A|B', 'x|1']],
])('%s', (_, rows, lines) => {
  expect(tablesIn(`<table>${rows}</table>`).map(linesOf)).toEqual([lines]);
});

test('an ARIA grid is a table', () => {
  const row = (role, ...texts) => `<div role=row>${texts.map((text) => `<p role=${role}>${text}</p>`).join('')}</div>`;
  const sparse = '<div role=row><p role=gridcell aria-colindex=2>2</p></div>';
  const html = `<div role=grid aria-label=Stock>${row('columnheader', 'A', 'B')}${row('gridcell', 'x', 1)}${sparse}</div>`;
  expect(tablesIn(html).map((table) => [table.caption, ...linesOf(table)])).toEqual([['Stock', 'A|B', 'x|1', '|2']]);
});

test('a nested table follows its outer one', () => {
  const html = `<table>${AB}<tr><td>x<td><table><tr><th>C<th>D<tr><td>1<td>2</table></table>`;
  expect(tablesIn(html).map(linesOf)).toEqual([
    ['A|B', 'x|C D 1 2'],
    ['C|D', '1|2'],
  ]);
});

test.each([
  ['a caption', `<table><caption>Ports</caption>${AB}<tr><td>x<td>1</table>`],
  ['a figure', `<figure><table>${AB}<tr><td>x<td>1</table><figcaption>Ports</figcaption></figure>`],
  ['a row across the top', `<table><tr><th colspan=2>Ports${AB}<tr><td>x<td>1</table>`],
])('the title comes from %s', (_, html) => {
  expect(tablesIn(html).map((table) => [table.caption, ...linesOf(table)])).toEqual([['Ports', 'A|B', 'x|1']]);
});

test('notes across the foot are no rows', () => {
  const [table] = tablesIn(`<table>${AB}<tr><td>x<td>1<tr><td colspan=2>Source: the port authority</table>`);
  expect([linesOf(table), table.notes]).toEqual([['A|B', 'x|1'], ['Source: the port authority']]);
});

test.each([
  ['a role', '<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>'],
  ['one row', '<table><tr><td>Home<td>About<td>Contact</table>'],
  ['regions of a page', '<table><tr><td>Logo<td><h1>Shop</h1><tr><td>Menu<td><h2>News</h2><p>Text</table>'],
  ['a form', '<table><tr><td>Name<td><input><tr><td>Mail<td><input></table>'],
  ['a menu', `<nav><table>${AB}<tr><td>x<td>1</table></nav>`],
])('layout is told by %s', (_, html) => {
  expect(tablesIn(html)).toEqual([]);
});

test('data inside a layout table is found', () => {
  const html = `<table><tr><td>Menu<td><table>${AB}<tr><td>x<td>1</table><tr><td>Left<td>Right</table>`;
  expect(tablesIn(html).map(linesOf)).toEqual([['A|B', 'x|1']]);
});

test('spans count towards the limit on cells', () => {
  const html = `<table><tr>${'<th colspan=1000>a'.repeat(200)}${'<tr><td>b'.repeat(200)}</table>`;
  expect(() => tablesIn(html)).toThrow(/more than 10,000,000 cells.*--max-cells/s);
});

test('any spans give a rectangle that keeps every cell', () => {
  const span = fc.constantFrom('1', '1', '2', '3', '0', '-1', 'x', '2;');
  const rows = fc.array(fc.array(fc.tuple(span, span), { minLength: 2, maxLength: 4 }), { minLength: 2, maxLength: 5 });
  const property = fc.property(rows, (spans) => {
    let count = 0;
    const cell = ([across, down]) => `<td colspan="${across}" rowspan="${down}">c${count++}`;
    const [{ grid }] = tablesIn(
      `<table><caption>T</caption>${spans.map((row) => `<tr>${row.map(cell).join('')}`).join('')}`,
    );
    expect(new Set(grid.map((row) => row.length)).size).toBe(1);
    expect(new Set(grid.flat().filter(({ text }) => text)).size).toBe(count);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  [2, ['Imports']],
  ['EXPORTS', ['Exports']],
  ['zurich', ['Imports']],
  ['Land', ['Exports', 'Imports']],
  [3, []],
])('picking %s', (wanted, captions) => {
  const tables = tablesIn(`<table><caption>Exports</caption><tr><th>Land<th>B<tr><td>x<td>1</table>
    <table><caption>Imports</caption><tr><th>Land<th>Less exports<tr><td>Zürich<td>1</table>`);
  expect(pickTables(tables, wanted).map(({ caption }) => caption)).toEqual(captions);
});

test.each([
  [
    'lone children replace their parents',
    'div',
    '<div><ul><li><p><b>a</b><i>1</i></p><li><b>b</b><i>2</i></ul></div>',
    ['a|1', 'b|2'],
  ],
  ['nodes without text go', 'ul', '<ul><li><img><b>a</b> <i>1</i><li><hr><li><img><b>b</b></ul>', ['a|1', 'b|']],
  [
    'an empty value keeps its column',
    'ul',
    '<ul><li><b>a</b><i>1</i><u>x</u><li><b>b</b><i></i><u>y</u></ul>',
    ['a|1|x', 'b||y'],
  ],
  ['paragraphs are rows', 'div', '<div><p>One</p><p>Two</p></div>', ['One', 'Two']],
  ['several nodes are rows', '.x', '<p class=x><b>a</b>1<p>no<p class=x><b>b</b>2', ['a|1', 'b|2']],
])('in a selection, %s', (_, selector, html, lines) => {
  const { tree } = parsePage(html);
  expect(linesOf(selectionToTable(tree, compileCss(selector)(tree, 0))).slice(1)).toEqual(lines);
});
