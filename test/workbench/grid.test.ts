import { expect, test, vi } from 'vitest';
import { matching, orderOf } from '../../workbench/grid/arrange.js';
import { identifierOf } from '../../workbench/ui/wording.js';

vi.stubGlobal('navigator', { language: 'en-GB' });

const sorted = (cells, way) =>
  orderOf(
    cells.map((cell) => [cell]),
    { column: 0, way },
  ).map((row) => cells[row]);

test.each([
  ['prices', ['$9', '$15.50', '$1,200.00'], []],
  ['prices with decimal commas', ['9,50 €', '85 €', '1.200,00 €'], []],
  ['prices and bare numbers', ['3', '$9', '1,200.00'], []],
  ['numbers with a stray word', ['-3', '0.25', '0.3', '10'], ['tbd', null]],
  ['typed numbers with stray texts', [2, '7', 10], ['tbd']],
  ['a ledger', ['(1,200.50)', '(3.00)', '4.00'], []],
  ['shares', ['2.5%', '2.75%', '10%'], []],
  ['dates in words', ['December 1, 2023', 'April 2, 2024', 'August 3, 2024'], ['soon']],
  ['dates that prove their order', ['12/31/2023', '01/02/2024', '02/01/2024'], []],
  ['dates that only the user’s locale settles', ['02/01/2024', '01/02/2024'], []],
  ['durations', ['45 min', '1 h 5 min', '2 hours'], []],
  ['names', ['Apple', 'item 2', 'item 10', 'Zoo'], [null]],
])('%s sort by what they spell', (_, values, last) => {
  const cells = [...last, ...values.toReversed()];
  expect(sorted(cells, 'ascending')).toEqual([...values, ...last]);
  expect(sorted(cells, 'descending')).toEqual([...values.toReversed(), ...last]);
});

test.each([
  ['St. Louis stores', 'st_louis_stores'],
  ['Prices 2024/25', 'prices_2024_25'],
  ['?', 'records'],
])('a table called %j is %s to rules', (wish, name) => expect(identifierOf(wish)).toBe(name));

test('a search finds a text that has a no-break space', () => {
  expect(matching([1, 0], [['Brass\u00a0lamp'], ['Desk']], 'brass lamp')).toEqual([0]);
});
