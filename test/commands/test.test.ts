import { join } from 'node:path';
import { expect, test } from 'vitest';
import { test as measure } from '../../src/commands/test.js';
import { compareField } from '../../src/records/accuracy/compare.js';
import { measureAccuracy } from '../../src/records/accuracy/report.js';
import { folderWith, root, wrapsmith } from '../support/cli.js';

test.each([
  ['1.4L I4', '1.4L I4', 'CORRECT', 1],
  ['1.4L I4', '1.4L', 'MISSING', 4 / 7],
  ['1.4L', '1.4L I4', 'EXTRA', 1],
  ['1.4L', null, 'NOT FOUND', 0],
  ['abcd', 'xbcx', 'INCORRECT', 0.5],
  [null, null, 'CORRECT', 1],
  [null, 'x', 'EXTRA', 0],
  ['12.50', 12.5, 'CORRECT', 1],
  ['12.5', { amount: 12.5, currency: 'EUR' }, 'CORRECT', 1],
])('expecting %j and finding %j is %s', (expected, found, result, accuracy) => {
  expect(compareField('a', expected, { a: found })).toMatchObject({ result, accuracy });
});

test('a lost record does not shift the later ones', () => {
  const expected = Array.from({ length: 100 }, (_, at) => ({ name: `item ${at}`, shop: 'north' }));
  const report = measureAccuracy([{ expected, found: expected.slice(1).reverse(), isComplete: true }]);
  expect(report).toMatchObject({ accuracy: 0.99, result: 'GOOD', perfect: false });
  expect(report.records[0]).toMatchObject({ found: false, result: 'BAD' });
});

const FILES = {
  'w.elog': `@field price money one
    item(S,X) <- document(_,S), subelem(S,?.li,X).
    name(S,X) <- item(_,S), subelem(S,.b,X).
    price(S,X) <- item(_,S), subelem(S,.i,X).`,
  'a.html': '<li><b>Lamp</b><i>$12.50</i><li><b>Desk</b><i>$1,080</i>',
};

function against(name, content, wrapper = 'w.elog') {
  const folder = folderWith({ ...FILES, [name]: content });
  return measure(join(folder, wrapper), join(folder, name), { reporter: { warn() {}, fail() {} } });
}

test.each([
  ['a sample of the records', 'e.json', '[{"page":"a.html","records":[{"name":"Desk","price":"$1,080"}]}]'],
  ['a saved run', 'e.csv', 'name,price.amount,price.currency,_source\nLamp,12.5,USD,a.html\nDesk,1080,USD,a.html\n'],
  ['a sheet as it is typed', 'e.csv', '\uFEFFPage;Name;Price\r\na.html;Desk;1080\r\n\r\na.html;Lamp;$12.50\r\n'],
])('%s is met', async (_what, name, content) => {
  expect(await against(name, content)).toMatchObject({ accuracy: 1, perfect: true });
});

test('a record that is not expected is a fault', async () => {
  expect(await against('e.csv', 'page,name\na.html,Lamp\n')).toMatchObject({
    perfect: false,
    unexpected: [{ name: 'Desk' }],
  });
});

test.each([
  ['page,nmae\na.html,Lamp\n', 'the wrapper has no field "nmae"'],
  ['page,name\n', 'it holds no record'],
  ['page,name\na.html,Lamp\n,Desk\n', 'some records name no page'],
])('refuses %j', (content, message) => expect(against('e.csv', content)).rejects.toThrow(message));

test('a harvest and a knowledge base are measured too', async () => {
  const folder = folderWith({
    'car.html': '<table><tr><td>Model<td>Fiat 500<tr><td>Engine<td>1.4L</table>',
    'car.csv': 'page,model,engine\ncar.html,Fiat 500,1.4L I4\n',
    'shares.csv': 'name,date.year\nTalbräu AG,1999\nSüdzement AG,1999\n',
  });
  const harvested = await measure('harvest', join(folder, 'car.csv'), { fields: 'model,engine' });
  expect(harvested).toMatchObject({
    result: 'NOT BAD',
    records: [{ fields: [{ result: 'CORRECT' }, { result: 'MISSING' }] }],
  });
  const options = { pages: [join(root, 'examples/stocks/german.html')], reporter: { warn() {} } };
  expect(await measure(join(root, 'examples/stocks/stocks.kb'), join(folder, 'shares.csv'), options)).toMatchObject({
    perfect: true,
  });
});

test.each([
  [[], 1],
  [['--at-least', '0.7'], 0],
  [['--at-least', '0.8'], 1],
])('with a wrong value and %j, it exits with %i', async (words, status) => {
  const cwd = folderWith({ ...FILES, 'e.csv': 'page,name\na.html,Lamp\na.html,Desk set\n' });
  expect(await wrapsmith(['test', 'w.elog', 'e.csv', ...words], { cwd })).toMatchObject({ status });
});
