import { expect, test } from 'vitest';
import { crawl, extract } from './support.js';

const RULES = `@field name one
item(S,X) <- document(_,S), subelem(S,css("li"),X).
name(S,X) <- item(_,S), subelem(S,.b,X).
value(S,X) <- item(_,S), subelem(S,.i,X).`;
const PRICES = '<li><b>a</b><i>$9</i><li><b>b</b><i>$1,200.00</i><i>$5</i><li><b>c</b><i>$50</i><li><b>d</b>';
const COLOURS = '<li><b>a</b><i>red</i><li><b>b</b><i>blue</i><li><b>c</b>';

test.each([
  ['money one keep < 50', PRICES, 'a'],
  ['money many keep < 50', PRICES, 'ab'],
  ['money one keep >= 50 keep < 100', PRICES, 'c'],
  ['money one scale 2 keep = 100', PRICES, 'c'],
  ['one keep = "red"', COLOURS, 'a'],
  ['one keep != "red"', COLOURS, 'bc'],
  ['date one keep > "2026-02-01"', '<li><b>a</b><i>3 May 2026</i><li><b>b</b><i>9 January 2026</i>', 'a'],
])('@field value %s drops the other records without a warning, typed or raw', (options, html, names) => {
  for (const raw of [false, true]) {
    const { records, warnings } = extract(`@field value ${options}\n${RULES}`, html, { raw });
    expect([records.map(({ name }) => name).join(''), warnings]).toEqual([names, []]);
  }
});

test('a value that cannot be read, or a required one that is missing, is still reported', () => {
  const html = '<li><b>a</b><i>9</i><li><b>b</b><i>soon</i><li><b>c</b>';
  const { records, warnings } = extract(`@field value number one required keep < 50\n${RULES}`, html);
  expect(records).toEqual([{ name: 'a', value: 9 }]);
  expect(warnings.map(({ cause }) => cause)).toEqual([
    expect.stringContaining('soon'),
    expect.stringContaining('required'),
  ]);
});

test('a field of a linked page drops its record, in XML too', async () => {
  const program = `@hide link, page
@field value number one keep < 50
item(S,X) <- document(_,S), subelem(S,css("li"),X).
link(S,X) <- item(_,S), subelem(S,.a,X).
page(S,X) <- link(_,S), getDocument(S,X).
value(S,X) <- page(_,S), subelem(S,?.i,X).`;
  const { records, xml } = await crawl(program, {
    list: '<li><a href=a>a</a><li><a href=b>b</a>',
    a: '<i>90</i>',
    b: '<i>20</i>',
  });
  expect([records, xml.match(/<item>.*<\/item>/)[0]]).toEqual([[{ value: 20 }], '<item><value>20</value></item>']);
});

test.each([
  ['@field value money keep < "cheap"', 'cannot be read'],
  ['@field value keep 50', 'a comparison'],
  ['@field value keep < 50\n@hide value', 'nothing to compare'],
])('%s is refused', (directives, cause) => {
  expect(() => extract(`${directives}\n${RULES}`, PRICES)).toThrow(cause);
});
