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
  ['Orla T8', 'Orla T8+', false],
  ['Orla T8 Plus', 'Orla T8+', true],
  ['Orla T8 64GB Green', 'Orla T8 64 GB (green)', true],
  ['Kestrel Orla T8 64GB Green', 'Kestrel Orla T8 64GB White', false],
  ['Kestrel Orla T8 64GB Green', 'Kestrel Orla T8 512GB Green', false],
  ['Kestrel Orla T8 64GB Green', 'Wallet for Kestrel Orla T8 64GB Green', false],
  ['Kestrel Orla T8 64GB Green', 'Kestrel Orla T8 64GB Green Case', false],
  ['Kestrel Orla T8 64GB Green', 'Hülle für Kestrel Orla T8 64GB Green', false],
  ['Kestrel Orla T8 64GB Green', 'Kestrel Orla T8 64GB Green Refurbished', false],
  ['Kestrel Orla T8 64GB', 'Kestrel Orla T8 Pro 64GB', false],
  ['Kestrel Orla T8 Case', 'Case for Kestrel Orla T8', true],
  ['Charger for Kestrel Orla T8', 'Case for Kestrel Orla T8', false],
  ['Hallam Sander PSM 18V-20', 'Hallam PSM 18V-20 orbital sander', true],
  ['Hallam Sander PSM 18V-20', 'Hallam Sander PSM 18V-35', false],
  ['Voltix AA Alkaline Batteries 4-Pack', 'Voltix Alkaline AA batteries, pack of 4', true],
  ['Voltix AA Alkaline Batteries 4-Pack', 'Voltix AA Alkaline Batteries 12-Pack', false],
  ['Voltix AA Alkaline Batteries 4-Pack', 'Voltix AAA Alkaline Batteries 4-Pack', false],
  ['Fernleaf Dish Soap Lemon', 'Fernleaf Dish Soap Lemon, 6 pack', false],
  ['Fernleaf Olive Oil 1 l', 'Fernleaf olive oil 1000ml', true],
  ['Fernleaf Olive Oil 1.5 l', 'Fernleaf Olive Oil 15 l', false],
  ['Fernleaf Fruit Yoghurt Strawberry 150g', 'Fernleaf Fruit Yoghurt Peach 150g', false],
  ['Ridgeway Fleece Jacket Navy M', 'Ridgeway Fleece Jacket Navy XL', false],
  ['Ridgeway Fleece Jacket Navy M', 'Ridgeway Fleece Jacket Navy S', false],
  ["Ridgeway Men's Trail Shoe", "Ridgeway Women's Trail Shoe", false],
  ['Ridgeway Trail Shoe Size 42', 'Ridgeway Trail Shoe Size 43', false],
  ['Lumen 55" OLED Television', 'Lumen 65-inch OLED Television', false],
  ['Ledgerly Professional 2019 for Mac', 'Ledgerly Pro 2019 (Macintosh)', true],
  ['Ledgerly Professional 2019', 'Ledgerly Professional 2019 Upgrade', false],
  ['Inkwell Studio Deluxe 4.0', 'Inkwell Studio Dlx v4', true],
  ['Kestrel Orla 8', 'Kestrel Orla 8a', false],
  ['Kestrel Orla T80', 'Kestrel Orla R80', false],
  ['Kestrel Orla T8', 'Kestrel Orla T8 Tempered Glass Screen Protector', false],
  ['Fernleaf Tonic 200ml', 'Fernleaf Tonic 24 x 200ml', false],
  ['Learning C++', 'Learning C#', false],
  ['unknown', 'Unknown', false],
  ['Dune', 'Dune Messiah', false],
  ['Dune', 'Children of Dune', false],
  ['Harbour Lights', 'Harbour Lights 2049', false],
  ['Race to Rome', 'Race to Rome Junior Expansion', false],
  ['Dune', 'Dune (Paperback)', true],
  ['Saltmarsh', 'Saltmarsh: A Novel', true],
  ['Brightwater Holdings', 'Brightwater Holdings PLC', true],
  ['Lumen Glow White E27 Bulb', 'Lumen Glow White B22 Bulb', false],
  ['Daniel Fischer', 'Daniela Fischer', false],
  ['Fernleaf Cheese & Onion Crisps 150g', 'Fernleaf Salt & Vinegar Crisps 150g', false],
  ['Ridgeway Merino Crew Neck Jumper', 'Ridgeway Merino V Neck Jumper', false],
  ['Kestrel Orla T8 64GB Green', 'Orla T8 64GB Green Unlocked', true],
  ['Kestrel KH-1000 ヘッドホン ブラック', 'Kestrel KH-1000 ヘッドホン シルバー', false],
])('%s and %s are one thing: %s', (one, other, expected) => {
  const { records } = fuseTwo([named(one, 'Harbour Hotel'), named('Garden Centre', other)], { match: ['name'] });
  expect(records[0]._source).toEqual(expected ? ['left#1', 'right#2'] : ['left#1']);
});

test.each([
  ['author', ['Saltmarsh', 'Ann Weller'], ['Saltmarsh Rising', 'Weller, Ann'], 2],
  ['author', ['Collected Poems', 'Ann Weller'], ['Collected Poems', 'Tom Ridge'], 2],
  ['author', ['Collected Poems', 'Ann Weller'], ['Collected Poems', 'Weller, A.'], 1],
  ['city', ['Northgate Dental Practice', 'Chester'], ['Northgate Veterinary Practice', 'Chester'], 2],
  ['street', ['Hallam', '12 High Street'], ['Hallam Bakery', '12 High St'], 1],
])('with the %s, %j and %j make %i records', (field, one, other, count) => {
  const tables = [one, other].map(([name, value]) => [{ name, [field]: value }]);
  expect(fuseTwo(tables, { match: ['name', field] }).records).toHaveLength(count);
});

test('a name that another continues is listed as doubtful', () => {
  const { trace } = fuseTwo([named('Dune', 'Emma'), named('Dune Messiah', 'Ulysses')], { match: ['name'] });
  expect(trace.doubtful).toMatchObject([{ names: ['Dune', 'Dune Messiah'], merged: false }]);
});

test('the branches of a chain stay apart, and one that is listed twice is found', () => {
  const streets = ['High Street', 'Park Street', 'High Road', 'Mill Lane', 'North Quay', 'South Quay'];
  const branches = streets.flatMap((street) =>
    Array.from({ length: 50 }, (_, at) => ({ name: 'Daily Grind', street: `${at + 1} ${street}` })),
  );
  const all = [...branches, { name: 'The Daily Grind', street: '7 Mill Ln.' }];
  const options = { match: ['name', 'street'] };
  expect(fuseRecords([{ name: 'all', ...tableOfRecords(all) }], options).records).toHaveLength(300);
  expect(fuseTwo([branches.slice(0, 200), branches.slice(150)], options).records).toHaveLength(300);
  for (const other of [1, 50, 100, 151])
    expect(fuseTwo([[branches[0]], [branches[other]]], options).records).toHaveLength(2);
});

test('a vague listing does not join two variants', () => {
  const sources = ['Green', '', 'White'].map((colour, at) => ({
    name: `shop${at}`,
    ...tableOfRecords(named(`Kestrel Orla KT-8800 64GB ${colour}`)),
  }));
  const { records, trace } = fuseRecords(sources, { match: ['name'] });
  expect(records).toHaveLength(2);
  expect(trace.doubtful).toContainEqual(expect.objectContaining({ merged: false }));
});

test('a column of model numbers tells equal titles apart, and joins different ones', () => {
  const row = (name, model) => ({ name, model });
  const left = [row('Kestrel Wireless Mouse', 'KM-2210'), row('Hallam Desk Fan', 'HF-3075')];
  const right = [row('Kestrel Wireless Mouse', 'KM-2480'), row('Hallam quiet table fan with timer', 'hf3075')];
  const { records } = fuseTwo([left, right], { match: ['name', 'model'] });
  expect(records.map(({ _source }) => _source)).toEqual([['left#1'], ['left#2', 'right#2'], ['right#1']]);
});

test('two directories are matched with no examples', () => {
  const tables = directories(500);
  expect(pairScore(fuseTwo(tables, { match: ['name', 'street'] }).records, tables)).toBeGreaterThan(0.99);
});

test('directories with nothing in common stay apart', () => {
  const [all] = directories(600);
  expect(fuseTwo([all.slice(0, 300), all.slice(300)], { match: ['name', 'street'] }).records).toHaveLength(600);
});

test('one source is cleared of its own duplicates, but for a few that are listed as doubtful', () => {
  const { records, trace } = fuseRecords([{ name: 'all', ...tableOfRecords(directories(200).flat()) }], {
    match: ['name', 'street'],
  });
  const keptApart = trace.doubtful.filter(({ merged }) => !merged).length;
  expect(new Set(records.map(({ id }) => id)).size).toBe(240);
  expect(records).toHaveLength(240 + keptApart);
  expect(keptApart).toBeLessThanOrEqual(5);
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
