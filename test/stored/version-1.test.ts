// What the first release wrote and ran. Users have such files, so the fixtures never change: a new version of a format
// gets new ones beside them.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { run } from '../../src/commands/run.js';
import { save } from '../../src/commands/save.js';
import { compile } from '../../src/commands/compile.js';
import { collect } from '../../src/records/record.js';
import { openDatabase } from '../../src/store/database.js';
import { folderWith, jsonLines, wrapsmith } from '../support/cli.js';
import { listPage, networkOf, urlsOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const FIXTURES = join(import.meta.dirname, 'fixtures/version-1');
const fixture = (name) => readFileSync(join(FIXTURES, name), 'utf8');

function copyOfFixtures() {
  const folder = folderWith();
  cpSync(FIXTURES, folder, { recursive: true });
  return folder;
}

/** Runs a statement a line, and gives the rows of the last. */
async function execute(file, statements) {
  const database = await openDatabase(file);
  let rows;
  for (const statement of statements.trim().split('\n')) ({ rows } = await sql.raw(statement).execute(database));
  await database.destroy();
  return rows;
}

test.each([
  ['run menu.elog menu.html --format jsonl', 'elog.jsonl'],
  ['run menu.elog menu.html --format csv', 'elog.csv'],
  ['run menu.w4f menu.html --format jsonl', 'w4f.jsonl'],
  ['run menu.w4f menu.html --format xml', 'w4f.xml'],
  ['run menu.mdl menu.html --format jsonl', 'mdl.jsonl'],
  ['query cheapest.dl prices.csv --format jsonl', 'datalog.jsonl'],
  ['query kitchens.xmlql', 'xmlql.xml'],
  ['agent stocks.kb shares.html', 'agent.xml'],
])('%s gives what it gave', async (command, expected) => {
  const { status, stdout } = await wrapsmith(command.split(' '), { cwd: FIXTURES });
  expect([status, stdout]).toEqual([0, fixture(`expected/${expected}`)]);
});

test('a stopped crawl goes on, and fetches no page again', async () => {
  const state = folderWith();
  await execute(join(state, 'list.elog.crawl-3aa2eb02.db'), fixture('crawl.sql'));
  const site = await startSite({ '/2': listPage(['c']) });
  const network = networkOf(site, { 'shop.example': '127.0.0.1' });
  // The name of the state's file depends on the wrapper's path and the start address.
  const wrapper = compile(fixture('list.elog'), { file: '/wrappers/list.elog' });
  const { records } = await run(wrapper, 'http://shop.example/', { resume: true, state, network });
  expect([(await collect(records)).map(({ name }) => name), urlsOf(site)]).toEqual([['a', 'b', 'c'], ['/2']]);
});

test.each(['version-1', 'version-2'])('--new-only knows the keys that %s delivered', async (version) => {
  const cwd = copyOfFixtures();
  await execute(join(cwd, 'menu.elog.keys.db'), fixture(`../${version}/keys.sql`));
  const input = `${fixture('menu.html')}<ul><li data-id="020"><b>Pie</b></ul>`;
  const { stdout } = await wrapsmith('run menu.elog - --new-only --state . --format jsonl'.split(' '), { cwd, input });
  expect(jsonLines(stdout).map(({ id }) => id)).toEqual(['020']);
});

test('a run into an earlier SQLite output updates its rows, and lays out a new one alike', async () => {
  const cwd = copyOfFixtures();
  const [earlier, fresh] = ['earlier.sqlite', 'fresh.sqlite'].map((name) => join(cwd, name));
  const contentsOf = async (file) => ({
    layout: await execute(
      file,
      `select replace(sql, '/* Made by Wrapsmith */ ', '') as sql from sqlite_master order by name`,
    ),
    rows: await execute(file, 'select * from records order by id'),
  });
  await execute(earlier, fixture('records.sql'));
  const stored = await contentsOf(earlier);
  await execute(earlier, `update records set name = 'stale'`);
  for (const file of [earlier, fresh]) {
    await wrapsmith(['run', 'menu.elog', 'menu.html', '-o', file], { cwd });
    expect(await contentsOf(file)).toEqual(stored);
  }
});

test('an earlier SQLite output counts as made by Wrapsmith, and is made anew for other columns', async () => {
  const file = join(folderWith(), 'earlier.sqlite');
  await execute(file, fixture('records.sql'));
  await save([{ other: 'new' }], file);
  expect(await execute(file, 'select * from records')).toEqual([{ other: 'new' }]);
});
