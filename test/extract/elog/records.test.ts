import { expect, test } from 'vitest';
import { crawl, extract } from './support.js';

const item = 'item(S,X) <- document(_,S), subelem(S,css("li"),X).\n';
const field = (name, path) => `${name}(S,X) <- item(_,S), subelem(S,${path},X).\n`;
const [b, i] = [field('b', '.b'), field('i', '.i')];

test.each([
  [
    'a missing field is null',
    item + b + i,
    '<li><b>1</b><li><i>2</i>',
    [
      { b: '1', i: null },
      { b: null, i: '2' },
    ],
  ],
  ['one takes the first', `@field b one\n${item}${b}`, '<li><b>1</b><b>2</b>', [{ b: '1' }]],
  ['many is always a list', `@field b many\n${item}${b}`, '<li><b>1</b><li>', [{ b: ['1'] }, { b: [] }]],
  ['a default is typed', `@field b number default "0"\n${item}${b}`, '<li><b>1</b><li>', [{ b: 1 }, { b: 0 }]],
  ['join', `@field b join "; "\n${item}${b}`, '<li><b>1</b><b>2</b>', [{ b: '1; 2' }]],
  ['replace and scale', `@field b number replace "c$" "" scale 0.01\n${item}${b}`, '<li><b>1999c</b>', [{ b: 19.99 }]],
  [
    'fallback takes the first rule that matches',
    `@field b fallback\n${item}${b}${field('b', '.i')}`,
    '<li><i>0</i><b>1</b><li><i>2</i>',
    [{ b: '1' }, { b: '2' }],
  ],
  ['equal labels merge', `@label i "b"\n@field b many\n${item}${b}${i}`, '<li><i>1</i><b>2</b>', [{ b: ['1', '2'] }]],
  [
    'money passes over a struck price',
    `@field b money\n${item}${b}`,
    '<li><b><del>€20</del> €12.50</b>',
    [{ b: { amount: 12.5, currency: 'EUR' } }],
  ],
  [
    'a column settles its spelling',
    `@field b number\n${item}${b}`,
    '<li><b>1.200</b><li><b>3,5</b>',
    [{ b: 1200 }, { b: 3.5 }],
  ],
  ['a locale', `@field b date locale "en-GB"\n${item}${b}`, '<li><b>03/04/2024</b>', [{ b: '2024-04-03' }]],
  [
    'addresses are absolute',
    `@field a url\n${item}${field('a', '.a')}`,
    '<li><a href=../x>y</a>',
    [{ a: 'https://shop.test/x' }],
  ],
  [
    "an ancestor's values are copied in",
    `@record item\nshop(S,X) <- document(_,S), subelem(S,.h1,X).\n${item}${b}`,
    '<h1>Shop</h1><li><b>1</b><li><b>2</b>',
    [
      { shop: 'Shop', b: '1' },
      { shop: 'Shop', b: '2' },
    ],
  ],
  [
    'a field with children is an object',
    `@record item\n${item}${b}u(S,X) <- b(_,S), subelem(S,.u,X).`,
    '<li><b><u>1</u></b>',
    [{ b: { u: '1' } }],
  ],
  [
    'a hidden pattern hands its children up',
    `@hide b\n${item}${b}u(S,X) <- b(_,S), subelem(S,.u,X).`,
    '<li><b><u>1</u></b>',
    [{ u: '1' }],
  ],
  [
    'with only childless patterns, the page is the record',
    't(S,X) <- document(_,S), address(S,X)',
    '<p>',
    [{ t: 'https://shop.test/a/page.html' }],
  ],
])('%s', (_why, program, html, records) => {
  expect(extract(program, html)).toEqual({ records, warnings: [] });
});

test.each([
  ['several-matches', item + b, '<li><b>1</b><b>2</b>', [{ b: ['1', '2'] }]],
  ['required-missing', `@field b required\n${item}${b}`, '<li><b>1</b><li>', [{ b: '1' }]],
  ['no-match', item + b, '<p>', []],
])('the warning %s', (code, program, html, records) => {
  expect(extract(program, html)).toEqual({ records, warnings: [expect.objectContaining({ code })] });
});

test('a value that does not fit its type is null, with a warning at its line', () => {
  const { records, warnings } = extract(`@field b number\n${item}${b}`, '\n\n<li><b>soon</b>');
  expect(records).toEqual([{ b: null }]);
  expect(warnings).toMatchObject([{ at: { line: 3 }, cause: expect.stringContaining('soon') }]);
});

test('a silent rule names the step that failed', () => {
  const { warnings } = extract('item(S,X) <- document(_,S), subelem(S,.ul.li.span,X)', '<ul><li>a</ul>');
  expect(warnings[0].cause).toBe('the rule for "item" matched nothing: .span finds nothing');
  expect(warnings[0].at).toMatchObject({ line: 1, column: 45 });
});

test('raw output skips types', () => {
  expect(extract(`@field b number\n${item}${b}`, '<li><b>1,200 g</b>', { raw: true }).records).toEqual([
    { b: '1,200 g' },
  ]);
});

test('a field may be called __proto__', () => {
  const [record] = extract(`@label b "__proto__"\n${item}${b}`, '<li><b>1</b>').records;
  expect(Object.entries(record)).toEqual([['__proto__', '1']]);
});

test('every value has an origin, in lists and objects too', () => {
  const html = '<ul>\n<li><b><u>7 kg</u><u>8 kg</u></b></ul>';
  const program = `@record item\n@field u number many\n${item}${b}u(S,X) <- b(_,S), subelem(S,.u,X).`;
  const [{ _provenance }] = extract(program, html, { provenance: true, source: 'a.html' }).records;
  expect(Object.keys(_provenance)).toEqual(['b.u.0', 'b.u.1']);
  const { start, end, ...origin } = _provenance['b.u.1'];
  expect(origin).toEqual({
    page: 'a.html',
    text: '8 kg',
    xpath: '/html/body/ul/li/b/u[2]',
    line: 2,
    rule: 'wrapper.elog:5',
  });
  expect(html.slice(start, end)).toBe('<u>8 kg</u>');
});

const withDetails = `@hide link, page\n${item}${b}${field('link', '.a')}
page(S,X) <- link(_,S), getDocument(S,X).
title(S,X) <- page(_,S), subelem(S,.h1,X).`;

test('a linked page fills in its record, and one that fails leaves null', async () => {
  const site = { 'a.html': '<li><b>1</b><a href=1.html>x</a><li><b>2</b><a href=gone.html>x</a>', '1.html': '<h1>One' };
  expect((await crawl(withDetails, site)).records).toEqual([
    { b: '1', title: 'One' },
    { b: '2', title: null },
  ]);
});

test('extract refuses to leave out a linked page', () => {
  expect(() => extract(withDetails, '<li><a href=1.html>x</a>')).toThrow(/never fetches/);
});

test("in XML, a page's text stays text", async () => {
  const { xml } = await crawl(`@label b "2 <b>"\n${item}${b}`, { 'a.html': '<li><b>&lt;i&gt; &amp; \u0001</b>' });
  expect(xml).toMatch(/^<document><item><(\w+)>&lt;i&gt; &amp; ?\uFFFD?<\/\1><\/item><\/document>$/);
});

test('a runaway regular expression stops at the time limit', () => {
  const program = 'x(S,X) <- document(_,S), subtext(S,"(a+)+b",X)';
  expect(() => extract(program, `<p>${'a'.repeat(60)}`, { limits: { maxSeconds: 0.1 } })).toThrow(/--max-seconds/);
});

test('text that is cut from a node takes its place among the nodes inside', () => {
  const program = String.raw`@field x many
    x(S,X) <- document(_,S), subtext(S,"\d+",X).
    x(S,X) <- document(_,S), subelem(S,?.b,X).`;
  const { records } = extract(program, '<p>1 <b>two</b> 3<i hidden>unseen</i> <b>four 5</b> 6');
  expect(records[0].x).toEqual(['1', 'two', '3', 'four 5', '5', '6']);
});

test('a declared group beside the records is given with each, and its problems are reported once', () => {
  const program = `@record item\n@field spec many\n@field size number\n${item}${b}
    spec(S,X) <- document(_,S), subelem(S,css("p"),X).
    size(S,X) <- spec(_,S), subelem(S,.i,X).`;
  const { records, warnings } = extract(program, '<ul><li><b>A</b><li><b>B</b></ul><p><i>2</i><p><i>big</i>');
  const spec = [{ size: 2 }, { size: null }];
  expect(records).toEqual([
    { b: 'A', spec },
    { b: 'B', spec },
  ]);
  expect(warnings.map(({ code }) => code)).toEqual(['not-a-value']);
});
