import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { readTable } from '../../src/formats/read-table.js';
import { readDelimited } from '../../src/formats/readers/delimited.js';
import { writeRecords, writeTables } from '../../src/formats/write.js';
import { folderWith } from '../support/cli.js';
import { INCOMPLETE, listener, shop, streamOf } from './support.js';

const clean = [
  { code: '007', name: 'Café', price: 1234.5, added: '2024-03-25' },
  { code: '010', name: 'Tea', price: null, added: '2024-04-01' },
];
const CSV = 'code,name,price,added\n007,Café,1234.5,2024-03-25\n010,Tea,,2024-04-01\n';

async function read(name, content, options = {}) {
  const reporter = listener();
  const table = await readTable(join(folderWith({ [name]: content }), name), { ...options, reporter });
  return { ...table, codes: reporter.codes() };
}

test.each([
  ['a clean file', 't.csv', CSV],
  ['a BOM and CRLF', 't.csv', `\uFEFF${CSV.replaceAll('\n', '\r\n')}`],
  ['CR, and no last line end', 't.csv', CSV.trim().replaceAll('\n', '\r')],
  ['UTF-16 with tabs', 't.txt', Buffer.from(`\uFEFF${CSV.replaceAll(',', '\t')}`, 'utf16le')],
  ['German spelling', 't.csv', 'code;name;price;added\n007;Café;1.234,50;25.03.2024\n010;Tea;;01.04.2024'],
  ['US spelling', 't.csv', 'code,name,price,added\n007,Café,"1,234.50",3/25/2024\n010,Tea,n/a,4/1/2024'],
  ['named months', 't.csv', CSV.replace('2024-03-25', '25 Mar 2024').replace('2024-04-01', '"April 1, 2024"')],
  ['a sep= line', 't.csv', `sep=|\n${CSV.replaceAll(',', '|')}`],
  ['spaces and quotes', 't.csv', CSV.replace(/[^,\n]+/g, ' "$&" ')],
  ['empty rows and columns', 't.csv', `\n${CSV.replace(/^(.+)$/gm, ',$1,\n,,,,,')}  \n`],
  ['separate accents', 't.csv', CSV.normalize('NFD')],
  ['a code fence', 't.csv', `\`\`\`csv\n${CSV}\`\`\`\n`],
  ['JSON with a dash for a number', 't.json', JSON.stringify(clean).replace('null', '"-"')],
  ['a title', 't.csv', `Stock report,,,\n\n${CSV}`, ['title-above-header']],
  ['export notes', 't.csv', `# Exported: today\nSource:,the shop\n${CSV}`, ['title-above-header']],
  ['group names', 't.csv', `Item,,,Time\n${CSV}`, ['title-above-header']],
  ['a total', 't.csv', `${CSV}Total,,1234.5,\n`, ['total-row']],
  ['a row of units', 't.csv', CSV.replace('\n', '\n,,EUR,-\n'), ['units-row']],
  ['NaN for a missing number', 't.csv', CSV.replace(',,', ',NaN,')],
  ['notes below', 't.csv', `${CSV}\nPrices may change\nPage 1\n`, ['note-below-table']],
  ['a repeated header', 't.csv', CSV.replace('010', 'code,name,price,added\n010'), ['repeated-header']],
  ['JSON', 't.json', JSON.stringify(clean, null, 2)],
  ['JSON around its list', 't.json', JSON.stringify({ count: 2, items: clean })],
  ['JSON rows', 't.json', JSON.stringify([Object.keys(clean[0]), ...clean.map(Object.values)])],
  ['JSON Lines under any ending', 't.json', clean.map((record) => `${JSON.stringify(record)}\r\n\r\n`).join('')],
  ['an array in a .jsonl file', 't.jsonl', JSON.stringify(clean).replace('2024-03-25', '25.03.2024')],
])('%s gives the clean records', async (_, name, content, codes = []) => {
  const table = await read(name, content);
  expect(table.records).toEqual(clean);
  expect(table.codes).toEqual(codes);
});

test.each([
  ['one column', 'name\nSmith; J\nLee\nWu\n', [{ name: 'Smith; J' }, { name: 'Lee' }, { name: 'Wu' }]],
  ['an unnamed index', ',a\n0,x\n', [{ 'column 1': 0, a: 'x' }]],
  ['repeated names', 'a,A,a\n1,2,3', [{ a: 1, A_2: 2, a_3: 3 }]],
  ['quotes inside a cell', 'a\tb\n"Al" Y\t5" disk', [{ a: '"Al" Y', b: '5" disk' }]],
  ['a guarded formula', "a\n'=1+1", [{ a: '=1+1' }]],
  ['units', 'a,b\n5%,$3', [{ a: '5%', b: '$3' }]],
  ['a long identifier', 'a\n12345678901234567890', [{ a: '12345678901234567890' }]],
  ['only a header', 'a,b\n', []],
  ['an open date', 'a\n03/04/2024', [{ a: '03/04/2024' }], ['ambiguous-date']],
  ['an open number', 'a;b\n1.234;x', [{ a: '1.234', b: 'x' }], ['ambiguous-number']],
  ['a number that its neighbour settles', 'a;b\n1.234;0,5', [{ a: 1234, b: 0.5 }]],
  ['NA among words', 'a\nNA\nZA', [{ a: 'NA' }, { a: 'ZA' }]],
  ['truth values', 'a,b\nTRUE,false', [{ a: true, b: false }]],
  ['a stray word', 'a\n1\n2\nask', [{ a: '1' }, { a: '2' }, { a: 'ask' }], ['mixed-column']],
  [
    'a cut row',
    'a,b\nx,1\ny',
    [
      { a: 'x', b: 1 },
      { a: 'y', b: null },
    ],
    ['short-row'],
  ],
])('CSV with %s', async (_, content, records, codes = []) => {
  expect(await read('t.csv', content)).toMatchObject({ records, codes });
});

const OPEN = ['ambiguous-number'];

test.each([
  ['decimal commas beside it', 'a;b\n1,799;40,50\n1,759;72,86', [1.799, 1.759]],
  ['decimal commas in prices beside it', 'a;b\n1.799;40,50 €', [1799]],
  ['decimal points beside it', 'a;b\n1,799;40.50', [1799]],
  ['quoted decimal commas beside it', 'a,b\n"1,799","40,50"', [1.799]],
  ['a proof far down', `a;b\n${'1,799;1\n'.repeat(99)}1,799;0,5`, Array(100).fill(1.799)],
  ['a proof of its own', 'a;b\n1.799;0,5\n0.25;1', [1.799, 0.25]],
  ['commas between cells', 'a,b\n1.799,x', [1.799]],
  ['commas between cells, and thousands', 'a,b\n"55,000",x', [55000]],
  ['both marks beside it', 'a;b;c\n1,799;40,50;3.14', ['1,799'], OPEN],
  ['both marks in it', 'a;b\n1,799;x\n0,5;x\n0.5;x', ['1,799', '0,5', '0.5'], OPEN],
  ['a list beside it', 'a,b\n1.799,"38,40"', ['1.799'], OPEN],
  ['dates and addresses beside it', 'a;b;c\n1.799;31.01.2024;192.168.100.200', ['1.799'], OPEN],
  ['nothing beside it', 'a\n1.799\n2', ['1.799', '2'], OPEN],
  ['versions', 'a,b\n1.10,x\n1.1,y', ['1.10', '1.1'], OPEN],
  ['a name for versions', 'App version,b\n1.9,x\n1.10,y', ['1.9', '1.10']],
  ['prices', 'a,b\n1.10,x\n2.5,y\n3,z\n3.00,z', [1.1, 2.5, 3, 3]],
])('a first column with %s', async (_, content, values, codes = []) => {
  const table = await read('t.csv', content);
  expect([table.records.map((record) => record[table.columns[0].name]), table.codes]).toEqual([values, codes]);
});

const [NO_HEADER, TOTAL] = [['no-header'], ['total-row']];

test.each([
  ['no header', 'Lamp,12.5\nDesk,80', 'Lamp Desk', NO_HEADER],
  ['no header, and dates', 'Lamp,3 May 2024\nDesk,12 June 2024', 'Lamp Desk', NO_HEADER],
  ['no header, and codes', 'A-17,Lamp\nB-203,Desk', 'A-17 B-203', NO_HEADER],
  ['no header, and a price like a year', 'Lamp,1999,4\nDesk,80,2', 'Lamp Desk', NO_HEADER],
  ['no header, and one row', 'Lamp,12.5', 'Lamp', NO_HEADER],
  ['years as names', 'land,2023,2024\nPeru,5,6', 'Peru'],
  ['days as names', 'land,2024-01-01,2024-01-02\nPeru,5,6', 'Peru'],
  ['sizes as names', 'shoe,38,39,40\nTrail,5,0,2', 'Trail'],
  ['years above figures like years', 'Grower,2022,2023\nFrance,1990,2010\nSpain,1850,1900', 'France Spain'],
  ['two sizes as names', 'Model,38,40\nA,12,15\nB,44,41', 'A B'],
  ['two sizes beside an empty corner', ',38,40\nA,12,15\nB,44,41', 'A B'],
  ['a word added to a figure', 'Boot,size 38,40\nA,12,15\nB,44,41', 'A B'],
  ['no header, and rising figures', 'Lamp,38,40\nDesk,12,15', 'Lamp Desk', NO_HEADER],
  ['no header, and years', 'Ann,2019,2020\nBob,2001,2007', 'Ann Bob', NO_HEADER],
  ['positions as names', '0,1\nLamp,5', 'Lamp'],
  ['one name that is a number', 'item,price,10\nLamp,5,4', 'Lamp'],
  ['a total of rounded figures', 'a;b\nx;1.000,33\ny;0,33\nSumme;1.000,67', 'x y', TOTAL],
  ['a total in other words', 'a,b\nx,1\ny,2\nTotal sales,3', 'x y', TOTAL],
  ['a total with no label', 'a,b,c\nx,1,5\ny,2,6\n,3,11', 'x y', TOTAL],
  ['a total at the top', 'a,b\nTotal,3\nx,1\ny,2', 'x y', TOTAL],
  ['subtotals', 'a,b\nx,1\ny,2\nSubtotal,3\nz,4\nSubtotal,4\nGrand total,7', 'x y z', TOTAL],
  ['a firm called Total', 'a,b\nx,9\ny,2\nTotal,4', 'x y Total'],
  ['a film called Total Recall', 'a,b\nx,1\ny,2\nTotal Recall,9', 'x y Total Recall'],
  ['a last row that happens to be a sum', 'a,b\nx,1\ny,2\nz,3', 'x y z'],
  ['totals as a category', 'a,b,c\nf,2023,1\nTotal,2023,1\nf,2024,2\nTotal,2024,2', 'f Total f Total'],
  ['a total that a page showed', 'a,b,_source\nx,1,p.html\nTotal,1,p.html', 'x Total'],
  ['a total below pages', 'page,b\np.html,1\nq.html,2\nTotal,3', 'p.html q.html', TOTAL],
  ['a last record with one value', 'a,b\nx,1\ny,', 'x y'],
])('CSV with %s has the right records', async (_, content, firstCells, codes = []) => {
  const table = await read('t.csv', content);
  expect([table.records.map((record) => record[table.columns[0].name]).join(' '), table.codes]).toEqual([
    firstCells,
    codes,
  ]);
});

test('a key that the first record lacks keeps its place', async () => {
  const { columns } = await read('t.json', '[{"a":1,"c":3},{"a":1,"b":2,"c":3}]');
  expect(columns.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});

test('the partial table of an incomplete run is read only by its name', async () => {
  const output = join(folderWith(), 't.db');
  for (const name of ['old', 'new'])
    await writeRecords(streamOf([{ name }]), { output, verdict: INCOMPLETE }, listener());
  expect((await readTable(output)).records).toEqual([{ name: 'old' }]);
  expect((await readTable(`${output}#records_partial`)).records).toEqual([{ name: 'new' }]);
});

test('SQLite text that is not UTF-8 is refused, or read in the encoding that is named', async () => {
  const file = join(folderWith(), 't.db');
  const database = new Sqlite(file);
  database.exec(
    `create table source (name, photo); insert into source values ('a', ''), (cast(x'636166e9' as text), x'ff00')`,
  );
  database.close();
  await expect(readTable(file)).rejects.toThrow('t.db:2: the value of "name" is not UTF-8 text');
  expect((await readTable(file, { encoding: 'windows-1252' })).records).toEqual([
    { name: 'a', photo: '' },
    { name: 'café', photo: 'ff00' },
  ]);
});

test('options settle what a file leaves open', async () => {
  const content = Buffer.from('a;b;c\n1.234;03/04/2024;é', 'latin1');
  const options = { encoding: 'windows-1252', locale: 'de' };
  expect((await read('t.csv', content, options)).records).toEqual([{ a: 1234, b: '2024-04-03', c: 'é' }]);
  expect((await read('t.csv', content, { ...options, raw: true })).records[0].a).toBe('1.234');
});

test('JSON keeps its order of keys, its long numbers and its shape', async () => {
  const table = await read('t.json', '[{"id":12345678901234567890,"2024":[1],"__proto__":{"a":true},"_source":"p"}]');
  expect(table.columns).toEqual([
    { name: 'id' },
    { name: '2024', many: true, type: 'number' },
    { name: '__proto__', children: [{ name: 'a', type: 'boolean' }] },
  ]);
  expect(JSON.stringify(table.records)).toBe(
    '[{"2024":[1],"id":"12345678901234567890","__proto__":{"a":true},"_source":"p"}]',
  );
});

test.each([
  ['t.csv', '', /t.csv: it is empty/],
  ['t.csv', 'a,b\n"x\ny",1\n1,2,3\n3,4', /t.csv:4: this row has 3 cells, and the header in line 1 has 2/],
  ['t.csv', 'price\n1,5\n2,5', /t.csv:2: this row has 2 cells/],
  ['t.csv', 'a,b\n1,"x\n2,y', /t.csv:2: a quoted cell starts here and never ends/],
  ['t.csv', Buffer.from('a\nx\né', 'latin1'), /t.csv:3: this is not UTF-8 text.*--encoding/],
  ['t.csv', '<!DOCTYPE html><p>Log in', /cannot be read as a table/],
  ['t.csv', 'a,b\nx,1\ny,2\nTotal,4', /t.csv:4: this row .* looks like a total, but is not the sum/],
  ['t.json', JSON.stringify(Array.from({ length: 4000 }, (_, at) => ({ [`k${at}`]: 1 }))), /nearly all those cells/],
  ['t.xls', 'x', /Save it as CSV/],
  ['t.xlsx', 'a,b', /no readable workbook/],
  ['t.db', 'words '.repeat(50), /not a database/],
  ['t.json', '[\n{"a":1,}]', /t.json:2:8: this is not JSON/],
  ['t.json', '[\n{"a": 1, "b": 2},\n{"a": NaN}]', /t.json:3:7: this is not JSON: unexpected token 'N'\./],
  ['t.jsonl', '{"a":1}\n{"a":', /t.jsonl:2: this is not JSON/],
  ['t.json', '', /it is empty/],
  ['t.json', '[1]', /item 1 is not an object/],
  ['t.json', '{"a":[{}],"b":[{}]}', /several lists of records \(a, b\)/],
  ['t.json', `[{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}]`, /nested more than 100 deep/],
])('%s is refused, case %#', (name, content, message) => expect(read(name, content)).rejects.toThrow(message));

test.each(['csv', 'tsv', 'json', 'jsonl', 'xlsx', 'sqlite'])('what is written as %s reads back', async (ending) => {
  const output = join(folderWith(), `t.${ending}`);
  const records = [...clean, { code: '=A1', name: 'a, "b"\nc\x07_x0041_', price: -1, added: '2024-01-02T10:30:00' }];
  const columns = [{ name: 'code' }, { name: 'name' }, { name: 'price' }, { name: 'added', type: 'date' }];
  await writeRecords({ columns, records }, { output }, listener());
  expect((await readTable(output)).records).toEqual(records);
});

test('a sheet or table is chosen after #', async () => {
  const tables = [
    streamOf([{ note: 'Read me' }], { name: 'notes' }),
    streamOf(clean, { name: 'stock' }),
    { ...shop, name: 'shop' },
  ];
  const [book, database] = ['t.xlsx', 't.db'].map((name) => join(folderWith(), name));
  for (const output of [book, database]) {
    await writeTables(tables, { output }, listener());
    expect((await readTable(`${output}#Stock`)).records).toEqual(clean);
    await expect(readTable(`${output}#stok`)).rejects.toThrow('Did you mean "stock"?');
  }
  const reporter = listener();
  expect((await readTable(book, { reporter })).records).toEqual(clean);
  expect(reporter.codes()).toEqual(['several-sheets']);
  await expect(readTable(database)).rejects.toThrow('several tables (notes, shop, stock)');
  await expect(readTable(`${database}3.db`)).rejects.toThrow('no such file');
});

test('cells are split as csv-parse splits them', () => {
  const cell = fc.string({ unit: fc.constantFrom('a', 'é', ',', '"', '\n', ' '), maxLength: 5 });
  const written = fc
    .tuple(cell, fc.boolean())
    .map(([text, always]) => (always || /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text));
  const file = fc
    .array(fc.array(written, { minLength: 1 }))
    .map((rows) => rows.map((row) => row.join(',')).join('\r\n'));
  const agrees = (text) => {
    const rows = parse(text, { relax_column_count: true }).map((row) => row.map((value) => value.trim() || null));
    expect(readDelimited(`sep=,\n${text}`, 't.csv').rows).toEqual(rows.filter((row) => row.some(Boolean)));
  };
  fc.assert(fc.property(file, agrees), { seed: 1, numRuns: 500 });
});

test('an address is refused without showing its password', async () => {
  await expect(readTable('postgres://me:secret@127.0.0.1/db')).rejects.toThrow(/^a table is read from a file/);
});
