import { expect, test } from 'vitest';
import { closedColumns } from '../../../src/formats/open-columns.js';
import { compileElog } from '../../../src/extract/elog/compile.js';
import { crawl, extract } from './support.js';

const SPECS = '@field specs labels\nspecs(S,X) <- document(_,S), subelem(S,css(".s"),X).\n';
const PAIR = { code: 'A-1', net_weight: '2 kg' };

test.each([
  ['row headers', '<table><tr><th>Code<td>A-1<tr><th>Net weight<td>2 kg</table>', PAIR],
  [
    'plain cells under a header',
    '<table><tr><th colspan=2>Data<tr><td>Code<td>A-1<tr><td>Net weight<td>2 kg</table>',
    PAIR,
  ],
  ['two pairs in a row', '<table><tr><th>Code<td>A-1<th>Net weight<td>2 kg</table>', PAIR],
  ['terms under a heading', '<h2>Data</h2><dl><dt>Code<dd>A-1<dt>Net weight:<dd>2 kg</dl>', PAIR],
  ['colons under a caption', '<p>Data:</p><ul><li><b>Code:</b> A-1<li>Net weight: 2 kg</ul>', PAIR],
  ['one line', '<p>Code: A-1 | Net weight: 2 kg</p>', PAIR],
  [
    'pairs of elements',
    '<p><span>Code</span><span>A-1</span></p><div><div>Net weight</div><div>2 kg</div></div>',
    PAIR,
  ],
  [
    'an empty value',
    '<table><tr><td>Colour<td><tr><td>Code<td>A-1</table><dl><dt>Size<dd><dt>Age<dd>3</dl>',
    { code: 'A-1', age: '3' },
  ],
  ['several descriptions', '<dl><dt>Größe<dd>S<dd>M</dl>', { größe: 'S, M' }],
  ['a colon in a value', '<dl><dt>Title<dd>Alien: Resurrection</dl>', { title: 'Alien: Resurrection' }],
  ['a label twice', '<p>Tag: a</p><p>Tag: b</p><p>Tag: a</p>', { tag: 'a; b' }],
  ['a table of records', '<table><tr><th>Size<th>Code<th>Price<tr><td>S<td>A-1<td>$5</table>', {}],
  ['a name of objects', '<p>Constructor: Aldo</p>', { constructor: 'Aldo' }],
])('labels become fields: %s', (_, html, fields) => {
  expect(extract(SPECS, `<div class=s>${html}</div>`).records).toEqual([fields]);
});

test('a declared label is typed and always there, and none takes the place of another field', () => {
  const rules = `@field specs.price money\n@field specs.age number\n${SPECS}name(S,X) <- document(_,S), subelem(S,.h1,X).`;
  const { records } = extract(rules, '<h1>Rope</h1><dl class=s><dt>Name<dd>R<dt>Price<dd>€5.50</dl>', {
    provenance: true,
  });
  expect(records).toMatchObject([
    { name: 'Rope', specs_name: 'R', price: { amount: 5.5, currency: 'EUR' }, age: null },
  ]);
  expect(records[0]._provenance.specs_name.xpath).toMatch(/dd\[1\]$/);
  const { columns } = compileElog({ file: 'w.elog', text: rules });
  expect(closedColumns(columns, records).map(({ name }) => name)).toEqual(['price', 'age', 'specs_name', 'name']);
});

test('patterns may be called labels and thread', () => {
  const rules =
    'labels(S,X) <- document(_,S), subelem(S,.b,X).\nthread(S,X) <- labels(S,X), labels(S,X).\n@field labels one';
  expect(extract(rules, '<b>Code: 1</b>').records).toEqual([{ labels: 'Code: 1', thread: 'Code: 1' }]);
});

test.each([
  [`@field other.age number\n${SPECS}other(S,X) <- document(_,S), subelem(S,.b,X).`, /@field other labels/],
  [`${SPECS}inner(S,X) <- specs(_,S), subelem(S,.b,X).`, /no patterns under it/],
  [`@thread specs\n${SPECS}`, /records with fields/],
])('a misplaced directive is refused', (rules, message) => {
  expect(() => extract(rules, '')).toThrow(message);
});

const THREAD =
  '@thread post\npost(S,X) <- document(_,S), subelem(S,css(".c"),X).\nwho(S,X) <- post(_,S), subelem(S,?.b,X).';

test.each([
  [
    'inside',
    '<div class=c><b>a</b><div class=c><b>b</b><div class=c><b>c</b></div></div></div><div class=c><b>d</b></div>',
  ],
  [
    'after',
    '<ul><li><p class=c><b>a</b><ul><li><p class=c><b>b</b><ul><li><p class=c><b>c</b></ul></ul><li><p class=c><b>d</b></ul>',
  ],
  [
    'flat',
    '<p class="c depth-1"><b>a</b><p class="c depth-2"><b>b</b><p class="c depth-3"><b>c</b><p class="c depth-1"><b>d</b>',
  ],
])('a post knows its parent where replies stand %s', (_, html) => {
  const { records, warnings } = extract(THREAD, html);
  expect(records.map((record) => Object.values(record).join())).toEqual(['a,1,', 'b,2,1', 'c,3,2', 'd,4,']);
  expect(warnings).toEqual([]);
});

test('a department that is linked twice, or repeats its last page, gives each record once', async () => {
  const rules = `@hide link, page, next
    link(S,X) <- document(_,S), subelem(S,?.a,X). page(S,X) <- link(_,S), getDocument(S,X).
    item(S,X) <- page(_,S), subelem(S,?.li,X). name(S,X) <- item(_,S), subelem(S,.b,X).
    next(S,X) <- page(_,S), subelem(S,?.a,X). page(S,X) <- next(_,S), getDocument(S,X).`;
  const list = (name, next) => `<li><b>${name}</b></li><a href=${next}>Next</a>`;
  const site = {
    home: '<a href=p1>A</a><a href=p1>A</a>',
    p1: list('a', 'p2'),
    p2: list('b', 'p3'),
    p3: list('b', 'p4'),
  };
  const { records } = await crawl(rules, site);
  expect(records).toEqual([{ name: 'a' }, { name: 'b' }]);
});
