import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inferColumn, readColumn } from '../../src/values/column.js';
import { findValues } from '../../src/values/find.js';

const TOKENS = [
  ...'0 1 7 12 31 00 234 2024 99999999999999999 e308 ½ ⁹⁹ ³ ⁄ ^ × ¢ to ٣ ３ . , : / - − + ( ) % T Z P'.split(' '),
  ...'$ € kr USD Rs. K Mio. lakh 億 万 年 月 日 令和 May März pm h min days years ago vor in'.split(' '),
  ...[' ', ' ', ' ', '\u00a0', "'", '😀'],
];
const texts = fc.array(fc.constantFrom(...TOKENS), { maxLength: 9 }).map((tokens) => tokens.join(''));
const hints = fc.record({
  language: fc.constantFrom(undefined, 'en', 'de', 'ja', 'th', 'no such'),
  now: fc.constant(new Date('2024-03-31T10:00:00Z')),
});
const SHAPES = {
  number: Number.isFinite,
  money: ({ amount }) => Number.isFinite(amount),
  date: (value) => /^\d{4}/.test(value) && !Number.isNaN(Date.parse(value)),
  duration: (value) => /^-?P(?=.)(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?$/.test(value),
};

test.each(Object.entries(SHAPES))('any text gives a sound %s, a warning or nothing', (type, isSound) => {
  const property = fc.property(fc.array(texts, { maxLength: 3 }), hints, (column, locale) => {
    const cells = column.map((text) => ({ text }));
    for (const [row, { value, problem }] of readColumn(type, cells, locale).entries()) {
      const staysText = problem !== undefined && value === column[row];
      expect(value === null || staysText || isSound(value), JSON.stringify(value)).toBe(true);
    }
    const text = column.join(' ');
    const bounds = [0, ...findValues(type, text, locale).flatMap(({ start, end }) => [start, end]), text.length];
    expect(bounds).toEqual(bounds.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 5, numRuns: 1500 });
});

test('a column of any texts gets a type without an error', () => {
  const property = fc.property(fc.array(texts, { maxLength: 3 }), hints, (column, locale) => {
    expect(() => inferColumn(column, locale)).not.toThrow();
  });
  fc.assert(property, { seed: 6, numRuns: 1000 });
});

test.each([
  ['number', '1e308万', '1e308万'],
  ['duration', '1e308 min', null],
  ['duration', '1.500 Stunden', 'PT1500H'],
])('the German %s %j is %j', (type, text, value) => {
  expect(readColumn(type, [{ text }], { language: 'de' })[0].value).toBe(value);
});
