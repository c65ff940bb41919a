import { spawnSync } from 'node:child_process';
import {
  existsSync,
  utimesSync,
  writeFileSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  chmodSync,
} from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { writeFileAtomically } from '../../src/formats/atomic-file.js';
import { writeRecords, writeTables } from '../../src/formats/write.js';
import { folderWith } from '../support/cli.js';
import { COMPLETE, INCOMPLETE, listener, printed, shop, streamOf } from './support.js';

const ENDINGS = ['csv', 'json', 'jsonl', 'xml', 'xlsx', 'sqlite'];

function* failing() {
  for (let id = 0; id < 5000; id++) yield { id };
  throw new Error('the source broke');
}

describe.each(ENDINGS)('a .%s file', (ending) => {
  test('stays as it was after a run with no records, and after a failed one', async () => {
    const folder = folderWith();
    const target = { output: join(folder, `out.${ending}`) };
    const broken = () => writeRecords({ columns: [{ name: 'id' }], records: failing() }, target, listener());
    await expect(broken()).rejects.toThrow('the source broke');
    expect(readdirSync(folder)).toEqual([]);

    await writeRecords(shop, target, listener());
    const before = readFileSync(target.output);
    expect(await writeRecords({ ...shop, records: [] }, target, listener())).toBe(0);
    await expect(broken()).rejects.toThrow('the source broke');
    expect(readFileSync(target.output)).toEqual(before);
    expect(readdirSync(folder)).toEqual([`out.${ending}`]);
  });

  test('has the same bytes each time', async () => {
    const [first, second] = ['a', 'new/b'].map((name) => join(folderWith(), `${name}.${ending}`));
    for (const output of [first, second]) await writeRecords(shop, { output }, listener());
    expect(readFileSync(first)).toEqual(readFileSync(second));
  });
});

describe('an incomplete run', () => {
  const write = async (output, name, verdict) => {
    const reporter = listener();
    await writeRecords(streamOf([{ name }]), { output, verdict }, reporter);
    return reporter.problems.map(({ cause }) => cause).join();
  };

  test.each(['csv', 'json', 'xml', 'xlsx'])('replaces no .%s file, until a complete one comes', async (ending) => {
    const folder = folderWith();
    const output = join(folder, `out.${ending}`);
    expect(await write(output, 'a', INCOMPLETE)).toContain('holds only what was read');
    const before = readFileSync(output);
    for (const name of ['b', 'cc']) expect(await write(output, name, INCOMPLETE)).toContain(`out.partial.${ending}`);
    expect([readFileSync(output), readdirSync(folder)]).toEqual([
      before,
      [`out.${ending}`, `out.partial.${ending}`].sort(),
    ]);
    expect(await write(output, 'd', COMPLETE)).toBe('');
    expect(readdirSync(folder)).toEqual([`out.${ending}`]);
  });

  test('leaves a partial file alone once it has been edited', async () => {
    const folder = folderWith({ 'out.csv': 'old' });
    const output = join(folder, 'out.csv');
    await write(output, 'a', INCOMPLETE);
    writeFileSync(join(folder, 'out.partial.csv'), 'name\nb\n');
    expect(await write(output, 'c', INCOMPLETE)).toContain('out.partial-2.csv');
    await write(output, 'd', COMPLETE);
    expect(readdirSync(folder)).toEqual(['out.csv', 'out.partial.csv']);
    expect(readFileSync(join(folder, 'out.partial.csv'), 'utf8')).toBe('name\nb\n');
  });
});

test("a draft is for its owner alone, and only a dead process's draft is cleared", async () => {
  const first = folderWith();
  let own;
  function* content() {
    [own] = readdirSync(first);
    expect(statSync(join(first, own)).mode & 0o777).toBe(0o600);
    yield 'text';
  }
  await writeFileAtomically(join(first, 'out'), content());
  const dead = own.replace(`.${process.pid}.`, `.${spawnSync('true').pid}.`);
  const [foreign, abandoned] = ['00000000', '00000001'].map((machine) => dead.replace(/-\w+/, `-${machine}`));
  const folder = folderWith({ [own]: '', [dead]: '', [foreign]: '', [abandoned]: '' });
  utimesSync(join(folder, abandoned), 0, 0);
  await writeFileAtomically(join(folder, 'out'), 'text');
  expect(readdirSync(folder)).toEqual([foreign, own, 'out']);
  expect(statSync(join(folder, 'out')).mode).toBe(statSync(join(folder, own)).mode);
});

test('CSV starts with a byte order mark where that is asked for, and JSON never', async () => {
  const output = join(folderWith(), 'out.csv');
  await writeRecords(streamOf([{ a: 'é' }]), { output, bom: true }, listener());
  expect(readFileSync(output, 'utf8')).toBe('\uFEFFa\né\n');
  await expect(writeRecords(shop, { format: 'json', bom: true }, listener())).rejects.toThrow('--bom is for CSV');
});

test.each(['csv', 'tsv', 'json', 'jsonl', 'xml'])('%s on a terminal has no control characters', async (format) => {
  const stream = streamOf([{ text: 'a\x1b]0;title\x07\x9b2J\rb' }]);
  expect(await printed(stream, format, { isTTY: true })).not.toMatch(/[^\P{Cc}\n]/u);
  if (format === 'csv') expect(await printed(stream, format)).toContain(stream.records[0].text);
});

test('an empty result is written where that is asked for', async () => {
  const output = join(folderWith({ 'out.csv': 'old' }), 'out.csv');
  await writeRecords({ columns: [{ name: 'a' }], records: [] }, { output, allowEmpty: true }, listener());
  expect(readFileSync(output, 'utf8')).toBe('a\n');
});

test.skipIf(!existsSync('/dev/full')).each(['csv', 'xlsx'])('a full disk is named, writing %s', async (format) => {
  await expect(writeRecords(shop, { output: '/dev/full', format }, listener())).rejects.toThrow(
    /full: the disk is full/,
  );
});

test('a link is followed, and permissions are kept', async () => {
  const folder = folderWith({ real: 'old' });
  chmodSync(join(folder, 'real'), 0o600);
  symlinkSync('real', join(folder, 'link'));
  await writeFileAtomically(join(folder, 'link'), 'new');
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect(statSync(join(folder, 'real')).mode & 0o777).toBe(0o600);
  await expect(writeFileAtomically(folder, 'new')).rejects.toThrow('this is a folder');
});

describe('xlsx', () => {
  async function written(tables) {
    const [output, reporter] = [join(folderWith(), 'out.xlsx'), listener()];
    await writeTables(tables, { output }, reporter);
    return { bytes: readFileSync(output), codes: reporter.codes() };
  }

  test('has typed cells and a sheet of a valid name for each table', async () => {
    const names = ['Shop', 'shop', `a/b: [${'long '.repeat(9)}]`, 'history', " 'q' "];
    const sheets = await readWorkbook((await written(names.map((name) => ({ ...shop, name })))).bytes);
    expect(sheets.map(({ sheet }) => sheet)).toEqual([
      'Shop',
      'shop_2',
      'a b   long long long long long ',
      'history_2',
      'q',
    ]);
    expect(sheets[0].data.slice(1)).toEqual([
      ['Kettle, "Deluxe"', 12.5, 'EUR', new Date('2024-03-04'), 'steel; new', 'A & B', 4, 'a.html'],
      ['007', null, null, null, null, null, null, 'a.html'],
    ]);
  });

  test('keeps formulas and control characters as text', async () => {
    const records = ['=1+1', 'a\x07b_x0041_', 'x'.repeat(32_767)].map((text) => ({ text }));
    const { bytes, codes } = await written([streamOf(records, { name: 's' })]);
    const xml = strFromU8(unzipSync(bytes)['xl/worksheets/sheet1.xml']);
    expect(xml).toContain('t="inlineStr"><is><t>=1+1</t>');
    expect(xml).toContain('<t>a_x0007_b_x005F_x0041_</t>');
    expect(codes).toEqual([]);
  });

  test('with a cell that had to be cut is an incomplete result', async () => {
    const folder = folderWith({ 'out.xlsx': 'old' });
    const writing = writeRecords(
      streamOf([{ text: 'x'.repeat(40_000) }]),
      { output: join(folder, 'out.xlsx') },
      listener(),
    );
    await expect(writing).rejects.toThrow('cell A2 of "records" was cut');
    expect(readFileSync(join(folder, 'out.xlsx'), 'utf8')).toBe('old');
    const [{ data }] = await readWorkbook(readFileSync(join(folder, 'out.partial.xlsx')));
    expect(data[1]).toEqual([`${'x'.repeat(32_766)}…`]);
  });

  test('lists no columns for a table that has none', async () => {
    const { bytes } = await written([{ name: 's', columns: [], records: [{}] }]);
    expect(strFromU8(unzipSync(bytes)['xl/worksheets/sheet1.xml'])).not.toContain('<cols');
  });

  test('goes on in a second sheet after 1,048,576 rows', async () => {
    function* records() {
      for (let id = 1; id <= 1_048_577; id++) yield { id: id > 1_048_574 ? id : null };
    }
    const { bytes, codes } = await written([{ name: 's', columns: [{ name: 'id' }], records: records() }]);
    const [first, second] = [1, 2].map((number) =>
      strFromU8(unzipSync(bytes)[`xl/worksheets/sheet${number}.xml`].slice(-200)),
    );
    expect(first).toContain('<c r="A1048576"><v>1048575</v></c></row></sheetData>');
    expect(second).toMatch(/"A2"><v>1048576<.*"A3"><v>1048577</);
    expect(codes).toEqual(['xlsx-row-limit']);
  });

  test('refuses more columns than a sheet has', async () => {
    const columns = Array.from({ length: 16_385 }, (_, index) => ({ name: `c${index}` }));
    await expect(written([{ name: 's', columns, records: [{}] }])).rejects.toThrow('a sheet holds 16384');
  });
});
