import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { fuse, query, save } from '../../src/index.js';
import { folderWith } from '../support/cli.js';

const stock = { name: 'stock', many: true, children: [{ name: 'shop', many: false }] };
const columns = [
  { name: 'sku', many: false },
  { name: 'variants', many: true, children: [{ name: 'size', many: false }, stock] },
];
const product = (sku, sizes) => ({
  sku,
  variants: [...sizes].map((size) => ({ size, stock: [{ shop: sku + size }] })),
  _source: 'a.html',
});
const quiet = { reporter: { warn() {} } };
const rowsIn = async (path) => (await readTable(path, quiet)).records;
const linesIn = async (path) =>
  (await rowsIn(path)).map((row) => JSON.stringify(Object.values(row)).replace(/"\w+":|[^\w,]/g, '')).sort();

test.each([
  ['shop.xlsx', 'records', 'variants'],
  ['shop.db', 'records', 'records_variants'],
])('in %s, a list inside records with no key gets a table that joins theirs', async (name, outer, inner) => {
  const file = join(folderWith(), name);
  const records = [product('A', 'SM'), product('B', ''), product('A', 'L')];
  expect(await save({ columns, records }, file)).toBe(3);
  const program = { file: 'q.dl', text: 'out(K, S) :- outer(sku: K, _row: R), inner("_parent._row": R, size: S).' };
  const joined = await query(program, { outer: `${file}#${outer}`, inner: `${file}#${inner}` });
  expect([...joined.records].map(({ K, S }) => K + S).sort()).toEqual(['AL', 'AM', 'AS']);
  expect(await rowsIn(`${file}#${inner}_stock`)).toHaveLength(3);
});

test('with a key, a list replaces the stored one, unless its page could not be read', async () => {
  const file = join(folderWith(), 'shop.db');
  await save(
    { columns, key: ['sku'], records: [product('A', 'SM'), product('B', 'L'), product('C', 'L'), product('D', 'S')] },
    file,
  );
  const records = [product('A', 'M'), product('B', ''), product('C', '')];
  const verdict = { isComplete: false, hasGaps: ({ sku }) => sku === 'C' };
  await save({ columns, key: ['sku'], records, verdict }, file, quiet);
  expect(await linesIn(`${file}#records_variants`)).toEqual(['A,1,M,AM', 'C,1,L,CL', 'D,1,S,DS']);
  expect(await linesIn(`${file}#records_variants_stock`)).toEqual(['A,1,1,AM', 'C,1,1,CL', 'D,1,1,DS']);
});

test('a named sheet joins the others of a workbook, whose styles stay', async () => {
  const file = join(folderWith(), 'shop.xlsx');
  const dated = (day) => ({
    columns: [{ name: 'day', type: 'date' }, { name: 'count' }],
    records: [{ day, count: 1 }],
  });
  await save(dated('2024-01-02'), file);
  // Another program has saved it since, with formats and styles of its own.
  const parts = unzipSync(readFileSync(file));
  const styles = strFromU8(parts['xl/styles.xml']).replace('"yyyy-mm-dd"', '"dd/mm/yyyy"').replace('<b/>', '<i/>');
  writeFileSync(file, zipSync({ ...parts, 'xl/styles.xml': strToU8(styles), 'xl/notes.bin': strToU8('kept') }));
  const sizes = [];
  for (const day of ['2025-03-04', '2025-05-06']) {
    await save(dated(day), file, { table: 'R&D' });
    sizes.push(unzipSync(readFileSync(file))['xl/styles.xml'].length);
  }
  expect([await rowsIn(`${file}#records`), await rowsIn(`${file}#R&D`)]).toMatchObject([
    [{ day: '2024-01-02' }],
    [{ day: '2025-05-06' }],
  ]);
  expect([strFromU8(unzipSync(readFileSync(file))['xl/notes.bin']), sizes[0]]).toEqual(['kept', sizes[1]]);
});

test('a file that is no workbook is not replaced by a named sheet', async () => {
  const file = join(folderWith({ 'shop.xlsx': 'mine' }), 'shop.xlsx');
  await expect(save([{ a: 1 }], file, { table: 'a' })).rejects.toMatchObject({ problem: { code: 'bad-workbook' } });
  expect(readFileSync(file, 'utf8')).toBe('mine');
});

test('query and fuse join a list with the records of its linked pages', async () => {
  const folder = folderWith({
    'list.csv':
      'name,url,_source\nRope,https://a.example/v/aB,https://a.example/\nLamp,https://a.example/v/Ab,https://a.example/\n',
    'details.csv': 'code,_source\nL-1,https://a.example/v/Ab\nR-1,https://a.example/v/aB\n',
  });
  const [list, details] = ['list.csv', 'details.csv'].map((name) => join(folder, name));
  const text = 'both(N, C) :- list(name: N, url: U), details(_source: U, code: C), details(C).';
  const joined = await query({ file: 'q.dl', text }, { list, details });
  expect([...joined.records].map(({ N, C }) => N + C).sort()).toEqual(['LampL-1', 'RopeR-1']);
  const fused = await fuse([list, details], { map: { _source: 'url' }, key: ['url'] });
  expect(fused.records).toMatchObject([
    { name: 'Rope', code: 'R-1' },
    { name: 'Lamp', code: 'L-1' },
  ]);
  expect((await fuse([details, list], { key: ['_source'], ...quiet })).records).toHaveLength(3);
});
