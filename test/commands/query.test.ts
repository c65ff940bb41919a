import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeRecords } from '../../src/formats/write.js';
import { query, suggestQueries } from '../../src/commands/query.js';
import { folderWith, wrapsmith } from '../support/cli.js';
import { startSite } from '../support/site.js';

const CHEAP = { file: 'q.dl', text: 'cheap(name: N) :- item(N, P) & P < 20.' };
const ITEMS = [
  { name: 'Lamp', price: 12.5 },
  { name: 'Desk', price: 80 },
];
const WRAPPER = `@field price number one
  item(S,X) <- document(_,S), subelem(S,?.li,X).
  name(S,X) <- item(_,S), subelem(S,.b,X).
  price(S,X) <- item(_,S), subelem(S,.i,X).`;
const PAGE = '<li><b>Lamp</b><i>12.50</i><li><b>Desk</b><i>80</i>';

test.each(['csv', 'xlsx', 'json', 'jsonl', 'sqlite'])('a table comes from %s', async (ending) => {
  const output = join(folderWith(), `items.${ending}`);
  await writeRecords({ columns: [{ name: 'name' }, { name: 'price' }], records: ITEMS }, { output }, console);
  expect([...(await query(CHEAP, { item: output })).records]).toEqual([{ name: 'Lamp' }]);
});

test("a wrapper's run is a table whose provenance leads to the page, and whose rules are remembered", async () => {
  const [site, state] = [await startSite({ '/': PAGE }), folderWith({ 'w.elog': WRAPPER })];
  const item = { wrapper: join(state, 'w.elog'), pages: [site.url()] };
  expect([...(await query(CHEAP, { item }, { provenance: true, state })).records]).toMatchObject([
    { name: 'Lamp', _provenance: { name: { page: site.url(), xpath: '/html/body/li[1]/b' } } },
  ]);
  expect(await suggestQueries('fresh', item, { state })).toEqual(['cheap(name: N) :- fresh(N, P) & P < 20.']);
});

test('remembered rules of version 1 are read, and a damaged file is left alone', async () => {
  const records = [{ a: 1, b: 2, _source: 'https://example.org/list' }];
  const saved = '{"version":1,"saved":[{"name":"t","host":"example.org","arity":2,"rules":"q(A) :- t(A, _)."}]}';
  expect(await suggestQueries('u', records, { state: folderWith({ 'rules.json': saved }) })).toEqual([
    'q(A) :- u(A, _).',
  ]);

  const [state, problems] = [folderWith({ 'rules.json': '{' }), []];
  const result = await query(
    CHEAP,
    { item: records },
    { state, reporter: { warn: (problem) => problems.push(problem) } },
  );
  expect([...result.records]).toEqual([{ name: 1 }]);
  expect(problems).toMatchObject([{ code: 'bad-rule-memory' }]);
  expect(readFileSync(join(state, 'rules.json'), 'utf8')).toBe('{');
});

test("XML-QL joins a file beside it, an address and a wrapper's XML", async () => {
  const site = await startSite({
    '/s.xml': { headers: { 'content-type': 'application/xml' }, body: '<stock><of name="Desk" left="3"/></stock>' },
  });
  const folder = folderWith({
    'w.elog': WRAPPER,
    'a.html': PAGE,
    'rooms.xml': '<rooms><study>Desk</study></rooms>',
    'q.xmlql': `WHERE <item><name>$n</></> IN "shop", <of name=$n left=$l/> IN "${site.url('/s.xml')}", <study>$n</> IN "rooms.xml"
      CONSTRUCT <ready left=$l>$n</>`,
  });
  const shop = { wrapper: join(folder, 'w.elog'), pages: [join(folder, 'a.html')] };
  expect((await query(join(folder, 'q.xmlql'), { shop })).xml).toBe('<ready left="3">Desk</ready>\n');
});

test('XML-QL reads a table as its records', async () => {
  const program = { file: 'q.xmlql', text: 'WHERE <record><name>$n</><price>80</></> IN "t" CONSTRUCT <n>$n</>' };
  const file = join(folderWith({ 't.csv': 'name;price\nLamp;12,5\nDesk;80\n' }), 't.csv');
  for (const t of [file, ITEMS]) expect((await query(program, { t })).xml).toBe('<n>Desk</n>\n');
});

test('a confined query reads no file outside its folder', async () => {
  const [outside, folder] = [folderWith({ 'a.csv': 'a,b\n1,2\n', 'a.xml': '<a>1</a>' }), folderWith()];
  const options = { access: { folder } };
  const xmlQl = { file: join(folder, 'q.xmlql'), text: `WHERE <a>$a</> IN "${join(outside, 'a.xml')}" CONSTRUCT $a` };
  await expect(query(CHEAP, { item: join(outside, 'a.csv') }, options)).rejects.toThrow('outside the allowed folder');
  await expect(query(xmlQl, {}, options)).rejects.toThrow('outside the allowed folder');
});

test.each([
  [['q.dl', 'item.csv'], 0, '"name":"Lamp"'],
  [['q.dl', 'item.csv', '--goal', 'cheap("Desk")'], 1, 'no records were found'],
  [['q.dl', 'item.csv', 'item=item.csv'], 2, 'two inputs are named "item"'],
  [['q.dl', 'item.csv', '--why'], 2, 'give text, not records'],
  [['q.xmlql'], 2, 'q.xmlql:1:20: there is no document "a.xml"'],
])('query %j exits with %i', async (words, code, text) => {
  const cwd = folderWith({
    'q.dl': CHEAP.text,
    'item.csv': 'name;price\nLamp;12,5\n',
    'q.xmlql': 'WHERE <a>$a</> IN  "a.xml" CONSTRUCT $a',
  });
  const { status, stdout, stderr } = await wrapsmith(['query', ...words, '--format', 'jsonl'], { cwd });
  expect([status, stdout + stderr]).toEqual([code, expect.stringContaining(text)]);
  expect(existsSync(join(cwd, '.wrapsmith'))).toBe(false);
});
