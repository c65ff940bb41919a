import { PassThrough, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { XmlDocument } from 'libxml2-wasm';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { formatOf } from '../../src/formats/target.js';
import { writeRecords, writeTables } from '../../src/formats/write.js';
import { listener, printed, shop, streamOf } from './support.js';

const oddNames = {
  columns: ['name', '2024', '__proto__', 'constructor'].map((name) => ({ name })),
  records: [JSON.parse('{"name":"a","2024":1,"__proto__":"b"}')],
};

test.each([
  [
    'csv',
    shop,
    'name,price.amount,price.currency,added,tags,seller.name,seller.rating,_source\n' +
      '"Kettle, ""Deluxe""",12.5,EUR,2024-03-04,steel; new,A & B,4,a.html\n007,,,,,,,a.html\n',
  ],
  ['csv', oddNames, 'name,2024,__proto__,constructor\na,1,b,\n'],
  ['csv', streamOf([{ a: null }, { a: 'x\ny' }]), 'a\n""\n"x\ny"\n'],
  ['csv', { columns: [{ name: 'a' }], records: [] }, 'a\n'],
  ['csv', { columns: [{ name: 'p', type: 'money' }], records: [{ p: 'ask' }] }, 'p.amount,p.currency\nask,\n'],
  ['tsv', streamOf([{ a: 'x,y', b: 'p\tq' }]), 'a\tb\nx,y\t"p\tq"\n'],
  ['jsonl', oddNames, '{"name":"a","2024":1,"__proto__":"b"}\n'],
  ['json', streamOf([{ a: 1 }, { a: null }]), '[\n  {"a":1},\n  {"a":null}\n]\n'],
  ['json', streamOf([]), '[]\n'],
  [
    'table',
    shop,
    'name                  price  added       tags        seller\n' +
      '────────────────  ─────────  ──────────  ──────────  ──────────────────────\n' +
      'Kettle, "Deluxe"  12.50 EUR  2024-03-04  steel; new  name: A & B, rating: 4\n007\n',
  ],
])('%s, case %#', async (format, stream, wanted) => expect(await printed(stream, format)).toBe(wanted));

test.each([
  ['=SUM(A1)', "'=SUM(A1)"],
  ['+1+1', "'+1+1"],
  ['@x', "'@x"],
  ['-2+3', "'-2+3"],
  [' =1', "' =1"],
  ['\tx', "'\tx"],
  ['-12.5', '-12.5'],
  ['-5%', '-5%'],
  [-3, '-3'],
])('in CSV, %j is written as %j', async (value, cell) => {
  expect(await printed(streamOf([{ '=a': value }]), 'csv')).toBe(`'=a\n${cell}\n`);
});

test('XML is well-formed whatever the names and texts are', async () => {
  const record = { 2024: 'a\0b\x1b\uD800', 'unit "price"': '<b>&]]>', '': 1, tags: ['x', ['y']], none: null };
  const document = XmlDocument.fromString(await printed(streamOf([record]), 'xml'));
  expect(document.get('//_2024').content).toBe('a\uFFFDb\uFFFD\uFFFD');
  expect(document.get(`//*[@name='unit "price"']`).content).toBe('<b>&]]>');
  expect(document.find('//tags').map(({ content }) => content.trim())).toEqual(['x', 'y']);
  expect(document.get('//none')).toBeNull();
  document.dispose();
});

test.each([
  ['abc', 3],
  ['東京', 4],
  ['e\u0301', 1],
  ['👩‍👩‍👧', 2],
  ['한글', 4],
])('%s is %i cells wide', (words, width) => expect(stringWidth(words)).toBe(width));

test('a table fits the screen, lines up and holds no control characters', async () => {
  const records = ['東京都'.repeat(20), 'plain\x1b[2J\nnext\u202E', 'x'.repeat(99)].map((name) => ({
    name,
    count: 123456,
  }));
  const lines = (await printed(streamOf(records), 'table', { columns: 30 })).trimEnd().split('\n');
  expect(lines.map(stringWidth)).toEqual([30, 30, 30, 30, 30]);
  expect(lines[3]).toBe('plain\uFFFD[2J next\uFFFD         123456');
});

test('too many columns for the screen, or origins, give a block for each record', async () => {
  const _provenance = { price: { page: 'a.html', line: 7, text: '3', rule: 'w.elog:2' } };
  const stream = { columns: [{ name: 'price' }], records: [{ price: 3, _provenance }] };
  expect(await printed(stream, 'table')).toMatch(/^── 1 ─+\nprice {2}3\n {7}← a.html:7 {2}w.elog:2\n$/);
  const wide = streamOf([{ first: 'a'.repeat(20), second: 'b'.repeat(20), third: 'c'.repeat(20) }]);
  expect(await printed(wide, 'table', { columns: 30 })).toContain(`\nsecond  ${'b'.repeat(20)}\n`);
});

test.each(['table', 'json', 'jsonl', 'csv', 'xml'])('%s is the same however the records arrive', async (format) => {
  const records = Array.from({ length: 2500 }, (_, id) => ({ id, name: 'x'.repeat(id / 100) }));
  const slowly = (async function* () {
    yield* records;
  })();
  expect(await printed(streamOf(records, { records: slowly }), format)).toBe(await printed(streamOf(records), format));
});

test('a record goes out before the next one comes', async () => {
  const stdout = new PassThrough();
  async function* records() {
    yield { a: 1 };
    yield { a: String(await new Promise((resolve) => stdout.once('data', resolve))) };
  }
  await writeRecords({ columns: [{ name: 'a' }], records: records() }, { format: 'jsonl', stdout }, listener());
  expect(stdout.writableEnded).toBe(false);
});

test('when the reader leaves, the source of records is closed', async () => {
  const stdout = new Writable({
    write: (_chunk, _encoding, done) => done(Object.assign(new Error(), { code: 'EPIPE' })),
  });
  let isClosed = false;
  function* endless() {
    try {
      for (;;) yield { a: 1 };
    } finally {
      isClosed = true;
    }
  }
  const writing = writeRecords({ columns: [], records: endless() }, { format: 'csv', stdout }, listener());
  await expect(writing).rejects.toMatchObject({ code: 'EPIPE' });
  expect(isClosed).toBe(true);
});

test.each([
  ['csv', 'a\n1\n\nb\n2\n'],
  ['json', '[\n  {"a":1},\n  {"b":2}\n]\n'],
  ['table', 'one\na\n─\n1\n\ntwo\nb\n─\n2\n'],
])('several tables as %s', async (format, wanted) => {
  const stdout = new PassThrough();
  const tables = [streamOf([{ a: 1 }], { name: 'one' }), streamOf([{ b: 2 }], { name: 'two' })];
  expect(await writeTables(tables, { format, stdout }, listener())).toBe(2);
  expect(await text(stdout.end())).toBe(wanted);
});

test.each([
  [{ output: 'OUT.CSV' }, 'csv'],
  [{ output: 'out.dat', format: 'xml' }, 'xml'],
  [{ output: 'postgresql://host/db' }, 'postgres'],
  [{ output: '-', stdout: { isTTY: true } }, 'table'],
  [{ stdout: {} }, 'json'],
])('the format of %j is %s', (target, format) => expect(formatOf(target)).toBe(format));

test.each([
  [{ output: 'out.dat' }, /ending names no known format/],
  [{ output: 'list.elog' }, /with --save/],
  [{ output: 'mysql://ann:secret@host/db' }, /^mysql:\/\/ann@host/],
  [{ format: 'xlsx' }, /Add -o records.xlsx/],
])('%j is refused', (target, message) => expect(() => formatOf(target)).toThrow(message));
