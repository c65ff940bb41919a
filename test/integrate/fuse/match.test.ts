import { expect, test } from 'vitest';
import { directories, pairScore } from '../../../bench/directories.mjs';
import { tableOfRecords } from '../../../src/formats/readers/column-types.js';
import { fuseRecords } from '../../../src/integrate/fuse/fuse.js';

const fuseTwo = ([left, right], options) =>
  fuseRecords(
    [
      { name: 'left', ...tableOfRecords(left) },
      { name: 'right', ...tableOfRecords(right) },
    ],
    options,
  );
const named = (...names) => names.map((name) => ({ name }));

test.each([
  ['Trattoria Roma', 'Tratoria Roma', true],
  ['Trattoria Roma', 'Roma Trattoria', true],
  ['The Blue Heron', 'Blue Heron', true],
  ['Smith &amp; Sons', 'Smith & Sons', true],
  ['Acme DPF-V900 Photo Frame', 'ACME photo frame dpfv900 black', true],
  ['Jonathan Miller', 'Jonathon Miller', true],
  ['International Widget Corporation', 'International Widget Corp.', true],
  ['Pizza Corner', 'Burger Corner', false],
  ['Phone 14 Pro', 'Phone 15 Pro', false],
  ['Space Voyage II', 'Space Voyage III', false],
  ['Acme X200 Camera', 'Acme X300 Camera', false],
  ['Acme Nova S24 256GB', 'Nova S24 Ultra 256GB', false],
  ['John Smith', 'Mary Smith', false],
  ['Vitamin C', 'Vitamin D', false],
])('%s and %s are one thing: %s', (one, other, expected) => {
  const { records } = fuseTwo([named(one, 'Harbour Hotel'), named('Garden Centre', other)], { match: ['name'] });
  expect(records[0]._source).toEqual(expected ? ['left#1', 'right#2'] : ['left#1']);
});

test('two directories are matched with no examples', () => {
  const tables = directories(500);
  expect(pairScore(fuseTwo(tables, { match: ['name', 'street'] }).records, tables)).toBeGreaterThan(0.99);
});

test('directories with nothing in common stay apart', () => {
  const [all] = directories(600);
  expect(fuseTwo([all.slice(0, 300), all.slice(300)], { match: ['name', 'street'] }).records).toHaveLength(600);
});

test('one source is cleared of its own duplicates', () => {
  const { records } = fuseRecords([{ name: 'all', ...tableOfRecords(directories(200).flat()) }], {
    match: ['name', 'street'],
  });
  expect(records.map(({ id }) => id).sort((a, b) => a - b)).toEqual([...Array(240).keys()]);
});

test('with a key too, different keys keep rows apart and a row with none joins by similarity', () => {
  const left = [
    { sku: 'A1', name: 'Oak Desk' },
    { sku: 'B1', name: 'Brass Reading Lamp' },
  ];
  const right = [
    { sku: 'A2', name: 'Oak Desk' },
    { sku: null, name: 'Reading Lamp, Brass' },
  ];
  const { records } = fuseTwo([left, right], { key: ['sku'], match: ['name'] });
  expect(records.map(({ _source }) => _source)).toEqual([['left#1'], ['left#2', 'right#2'], ['right#1']]);
});

test('names and streets match through their abbreviations, even in a small table', () => {
  const sources = [
    { name: 'a', ...tableOfRecords([{ name: 'Smith & Sons Ltd', street: '4 High Street' }]) },
    { name: 'b', ...tableOfRecords([{ name: 'Smith and Sons Limited', street: '4 High St' }]) },
  ];
  expect(fuseRecords(sources, { match: ['name', 'street'], threshold: 0.9 }).records).toHaveLength(1);
});
