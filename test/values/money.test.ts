import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cellOf } from '../../src/page/cell.js';
import { inferColumn, readColumn } from '../../src/values/column.js';
import { findValues } from '../../src/values/find.js';
import { SIGNS_BY_CODE } from '../../src/values/numbers/currencies.js';
import { first, treeOf } from '../page/support.js';

const shown = ({ value, problem }) =>
  [value?.amount, value && (value.currency ?? '-'), problem?.code].filter((part) => (part ?? null) !== null).join(' ');
const read = (texts, hints = {}) =>
  readColumn(
    'money',
    texts.map((text) => ({ text })),
    hints,
  ).map(shown);

const prices = readFileSync(new URL('prices.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => line.split(' | '));

test.each(prices.map(([text, result, language]) => [text, result, language]))(
  '%s is %s (%s)',
  (text, result, language) => {
    expect(read([text], { language })).toEqual([result]);
  },
);

test('every current currency is read by its code, and by its English name', () => {
  const names = new Intl.DisplayNames('en', { type: 'currency' });
  for (const currency of Object.keys(SIGNS_BY_CODE)) {
    const named = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'name' }).format(25);
    const texts = names.of(currency) === currency ? [`${currency} 25`] : [`${currency} 25`, named];
    for (const text of texts) expect(read([text], { locale: 'en' }), text).toEqual([`25 ${currency}`]);
  }
});

test.each([
  ['other prices outrank the minor units', ['1,799 €', '40,50 €'], {}, ['1.799 EUR', '40.5 EUR']],
  ['so does the given locale', ['1,799 €'], { locale: 'de' }, ['1.799 EUR']],
  ['but nothing gives cents to a currency without them', ['Rp 148.000'], { locale: 'en' }, ['148000 IDR']],
  ['each currency has its own spelling', ['$12.50', '1.299 €'], {}, ['12.5 USD', '1299 EUR']],
  [
    'a list of rates follows its language',
    ['1,799 €', '1,659 €', '1,859 €'],
    { language: 'de' },
    ['1.799 EUR', '1.659 EUR', '1.859 EUR'],
  ],
  ["a bare amount has the column's currency", ['Rp 900', '148.000'], { language: 'en' }, ['900 IDR', '148000 IDR']],
  ['one beside an unknown word does not', ['$5', '7.50 Galleons'], {}, ['5 USD', '7.5 -']],
  ['and without cents it is a count there', ['$5', '7 homes'], {}, ['5 USD', 'not-a-value']],
])('%s', (_why, texts, hints, results) => {
  expect(read(texts, hints)).toEqual(results);
});

test.each([
  ['$19<sup>99</sup>', '19.99 USD'],
  ['<sup>$</sup>1,299<sup>.95</sup>', '1299.95 USD'],
  ['1.299<sup>95 €</sup>', '1299.95 EUR'],
  ['19<sup>€99</sup>', '19.99 EUR'],
  ['<b>$19</b><i>99</i>', '19.99 USD'],
  ['<b>74</b><span class="price-cents">95</span> zł', '74.95 PLN'],
  ['<div>74</div><div>95</div><div>zł</div>', '74.95 PLN'],
  ['<div>$49</div><div>500 sold</div>', '49 USD'],
  ['<span>$25</span> <span>120 reviews</span>', '25 USD'],
  ['<div>Size 10</div> <div>450 €</div>', '450 EUR'],
  ['<p>€ 49</p><p>500 verkauft</p>', '49 EUR'],
  ['<s>$25</s> $19.99<sup>1</sup>', '19.99 USD'],
])('the markup %s is %s', (html, result) => {
  const tree = treeOf(`<main>${html}</main>`);
  expect(readColumn('money', [cellOf(tree, first(tree, 'main'))]).map(shown)).toEqual([result]);
});

test.each(['12 KM', 'R8', 'Q1', '5 pounds', '26-50 €', '120 Galleons', '720p'])('%s makes no column money', (text) => {
  expect(inferColumn([text]).type).toBe('text');
});

test('running text holds no money in words that only look like currencies', () => {
  expect(findValues('money', 'In Q1 the R8 won 3 races, and all 12 KM of the TOP 10.')).toEqual([]);
});
