import { join } from 'node:path';
import { CompiledQuery } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeRecords } from '../../src/formats/write.js';
import { openDatabase } from '../../src/store/database.js';
import { folderWith } from '../support/cli.js';
import { hasPostgres, queryPostgres, startPostgres } from '../support/postgres.js';
import { COMPLETE, INCOMPLETE, listener, shop, streamOf } from './support.js';

async function ask(location, statement) {
  const database = await openDatabase(location);
  const { rows } = await database.executeQuery(CompiledQuery.raw(statement)).finally(() => database.destroy());
  return rows.map((row) => Object.values(row));
}

async function write(output, stream, target = {}) {
  const reporter = listener();
  await writeRecords(stream, { output, ...target }, reporter);
  return reporter.codes();
}

const stock = (...rows) =>
  streamOf(
    rows.map(([sku, count]) => ({ sku, count })),
    { key: ['sku'] },
  );
const STOCK = 'select sku, cast(count as integer) from records order by 2';

function behavesAsAWarehouse(newLocation) {
  test('without a key it replaces the rows, and keeps other tables and views', async () => {
    const location = await newLocation();
    await write(location, streamOf([{ note: 'mine' }]), { table: 'other' });
    await write(location, streamOf([{ name: 'old' }]));
    await ask(location, 'create view names as select name from records');
    await write(location, streamOf([{ name: 'new' }]));
    expect(await ask(location, 'select * from names')).toEqual([['new']]);
    await write(location, streamOf([{ count: 1 }]), { table: 'third' });
    await write(location, streamOf([{ count: '007' }]), { table: 'third' });
    expect(await ask(location, 'select * from other, third')).toEqual([['mine', '007']]);
  });

  test('with a key it updates and adds rows, and adds new columns', async () => {
    const location = await newLocation();
    await write(location, stock(['a', 1], ['b', 2]));
    await write(
      location,
      streamOf([
        { sku: 'b', count: 3, colour: 'red' },
        { sku: 'c', count: 4 },
      ]),
      { upsert: ['sku'] },
    );
    expect(await ask(location, STOCK)).toEqual([
      ['a', 1],
      ['b', 3],
      ['c', 4],
    ]);
    expect(await ask(location, 'select colour from records order by sku')).toEqual([[null], ['red'], [null]]);
  });

  test('repeated and missing keys are reported, and a second run adds nothing', async () => {
    const location = await newLocation();
    const stream = stock(['a', 1], [null, 2], ['a', 3], [null, 4]);
    await write(location, stream);
    expect(await write(location, stream)).toEqual(['repeated-key', 'missing-key']);
    expect(await ask(location, STOCK)).toEqual([
      [null, 2],
      ['a', 3],
      [null, 4],
    ]);
  });

  test('values that do not fit a column, or an unknown key, change nothing', async () => {
    const location = await newLocation();
    await write(location, stock(['a', 1]));
    await expect(write(location, stock(['a', '007']))).rejects.toThrow('"count" of the table "records" is numeric');
    await expect(write(location, stock(['b', 2]), { upsert: ['skus'] })).rejects.toThrow('Did you mean "sku"?');
    expect(await ask(location, STOCK)).toEqual([['a', 1]]);
  });

  test('with a key, an incomplete run overwrites nothing that it failed to read', async () => {
    const location = await newLocation();
    await write(location, stock(['a', 1], ['b', 2], ['c', 3], ['d', null], [null, 4]));
    const stream = stock(['a', null], ['b', 5], ['c', 0], ['d', 6], ['e', 7], [null, 8]);
    const verdict = { isComplete: false, hasGaps: ({ sku }) => sku !== 'b' };
    for (let run = 0; run < 2; run++) expect(await write(location, stream, { verdict })).toEqual(['partial-output']);
    expect((await ask(location, STOCK)).join(' ')).toBe('a,1 c,3 ,4 b,5 d,6 e,7');
    expect(await ask(location, 'select cast(count as integer) from records_partial')).toEqual([[8]]);
  });

  test('without a key, an incomplete run writes a table of its own, which a complete run drops', async () => {
    const location = await newLocation();
    const names = (...all) => streamOf(all.map((name) => ({ name })));
    await ask(location, 'create table records_partial (mine text)');
    await write(location, names('a', 'b'), { verdict: INCOMPLETE });
    for (const name of ['c', 'd']) await write(location, names(name), { verdict: INCOMPLETE });
    expect(await ask(location, 'select * from records')).toEqual([['a'], ['b']]);
    expect(await ask(location, 'select * from records_partial_2')).toEqual([['d']]);
    await write(location, names('e'), { verdict: COMPLETE });
    await expect(ask(location, 'select * from records_partial_2')).rejects.toThrow('records_partial_2');
    expect(await ask(location, 'select mine from records_partial')).toEqual([]);
  });

  test.each([
    ['other columns', '"note" text', "'mine'", 'has no column "name"'],
    ['values in a further column', 'name text, note text', "'a', 'mine'", 'would lose the values of its column "note"'],
  ])("a user's table with %s is refused before any record is read", async (_, columns, row, message) => {
    const location = await newLocation();
    await ask(location, `create table "records" (${columns})`);
    await ask(location, `insert into records values (${row})`);
    const records = { [Symbol.iterator]: () => expect.unreachable() };
    await expect(write(location, { columns: [{ name: 'name' }], records })).rejects.toThrow(message);
    expect(await ask(location, 'select note from records')).toEqual([['mine']]);
  });

  test("a user's table with no column for the source is refused at the first record", async () => {
    const location = await newLocation();
    await ask(location, 'create table records (name text)');
    async function* records() {
      yield { name: 'a', _source: 'a.html' };
      expect.unreachable();
    }
    await expect(write(location, { columns: [{ name: 'name' }], records: records() })).rejects.toThrow('"_source"');
  });

  test("a user's table is filled where the records fit, and never made anew", async () => {
    const location = await newLocation();
    await ask(location, `create table records (id integer, origin text default 'web')`);
    for (const id of [1, 2]) await write(location, streamOf([{ id }]));
    await expect(write(location, streamOf([{ id: 'x' }]))).rejects.toThrow('the new values are text');
    expect(await ask(location, 'select * from records')).toEqual([[2, 'web']]);
  });

  test('a type is settled by all values, however late the odd one comes', async () => {
    const location = await newLocation();
    await write(location, streamOf([...Array.from({ length: 3000 }, (_, id) => ({ id })), { id: 'x' }]));
    expect(await ask(location, `select id from records where id in ('7', 'x')`)).toEqual([['7'], ['x']]);
  });

  test('any name and any text is stored as it is', async () => {
    const location = await newLocation();
    const names = [
      '2024',
      '__proto__',
      'a"; drop table x; --',
      'Name',
      'name',
      `${'é'.repeat(40)}1`,
      `${'é'.repeat(40)}2`,
    ];
    const record = Object.fromEntries(names.map((name, index) => [name, `'${index}\0`]));
    await write(location, streamOf([record]), { table: 'my "table"' });
    const rows = await ask(
      location,
      'select "2024", "__proto__" as p, "a""; drop table x; --", name_2 from "my ""table"""',
    );
    expect(rows).toEqual([["'0\uFFFD", "'1\uFFFD", "'2\uFFFD", "'4\uFFFD"]]);
  });
}

describe('SQLite', () => {
  const newFile = () => join(folderWith(), 'out.sqlite');
  behavesAsAWarehouse(newFile);

  test('columns are typed', async () => {
    const file = newFile();
    await write(file, shop);
    const statement = `select name, "price.amount", typeof("seller.rating"), tags ->> 0, date(added, '+1 day') from records`;
    expect(await ask(file, statement)).toEqual([
      ['Kettle, "Deluxe"', 12.5, 'integer', 'steel', '2024-03-05'],
      ['007', null, 'null', null, null],
    ]);
  });
});

describe.skipIf(!hasPostgres)('PostgreSQL', () => {
  let server;
  beforeAll(async () => void (server = await startPostgres()));
  afterAll(() => server?.stop());
  behavesAsAWarehouse(() => server.newDatabase());

  test.each([
    ['numeric(10,0)', 'number', 20, 19.99, 'would store 19.99 as 20'],
    ['integer', 'number', 20, 19.99, 'would store 19.99 as 20'],
    ['real', 'number', 19.99, 1234567.89, 'would store 1234567.89 as 1.2345679e+06'],
    ['timestamp(0)', 'date', '2024-03-04T10:00:01', '2024-03-04T10:00:01.5', 'as 2024-03-04 10:00:02'],
    ['interval day', 'duration', 'P2D', 'P1DT12H', 'as 1 day'],
    ['varchar(3)', 'text', 'abc', 'abcd', 'too long'],
  ])('a column of %s takes no value that it would change', async (declared, type, fitting, changed, message) => {
    await queryPostgres(server.url, `drop table if exists records; create table records (value ${declared})`);
    const stream = (value) => ({ columns: [{ name: 'value', type }], records: [{ value }, { value: null }] });
    await write(server.url, stream(fitting));
    await expect(write(server.url, stream(changed))).rejects.toThrow(message);
  });

  test('a field with the name of a system column gets an underscore', async () => {
    const url = await server.newDatabase();
    await write(url, streamOf([{ xmin: 'a', ymin: 'b' }]), { upsert: ['xmin'] });
    expect(await ask(url, 'select xmin_, ymin from records')).toEqual([['a', 'b']]);
  });

  test('columns are typed, in any schema', async () => {
    const url = await server.newDatabase();
    const fields = [
      ['money', { amount: 1.5, currency: 'EUR' }],
      ['date', '2024-03-04'],
      ['date', '2024-03-04T10:00:00+01:00'],
      ['date', '03/04/2024'],
      ['duration', 'PT1H30M'],
      ['boolean', true],
      ['number', null],
      ['text', ['a']],
    ];
    await ask(url, 'create schema shop');
    const columns = fields.map(([type], index) => ({ name: `c${index}`, type }));
    const record = Object.fromEntries(fields.map(([, value], index) => [`c${index}`, value]));
    await write(url, { columns, records: [record] }, { table: 'shop.items' });
    const types = await ask(
      url,
      `select udt_name from information_schema.columns where table_name = 'items' order by ordinal_position`,
    );
    expect(types.join(' ')).toBe('numeric text date timestamptz text interval bool numeric jsonb');
  });
});
